#include "server/access/listen_address.h"

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "proto/security.h"

namespace whatsit::server {
namespace {

bool IsBracketed(const std::string& host) { return host.starts_with('[') && host.ends_with(']'); }

}  // namespace

absl::StatusOr<ListenAddress> ListenAddress::Parse(const std::string& text) {
  const size_t colon = text.rfind(':');
  ListenAddress address{.host = text.substr(0, colon)};
  const bool has_host =
      IsBracketed(address.host) || (!address.host.empty() && !absl::StrContains(address.host, ':'));
  const bool has_port = colon != std::string::npos &&
                        absl::SimpleAtoi(text.substr(colon + 1), &address.port) &&
                        address.port >= 0 && address.port <= 65535;
  if (has_host && has_port) return address;
  return absl::InvalidArgumentError(
      "it must be HOST:PORT with a port up to 65535, such as 127.0.0.1:50051 or [::1]:50051");
}

bool ListenAddress::IsLoopback() const { return v1::IsLoopbackHost(host); }

std::string ListenAddress::ToString() const { return absl::StrCat(host, ":", port); }

}  // namespace whatsit::server
