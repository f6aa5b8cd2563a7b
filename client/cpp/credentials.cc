#include "client/cpp/credentials.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <memory>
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
  absl::Status fit = v1::CheckToken(token);
  if (fit.ok()) return fit;
  return absl::InvalidArgumentError(
      absl::StrCat(path.string(), " must hold one token and nothing else; ", fit.message()));
}

template <auto Free, typename Object>
auto Own(Object* object) {
  return std::unique_ptr<Object, decltype(Free)>(object, Free);
}

// gRPC would fail every call, with no cause.
bool KeyFitsCertificate(const Credentials& credentials) {
  const auto open = [](const std::string& pem) {
    return Own<BIO_free>(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
  };
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  const auto certificate = Own<X509_free>(
      PEM_read_bio_X509(open(credentials.certificate_pem).get(), nullptr, no_passphrase, nullptr));
  const auto key = Own<EVP_PKEY_free>(
      PEM_read_bio_PrivateKey(open(credentials.key_pem).get(), nullptr, no_passphrase, nullptr));
  const bool fits = certificate && key && X509_check_private_key(certificate.get(), key.get()) == 1;
  ERR_clear_error();
  return fits;
}

}  // namespace

absl::StatusOr<Credentials> ReadCredentials(const CredentialFiles& files) {
  Credentials credentials;
  absl::Status status = ReadPem(files.ca, "CERTIFICATE", credentials.ca_pem);
  status.Update(ReadPem(files.certificate, "CERTIFICATE", credentials.certificate_pem));
  status.Update(ReadPem(files.key, "PRIVATE KEY", credentials.key_pem));
  status.Update(ReadToken(files.token, credentials.token));
  if (!status.ok()) return status;
  if (!files.certificate.empty() && !files.key.empty() && !KeyFitsCertificate(credentials)) {
    return absl::InvalidArgumentError(absl::StrCat(files.key.string(), " is not the key of ",
                                                   files.certificate.string(),
                                                   ", or it has a passphrase"));
  }
  return credentials;
}

}  // namespace whatsit::client
