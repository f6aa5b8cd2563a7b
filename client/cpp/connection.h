#pragma once

#include <grpcpp/client_context.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/cpp/client.h"
#include "whatsit/v1/object_database.grpc.pb.h"

// Not part of the library's interface.

namespace whatsit::client {

// When a failed attempt may be made again. gRPC's own retries stop at a request of 256 KiB.
enum class Repeat {
  kNever,
  kIfBusy,  // The server has said that it was too busy for it.
  kAlways,  // Also if the connection broke, since doing it twice does no harm.
};

struct Outcome {
  grpc::Status status;
  Repeat repeat = Repeat::kNever;
};

// The channel that a Client's copies and streams share.
class Connection {
 public:
  using Stub = v1::ObjectDatabase::Stub;
  using Clock = std::chrono::system_clock;

  Connection(std::string address, ClientOptions options);

  // Readies a context for a call on stub(), and waits while the server may be restarting. It fails
  // only for credentials that must not be used; if there is no server, the call says why.
  absl::Status Prepare(grpc::ClientContext& context) const;
  Stub& stub() const { return *stub_; }

  // The same status, with a failure of the connection put in words that help.
  absl::Status Explain(const grpc::Status& status) const;

  // Makes attempts at a call until one succeeds, fails for good, or the patience has run out.
  absl::Status Run(absl::FunctionRef<Outcome(Stub&, grpc::ClientContext&)> attempt,
                   Clock::time_point deadline = Clock::time_point::max()) const;

  // The same for a unary call, which has a deadline.
  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                                const Request& request, Repeat repeat) const {
    Response response;
    absl::Status status = Run(
        [&](Stub& stub, grpc::ClientContext& context) {
          return Outcome{(stub.*method)(&context, request, &response), repeat};
        },
        Clock::now() + options_.call_timeout);
    if (!status.ok()) return status;
    return response;
  }

 private:
  // The values of `outage_end_` other than a real time.
  static constexpr Clock::time_point kNeverReached = Clock::time_point::min();
  static constexpr Clock::time_point kNoOutage = Clock::time_point::max();

  bool Connect(Clock::time_point deadline) const;
  Clock::duration Patience(const Outcome& outcome, const grpc::ClientContext& context) const;

  const std::string address_;
  const ClientOptions options_;
  const absl::Status credentials_fault_;
  std::shared_ptr<grpc::Channel> channel_;
  std::unique_ptr<Stub> stub_;
  // When calls stop waiting for the server. They share it, or a batch would wait once per call.
  mutable std::atomic<Clock::time_point> outage_end_ = kNeverReached;
};

}  // namespace whatsit::client
