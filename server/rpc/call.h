#pragma once

#include <grpcpp/server_context.h>

#include <optional>
#include <string>

#include "server/observe/log.h"
#include "server/rpc/doorkeeper.h"

namespace whatsit::server {

// Who has made a call, and from where.
struct Sender {
  Proof proof;
  std::string peer;
};

// The other end of the call's connection.
Sender DirectSender(const grpc::ServerContext& context);

// A gRPC call that has been authorised and holds a seat. Safe to share between its threads.
class Call {
 public:
  // Applies the rule of `method` (methods.h), which is a literal. What the pointers point to
  // outlives the call.
  static absl::StatusOr<Call> Admit(const char* method, grpc::ServerContext* context, Sender sender,
                                    Doorkeeper* doorkeeper, Admission& admission);

  const Patience& patience() const { return patience_; }

  // Fails if the caller's token has been withdrawn since, which a long stream has to ask.
  absl::Status Reauthorise() const;

  // Logs a change, with who made it and from where.
  void Record(const char* change, LogFields fields = {}) const;

  // Ends the call for its caller, and with it any read or write that is waiting.
  void Abort(const absl::Status& cause) const;

 private:
  Call() = default;

  const char* method_ = nullptr;
  grpc::ServerContext* context_ = nullptr;
  Doorkeeper* doorkeeper_ = nullptr;
  Proof proof_;
  std::string peer_;
  Caller caller_;
  Allowance::Share seat_;
  Patience patience_;
};

// What a caller has shown, in its metadata and at the handshake. `connection` may be null.
Proof ProofOf(const std::multimap<grpc::string_ref, grpc::string_ref>& metadata,
              const grpc::AuthContext* connection);

grpc::Status ToGrpc(const absl::Status& status);

// As Call::Abort.
void Abort(grpc::ServerContextBase& context, const absl::Status& cause);

// The next message of a stream, or why it does not parse. Nothing at the end.
template <typename Message>
std::optional<absl::StatusOr<Message>> ReadMessage(auto& reader) {
  Message message;
  if (reader.Read(&message)) return message;
  // Read also fails for a message that does not parse, but then it leaves a part of it behind.
  if (message.ByteSizeLong() == 0) return std::nullopt;
  return absl::InvalidArgumentError("the message cannot be read; its names must be UTF-8 text");
}

}  // namespace whatsit::server
