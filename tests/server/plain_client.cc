#include "tests/server/plain_client.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <utility>

namespace whatsit::server {
namespace {

std::shared_ptr<grpc::Channel> Connect(const std::string& address, const client::Credentials& own) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return grpc::CreateCustomChannel(
      address,
      own.UsesTls() ? grpc::SslCredentials({own.ca_pem, own.key_pem, own.certificate_pem})
                    : grpc::InsecureChannelCredentials(),
      arguments);
}

}  // namespace

// On the wire, every kind of call is a two-way stream.
struct PlainClient::Stream {
  Stream(const PlainClient& client, std::string method) : path(std::move(method)) {
    if (!client.token_.empty()) context.AddMetadata("authorization", "Bearer " + client.token_);
    call.reset(
        grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>::Create(
            client.channel_.get(), {path.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING},
            &context));
  }
  ~Stream() { context.TryCancel(); }

  std::string path;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>> call;
};

std::string PathOf(const std::string& method) { return "/whatsit.v1.ObjectDatabase/" + method; }

PlainClient::PlainClient(const std::string& address, const client::Credentials& credentials)
    : token_(credentials.token),
      channel_(Connect(address, credentials)),
      stub_(v1::ObjectDatabase::NewStub(channel_)) {}

absl::StatusOr<std::string> PlainClient::Call(const std::string& path,
                                              const std::string& message) const {
  const Stream stream(*this, path);
  grpc::Slice slice(message);
  stream.call->WriteLast(grpc::ByteBuffer(&slice, 1), {});
  std::string received;
  for (grpc::ByteBuffer buffer; stream.call->Read(&buffer);) {
    if (buffer.DumpToSingleSlice(&slice).ok()) received.append(slice.begin(), slice.end());
  }
  const grpc::Status status = stream.call->Finish();
  if (status.ok()) return received;
  return absl::Status(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
}

std::shared_ptr<void> PlainClient::OpenIdle(const std::string& path) const {
  return std::make_shared<Stream>(*this, path);
}

}  // namespace whatsit::server
