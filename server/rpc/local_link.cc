#include "server/rpc/local_link.h"

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "proto/transport.h"
#include "server/rpc/methods.h"
#include "server/rpc/service.h"

namespace whatsit::server {
namespace {

using google::protobuf::Message;

// Binary, so that they may hold any bytes.
constexpr char kAuthorizationKey[] = "authorization-bin";
constexpr char kSubjectKey[] = "subject-bin";
constexpr char kPeerKey[] = "peer-bin";

Sender RelayedSender(const grpc::ServerContext& context) {
  const auto value = [&metadata = context.client_metadata()](const char* key) {
    const auto entry = metadata.find(key);
    return entry == metadata.end() ? "" : std::string(entry->second.begin(), entry->second.end());
  };
  return {{.authorization = value(kAuthorizationKey), .subject = value(kSubjectKey)},
          value(kPeerKey)};
}

// On the wire, every kind of call is a two-way stream.
class LocalCall final : public ServiceLink::Responses {
 public:
  LocalCall(const std::shared_ptr<grpc::Channel>& channel, const std::string& method,
            const HttpRequest& sender) {
    context_.AddMetadata(kAuthorizationKey, sender.proof.authorization);
    context_.AddMetadata(kSubjectKey, sender.proof.subject);
    context_.AddMetadata(kPeerKey, sender.peer);
    path_ = absl::StrCat("/", v1::ObjectDatabase::service_full_name(), "/", method);
    stream_ = grpc::TemplatedGenericStub<Message, Message>(channel).PrepareCall(&context_, path_,
                                                                                &queue_);
    stream_->StartCall(this);
    Await();
  }

  ~LocalCall() override {
    if (!has_ended_) context_.TryCancel();
    queue_.Shutdown();
    Await();
  }

  // A write fails if the call has ended, and Next then says why.
  void Send(std::span<const Message* const> requests) {
    for (const Message* request : requests) {
      stream_->Write(*request, this);
      if (!Await()) return;
    }
    stream_->WritesDone(this);
    Await();
  }

  absl::StatusOr<bool> Next(Message& response) override {
    stream_->Read(&response, this);
    if (Await()) return true;
    grpc::Status status;
    stream_->Finish(&status, this);
    Await();
    has_ended_ = true;
    if (status.ok()) return false;
    return absl::Status(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  }

 private:
  // Whether the one step in progress has succeeded.
  bool Await() {
    void* tag = nullptr;
    bool succeeded = false;
    return queue_.Next(&tag, &succeeded) && succeeded;
  }

  std::string path_;
  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<Message, Message>> stream_;
  bool has_ended_ = false;
};

class LocalLink final : public ServiceLink {
 public:
  LocalLink(const Backend& backend, Doorkeeper* doorkeeper)
      : service_(backend, doorkeeper, RelayedSender) {}

  absl::Status Start() {
    grpc::ServerBuilder builder;
    builder.SetMaxReceiveMessageSize(v1::kMaxMessageBytes).RegisterService(&service_);
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) return absl::InternalError("cannot start the console's service");
    grpc::ChannelArguments arguments;
    arguments.SetMaxReceiveMessageSize(-1);
    channel_ = server_->InProcessChannel(arguments);
    return absl::OkStatus();
  }

  Role RoleFor(const std::string& method) const override { return RuleOf(method).role; }

  std::unique_ptr<Responses> Call(const std::string& method, const HttpRequest& sender,
                                  std::span<const Message* const> requests) override {
    auto call = std::make_unique<LocalCall>(channel_, method, sender);
    call->Send(requests);
    return call;
  }

 private:
  ObjectDatabaseService service_;
  std::unique_ptr<grpc::Server> server_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ServiceLink>> StartLocalLink(const Backend& backend,
                                                            Doorkeeper* doorkeeper) {
  auto link = std::make_unique<LocalLink>(backend, doorkeeper);
  RETURN_IF_ERROR(link->Start());
  return link;
}

}  // namespace whatsit::server
