#pragma once

#include <grpcpp/client_context.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "client/cpp/client.h"
#include "whatsit/v1/object_database.grpc.pb.h"

namespace whatsit::client {

// The channel that a Client's copies and uploads share. Not part of the library's interface.
class Connection {
 public:
  using Stub = v1::ObjectDatabase::Stub;

  Connection(std::string address, const ClientOptions& options);

  // The stub for one call. After a failed attempt to connect, it waits briefly for the next.
  Stub& Open() const;

  // The same status, with a failure of the connection put in words that help.
  absl::Status Explain(const grpc::Status& status) const;

  // Makes a unary call with a deadline.
  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                                const Request& request) const {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + options_.call_timeout);
    Response response;
    const grpc::Status status = (Open().*method)(&context, request, &response);
    if (!status.ok()) return Explain(status);
    return response;
  }

 private:
  std::string address_;
  ClientOptions options_;
  std::shared_ptr<grpc::Channel> channel_;
  std::unique_ptr<Stub> stub_;
};

}  // namespace whatsit::client
