#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace whatsit::client {

// How a client and its server know each other. Each part may be empty. With an authority or a
// certificate, the connection uses TLS.
struct Credentials {
  bool UsesTls() const { return !ca_pem.empty() || !certificate_pem.empty(); }

  // The authority that signed the server's certificate. Empty: those that the system trusts.
  std::string ca_pem;
  // The client's own certificate and its key, for a server that asks for one.
  std::string certificate_pem;
  std::string key_pem;
  std::string token;
};

// Where those parts are kept. An empty path leaves its part empty.
struct CredentialFiles {
  std::filesystem::path ca;
  std::filesystem::path certificate;
  std::filesystem::path key;
  std::filesystem::path token;
};

// A failure names the file, and never what is in it.
absl::StatusOr<Credentials> ReadCredentials(const CredentialFiles& files);

}  // namespace whatsit::client
