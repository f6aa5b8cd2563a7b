#include "client/cpp/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <optional>
#include <thread>
#include <utility>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "client/cpp/explain.h"
#include "proto/security.h"
#include "proto/transport.h"

namespace whatsit::client {
namespace {

constexpr std::chrono::milliseconds kReconnectPause(200);
// The pause before a call is repeated doubles from the one to the other.
constexpr std::chrono::milliseconds kFirstPause(20);
constexpr std::chrono::milliseconds kLongestPause(1000);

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

absl::Status CheckCredentials(const std::string& address, const ClientOptions& options) {
  const Credentials& credentials = options.credentials;
  if (credentials.certificate_pem.empty() != credentials.key_pem.empty()) {
    return absl::InvalidArgumentError("a client certificate (--cert) goes with its key (--key)");
  }
  if (credentials.token.empty()) return absl::OkStatus();
  if (!credentials.UsesTls() && !options.allow_token_in_clear &&
      !v1::IsLoopbackHost(address.substr(0, address.rfind(':')))) {
    return absl::FailedPreconditionError(
        absl::StrCat("the token would travel to ", address,
                     " unencrypted; give the server's authority with --ca, or add --insecure if "
                     "you trust everyone on the network"));
  }
  return v1::CheckToken(credentials.token);
}

std::shared_ptr<grpc::ChannelCredentials> ChannelCredentials(const Credentials& credentials) {
  if (!credentials.UsesTls()) return grpc::InsecureChannelCredentials();
  return grpc::SslCredentials({.pem_root_certs = credentials.ca_pem,
                               .pem_private_key = credentials.key_pem,
                               .pem_cert_chain = credentials.certificate_pem});
}

// The second is gRPC's own refusal, when a burst has taken all of the server's threads.
bool IsBusy(const grpc::Status& status, const grpc::ClientContext& context) {
  return context.GetServerTrailingMetadata().contains(v1::kBusyKey) ||
         status.error_message() == "Server Threadpool Exhausted";
}

// So that robots which were refused together do not come back together.
std::chrono::microseconds Jittered(std::chrono::microseconds pause) {
  return std::chrono::microseconds(absl::Uniform(absl::BitGen(), pause.count() / 2, pause.count()));
}

}  // namespace

Connection::Connection(std::string address, ClientOptions options)
    : address_(std::move(address)),
      options_(std::move(options)),
      credentials_fault_(CheckCredentials(address_, options_)) {
  v1::KeepGrpcRunningUntilExit();
  if (!credentials_fault_.ok()) return;
  channel_ = grpc::CreateCustomChannel(address_, ChannelCredentials(options_.credentials),
                                       ChannelArguments(options_));
  stub_ = v1::ObjectDatabase::NewStub(channel_);
}

absl::Status Connection::Prepare(grpc::ClientContext& context) const {
  if (!credentials_fault_.ok()) return credentials_fault_;
  if (const std::string& token = options_.credentials.token; !token.empty()) {
    context.AddMetadata(v1::kAuthorizationKey, absl::StrCat(v1::kBearerScheme, " ", token));
  }
  if (Connect(context.deadline())) outage_end_ = kNoOutage;
  return absl::OkStatus();
}

bool Connection::Connect(Clock::time_point deadline) const {
  grpc_connectivity_state state = channel_->GetState(/*try_to_connect=*/true);
  if (state == GRPC_CHANNEL_READY) return true;
  Clock::time_point none = kNoOutage;
  outage_end_.compare_exchange_strong(none, Clock::now() + options_.restart_patience);

  // In this state a call fails without trying, even if the server has come back since.
  const bool has_failed = state == GRPC_CHANNEL_TRANSIENT_FAILURE;
  const Clock::time_point next_try = Clock::now() + (has_failed ? 2 : 0) * kReconnectPause;
  const Clock::time_point give_up = std::min(deadline, std::max(next_try, outage_end_.load()));
  while (state != GRPC_CHANNEL_READY && state != GRPC_CHANNEL_SHUTDOWN) {
    const bool trying = state != GRPC_CHANNEL_TRANSIENT_FAILURE;
    if (!channel_->WaitForStateChange(state, trying ? deadline : give_up)) return false;
    state = channel_->GetState(/*try_to_connect=*/true);
  }
  return state == GRPC_CHANNEL_READY;
}

absl::Status Connection::Explain(const grpc::Status& status) const {
  if (status.ok()) return absl::OkStatus();
  // The two libraries number their codes alike.
  return client::Explain(
      {static_cast<absl::StatusCode>(status.error_code()), status.error_message()}, address_,
      options_);
}

absl::Status Connection::Run(absl::FunctionRef<Outcome(Stub&, grpc::ClientContext&)> attempt,
                             Clock::time_point deadline) const {
  std::optional<Clock::time_point> first_failure;
  for (auto pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
    grpc::ClientContext context;
    context.set_deadline(deadline);
    if (absl::Status fault = Prepare(context); !fault.ok()) return fault;
    const Outcome outcome = attempt(*stub_, context);
    if (outcome.status.ok()) return absl::OkStatus();
    if (!first_failure) first_failure = Clock::now();
    const Clock::time_point next = Clock::now() + Jittered(pause);
    if (next >= std::min(deadline, *first_failure + Patience(outcome, context))) {
      return Explain(outcome.status);
    }
    std::this_thread::sleep_until(next);
  }
}

// For how long after its first failure a call that ended so is repeated.
Connection::Clock::duration Connection::Patience(const Outcome& outcome,
                                                 const grpc::ClientContext& context) const {
  if (outcome.repeat == Repeat::kNever) return {};
  if (IsBusy(outcome.status, context)) return options_.busy_patience;
  // A server that stops cancels the calls that it has not begun.
  const bool broke = outcome.status.error_code() == grpc::StatusCode::UNAVAILABLE ||
                     outcome.status.error_code() == grpc::StatusCode::CANCELLED;
  const bool may_return = Clock::now() < outage_end_.load();
  if (outcome.repeat == Repeat::kAlways && broke && may_return) return options_.restart_patience;
  return {};
}

}  // namespace whatsit::client
