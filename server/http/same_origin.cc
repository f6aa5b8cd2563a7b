#include "server/http/same_origin.h"

#include <arpa/inet.h>

#include <algorithm>

#include "absl/strings/match.h"

namespace whatsit::server {
namespace {

std::string WithoutPort(const std::string& authority) {
  return authority.ends_with(']') ? authority : authority.substr(0, authority.rfind(':'));
}

bool IsAddress(const std::string& host) {
  in_addr v4{};
  return host.starts_with('[') || inet_pton(AF_INET, host.c_str(), &v4) == 1;
}

// A proxy in front may have taken the encryption off.
bool IsOwnOrigin(const Provenance& request) {
  return absl::EqualsIgnoreCase(request.origin, "https://" + request.host) ||
         (!request.encrypted && absl::EqualsIgnoreCase(request.origin, "http://" + request.host));
}

}  // namespace

absl::Status CheckHost(const Provenance& request, const std::vector<std::string>& names) {
  const std::string host = WithoutPort(request.host);
  const auto matches = [&](const std::string& name) { return absl::EqualsIgnoreCase(name, host); };
  if (request.encrypted || IsAddress(host) || std::ranges::any_of(names, matches)) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError("this server has another name; add it with --http-name");
}

absl::Status CheckOrigin(const Provenance& request) {
  const std::string& site = request.fetch_site;
  // "none" is the user's own doing, such as a typed address.
  const bool is_own_site = site.empty() || site == "same-origin" || site == "none";
  if (is_own_site && (request.origin.empty() || IsOwnOrigin(request))) return absl::OkStatus();
  return absl::PermissionDeniedError("a page of another site may not use this server");
}

}  // namespace whatsit::server
