#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

// What keeps another site, open in the same browser, from reading or changing anything. It does not
// rely on tokens: on loopback there are none, and a browser sends a certificate by itself.

namespace whatsit::server {

// The headers of a request that no page can choose. Each is empty if it is absent.
struct Provenance {
  bool encrypted = false;
  std::string host;
  std::string origin;
  std::string fetch_site;
};

// PermissionDenied unless the host is an IP address or one of `names`, since a page can point a
// name of its own at any address. Under TLS the client has checked the name against the
// certificate.
absl::Status CheckHost(const Provenance& request, const std::vector<std::string>& names);

// PermissionDenied if a page of another origin has made the request.
absl::Status CheckOrigin(const Provenance& request);

}  // namespace whatsit::server
