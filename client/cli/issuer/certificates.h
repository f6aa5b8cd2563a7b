#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

// X.509 certificates on fresh P-256 keys, valid from yesterday for ten years, and tokens.

namespace whatsit::cli {

// Both in PEM.
struct Identity {
  std::string certificate;
  std::string key;
};

// It may sign servers and clients, but no further authority.
absl::StatusOr<Identity> MakeAuthority();

// Each host is a DNS name or an IP address. The certificate is no good to a client.
absl::StatusOr<Identity> IssueToServer(const Identity& authority,
                                       const std::vector<std::string>& hosts);

// The subject's CN is `name`, and its OU is `role`. The certificate is no good to a server.
absl::StatusOr<Identity> IssueToClient(const Identity& authority, const std::string& name,
                                       const std::string& role);

// 256 random bits, in hexadecimal.
absl::StatusOr<std::string> MakeToken();

}  // namespace whatsit::cli
