#include "server/access/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <memory>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "proto/security.h"

namespace whatsit::server {
namespace {

absl::Status Unfit(const std::filesystem::path& file, const std::string& fault) {
  ERR_clear_error();
  return absl::InvalidArgumentError(absl::StrCat(file.string(), " ", fault));
}

absl::Status UseIdentity(const TlsFiles& files, SSL_CTX& context) {
  // Otherwise OpenSSL would ask on the terminal.
  SSL_CTX_set_default_passwd_cb(&context, [](char*, int, int, void*) { return -1; });
  if (SSL_CTX_use_certificate_chain_file(&context, files.certificate.c_str()) != 1) {
    return Unfit(files.certificate, "holds no usable certificate in the PEM format");
  }
  if (X509_cmp_current_time(X509_get0_notAfter(SSL_CTX_get0_certificate(&context))) < 0) {
    return Unfit(files.certificate, "has expired; issue a new certificate");
  }
  if (SSL_CTX_use_PrivateKey_file(&context, files.key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(&context) != 1) {
    return Unfit(files.key, absl::StrCat("is not the key of ", files.certificate.string(),
                                         ", in the PEM format and without a passphrase"));
  }
  return absl::OkStatus();
}

absl::Status DemandCertificates(const std::filesystem::path& authority, SSL_CTX& context) {
  if (SSL_CTX_load_verify_file(&context, authority.c_str()) != 1) {
    return Unfit(authority, "holds no certificate in the PEM format");
  }
  SSL_CTX_set_verify(&context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  // Without a name for its sessions, a server that verifies clients fails each one that resumes.
  constexpr unsigned char kSessions[] = "whatsit";
  SSL_CTX_set_session_id_context(&context, kSessions, sizeof(kSessions));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<TlsPems> ReadTls(const TlsFiles& files) {
  TlsPems pems;
  ASSIGN_OR_RETURN(pems.certificate, v1::ReadCredentialFile(files.certificate));
  ASSIGN_OR_RETURN(pems.key, v1::ReadCredentialFile(files.key));
  if (files.mutual()) {
    ASSIGN_OR_RETURN(pems.client_ca, v1::ReadCredentialFile(files.client_ca));
  }
  // gRPC would only say that it cannot listen.
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> trial(SSL_CTX_new(TLS_server_method()),
                                                                SSL_CTX_free);
  RETURN_IF_ERROR(ConfigureTls(files, *trial));
  return pems;
}

absl::Status ConfigureTls(const TlsFiles& files, SSL_CTX& context) {
  SSL_CTX_set_min_proto_version(&context, TLS1_2_VERSION);
  RETURN_IF_ERROR(UseIdentity(files, context));
  return files.mutual() ? DemandCertificates(files.client_ca, context) : absl::OkStatus();
}

std::string PeerSubject(const SSL& connection) {
  const X509* certificate = SSL_get0_peer_certificate(&connection);
  if (certificate == nullptr) return "";
  const std::unique_ptr<BIO, decltype(&BIO_free)> buffer(BIO_new(BIO_s_mem()), BIO_free);
  X509_NAME_print_ex(buffer.get(), X509_get_subject_name(certificate), 0, XN_FLAG_RFC2253);
  char* text = nullptr;
  const size_t size = BIO_get_mem_data(buffer.get(), &text);
  return {text, size};
}

}  // namespace whatsit::server
