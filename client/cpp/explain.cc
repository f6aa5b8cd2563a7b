#include "client/cpp/explain.h"

#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

namespace whatsit::client {
namespace {

// gRPC wraps a cause such as "Connection refused" in a layer of text per layer of its own.
std::string InnermostCause(const absl::Status& status) {
  const std::vector<std::string> layers = absl::StrSplit(status.message(), ": ");
  return layers.back();
}

// A server that turns a handshake down just hangs up, so the cause can only be narrowed down.
const char* NextStep(const absl::Status& status, const Credentials& credentials) {
  const auto says = [&](const char* words) { return absl::StrContains(status.message(), words); };
  if (says("not in peer certificate")) {
    return "use a name or an address that the server's certificate was made for";
  }
  if (says("handshake")) {
    return "check that the server uses TLS, and that its certificate is in date and signed by the "
           "authority in --ca";
  }
  const bool hung_up = says("Socket closed") || says("reset by peer") || says("Broken pipe");
  if (!hung_up || !says("failed to connect")) return "start whatsit-server, or check the address";
  return credentials.UsesTls()
             ? "if the server asks for a client certificate, give --cert and --key of one that it "
               "accepts"
             : "if the server uses TLS, give its authority with --ca";
}

}  // namespace

absl::Status Explain(const absl::Status& status, const std::string& address,
                     const ClientOptions& options) {
  switch (status.code()) {
    case absl::StatusCode::kUnavailable:
      return absl::UnavailableError(absl::StrFormat("cannot reach the server at %s (%s); %s",
                                                    address, InnermostCause(status),
                                                    NextStep(status, options.credentials)));
    case absl::StatusCode::kDeadlineExceeded:
      return absl::DeadlineExceededError(absl::StrFormat(
          "the server at %s did not answer within %g s; check its load and the network", address,
          std::chrono::duration<double>(options.call_timeout).count()));
    case absl::StatusCode::kUnimplemented:
      return absl::UnimplementedError(absl::StrFormat(
          "the server at %s lacks this call; check that it is whatsit-server, and up to date",
          address));
    default:
      return status;
  }
}

}  // namespace whatsit::client
