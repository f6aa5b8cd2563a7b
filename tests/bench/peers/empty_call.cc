#include "tests/bench/peers/empty_call.h"

#include <google/protobuf/empty.pb.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <memory>

namespace whatsit::bench {

std::function<absl::Status()> EmptyCall(const std::string& address) {
  using google::protobuf::Empty;
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto channel =
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  return [channel, queue = std::make_shared<grpc::CompletionQueue>()] {
    grpc::ClientContext context;
    const auto call = grpc::TemplatedGenericStub<Empty, Empty>(channel).PrepareUnaryCall(
        &context, "/grpc.health.v1.Health/Check", Empty(), queue.get());
    Empty response;
    grpc::Status status;
    call->StartCall();
    call->Finish(&response, &status, &status);
    void* tag = nullptr;
    bool finished = false;
    queue->Next(&tag, &finished);
    return absl::Status(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  };
}

}  // namespace whatsit::bench
