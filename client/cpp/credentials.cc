#include "client/cpp/credentials.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "proto/security.h"

namespace whatsit::client {
namespace {

// `label` is how the first line of such a PEM block ends.
absl::Status ReadPem(const std::filesystem::path& path, const char* label, std::string& pem) {
  if (path.empty()) return absl::OkStatus();
  absl::StatusOr<std::string> text = v1::ReadCredentialFile(path);
  if (!text.ok()) return text.status();
  pem = *std::move(text);
  if (!absl::StrContains(pem, absl::StrCat(label, "-----"))) {
    return absl::InvalidArgumentError(absl::StrCat(
        path.string(), " holds no ", absl::AsciiStrToLower(label), " in the PEM format"));
  }
  return absl::OkStatus();
}

absl::Status ReadToken(const std::filesystem::path& path, std::string& token) {
  if (path.empty()) return absl::OkStatus();
  const absl::StatusOr<std::string> text = v1::ReadCredentialFile(path);
  if (!text.ok()) return text.status();
  token = std::string(absl::StripAsciiWhitespace(*text));
  const absl::Status fit = v1::CheckToken(token);
  if (fit.ok()) return fit;
  return absl::InvalidArgumentError(
      absl::StrCat(path.string(), " must hold one token and nothing else; ", fit.message()));
}

}  // namespace

absl::StatusOr<Credentials> ReadCredentials(const CredentialFiles& files) {
  Credentials credentials;
  absl::Status status = ReadPem(files.ca, "CERTIFICATE", credentials.ca_pem);
  status.Update(ReadPem(files.certificate, "CERTIFICATE", credentials.certificate_pem));
  status.Update(ReadPem(files.key, "PRIVATE KEY", credentials.key_pem));
  status.Update(ReadToken(files.token, credentials.token));
  if (!status.ok()) return status;
  return credentials;
}

}  // namespace whatsit::client
