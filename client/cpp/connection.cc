#include "client/cpp/connection.h"

#include <grpcpp/create_channel.h>

#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "proto/transport.h"

namespace whatsit::client {
namespace {

constexpr std::chrono::milliseconds kReconnectPause(200);

grpc::ChannelArguments ChannelArguments(const ClientOptions& options) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(v1::kMaxMessageBytes);
  arguments.SetMaxSendMessageSize(v1::kMaxMessageBytes);
  // A proxy in the environment is meant for the web, not for the fleet's own network.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Otherwise a new client would inherit another's failure to reach the same address.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Despite its name, this is how long one attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, options.connect_timeout.count());
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, kReconnectPause.count());
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kReconnectPause.count());
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, v1::kPingIntervalMilliseconds);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, v1::kPingTimeoutMilliseconds);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return arguments;
}

// gRPC wraps a cause such as "Connection refused" in a layer of text per layer of its own.
std::string InnermostCause(const std::string& message) {
  const std::vector<std::string> layers = absl::StrSplit(message, ": ");
  return layers.back();
}

}  // namespace

Connection::Connection(std::string address, const ClientOptions& options)
    : address_(std::move(address)),
      options_(options),
      channel_(grpc::CreateCustomChannel(address_, grpc::InsecureChannelCredentials(),
                                         ChannelArguments(options))),
      stub_(v1::ObjectDatabase::NewStub(channel_)) {
  v1::KeepGrpcRunningUntilExit();
}

Connection::Stub& Connection::Open() const {
  // In this state a call fails without trying, even if the server has come back since.
  if (channel_->GetState(/*try_to_connect=*/false) == GRPC_CHANNEL_TRANSIENT_FAILURE) {
    channel_->WaitForConnected(std::chrono::system_clock::now() + 2 * kReconnectPause);
  }
  return *stub_;
}

absl::Status Connection::Explain(const grpc::Status& status) const {
  switch (status.error_code()) {
    case grpc::StatusCode::UNAVAILABLE:
      return absl::UnavailableError(
          absl::StrFormat("cannot reach the server at %s (%s); start whatsit-server, or check the "
                          "address",
                          address_, InnermostCause(status.error_message())));
    case grpc::StatusCode::DEADLINE_EXCEEDED:
      return absl::DeadlineExceededError(absl::StrFormat(
          "the server at %s did not answer within %g s; check its load and the network", address_,
          std::chrono::duration<double>(options_.call_timeout).count()));
    case grpc::StatusCode::UNIMPLEMENTED:
      return absl::UnimplementedError(absl::StrFormat(
          "the server at %s lacks this call; check that it is whatsit-server, and up to date",
          address_));
    default:
      // The two libraries number their codes alike.
      return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
  }
}

}  // namespace whatsit::client
