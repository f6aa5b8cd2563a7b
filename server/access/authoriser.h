#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "server/access/tls.h"
#include "server/access/tokens.h"

namespace whatsit::server {

struct AccessOptions {
  // Whether there is both encryption and authentication.
  bool IsSecure() const { return tls.enabled() && (tls.mutual() || !tokens.empty()); }

  TlsFiles tls;
  // The file that Tokens::Parse reads. If set, each call must carry one of its tokens.
  std::filesystem::path tokens;
};

// What a caller has shown. Either may be empty.
struct Proof {
  // The value of its Authorization header.
  std::string authorization;
  // Of the certificate that TLS has verified, as RFC 2253 writes it.
  std::string subject;
};

// Decides who may do what, whatever the protocol. Safe to share between threads.
//
// With tokens, the token gives the role. With client certificates alone, a subject with OU=operator
// is an operator and any other a robot. With neither, everyone is an operator.
class Authoriser {
 public:
  explicit Authoriser(AccessOptions options) : options_(std::move(options)) {}

  // Reads the tokens, if there is a file of them; until then it accepts none. After a failure those
  // that it had still hold.
  absl::Status LoadTokens();

  // Unauthenticated or PermissionDenied, unless the caller has the role. No message shows a token.
  absl::StatusOr<Caller> Authorise(const Proof& proof, Role needed) const;

 private:
  absl::StatusOr<Caller> Identify(const Proof& proof) const;
  std::shared_ptr<const Tokens> tokens() const;

  const AccessOptions options_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Tokens> tokens_ = std::make_shared<Tokens>();
};

}  // namespace whatsit::server
