#pragma once

#include <openssl/types.h>

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace whatsit::server {

// PEM files. Without a certificate there is no TLS.
struct TlsFiles {
  bool enabled() const { return !certificate.empty(); }
  bool mutual() const { return !client_ca.empty(); }

  std::filesystem::path certificate;
  std::filesystem::path key;
  // If set, each client must show a certificate that this authority has signed.
  std::filesystem::path client_ca;
};

// Their contents.
struct TlsPems {
  std::string certificate;
  std::string key;
  std::string client_ca;
};

// Both fail, naming the file and the cause, unless the files make a server that clients can use.
absl::StatusOr<TlsPems> ReadTls(const TlsFiles& files);
absl::Status ConfigureTls(const TlsFiles& files, SSL_CTX& context);

// The subject of the peer's certificate as RFC 2253 writes it. Empty if it showed none.
std::string PeerSubject(const SSL& connection);

}  // namespace whatsit::server
