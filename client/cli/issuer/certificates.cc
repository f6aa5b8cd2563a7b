#include "client/cli/issuer/certificates.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

constexpr int kValidDays = 3650;
// The most that leaves the number positive and within RFC 5280's 20 bytes.
constexpr int kSerialBits = 159;

template <typename Type, auto Free>
using Owned = std::unique_ptr<Type, std::integral_constant<decltype(Free), Free>>;
using Certificate = Owned<X509, X509_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;
using Buffer = Owned<BIO, BIO_free_all>;

struct Profile {
  // Fields and extensions, as OpenSSL's configuration files spell them.
  std::vector<std::pair<const char*, std::string>> subject;
  std::vector<std::pair<const char*, std::string>> extensions;
};

struct Signer {
  Certificate certificate;
  Key key;
};

absl::Status Check(bool succeeded) {
  if (succeeded) return absl::OkStatus();
  std::array<char, 256> reason{};
  ERR_error_string_n(ERR_get_error(), reason.data(), reason.size());
  return absl::InternalError(absl::StrFormat("OpenSSL failed: %s", reason.data()));
}

Buffer BufferOf(const std::string& text) {
  return Buffer(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

std::string TextOf(const Buffer& buffer) {
  char* text = nullptr;
  const size_t size = BIO_get_mem_data(buffer.get(), &text);
  return {text, size};
}

absl::StatusOr<Signer> ReadSigner(const Identity& authority) {
  Signer signer{Certificate(PEM_read_bio_X509(BufferOf(authority.certificate).get(), {}, {}, {})),
                Key(PEM_read_bio_PrivateKey(BufferOf(authority.key).get(), {}, {}, {}))};
  if (!signer.certificate || !signer.key ||
      X509_check_private_key(signer.certificate.get(), signer.key.get()) != 1) {
    return absl::InvalidArgumentError(
        "the authority's certificate and key are damaged, or do not belong together");
  }
  return signer;
}

bool SetSerialAndDates(X509* certificate) {
  const Owned<BIGNUM, BN_free> serial(BN_new());
  return serial && BN_rand(serial.get(), kSerialBits, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
         BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) != nullptr &&
         // From yesterday, because robots' clocks run late.
         X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) != nullptr &&
         X509_time_adj_ex(X509_getm_notAfter(certificate), kValidDays, 0, nullptr) != nullptr;
}

bool SetNames(X509* certificate, X509* issuer, const Profile& profile) {
  for (const auto& [field, text] : profile.subject) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(text.c_str());
    if (X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), field, MBSTRING_UTF8, bytes,
                                   -1, -1, 0) != 1) {
      return false;
    }
  }
  return X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) == 1;
}

bool AddExtensions(X509* certificate, X509* issuer, const Profile& profile) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  return std::ranges::all_of(profile.extensions, [&](const auto& setting) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_nconf(nullptr, &context, setting.first, setting.second.c_str()));
    return extension && X509_add_ext(certificate, extension.get(), -1) == 1;
  });
}

absl::StatusOr<Identity> ToPem(const Certificate& certificate, const Key& key) {
  const Buffer certificate_pem(BIO_new(BIO_s_mem()));
  const Buffer key_pem(BIO_new(BIO_s_mem()));
  RETURN_IF_ERROR(
      Check(certificate_pem && key_pem &&
            PEM_write_bio_X509(certificate_pem.get(), certificate.get()) == 1 &&
            PEM_write_bio_PrivateKey(key_pem.get(), key.get(), {}, {}, 0, {}, {}) == 1));
  return Identity{TextOf(certificate_pem), TextOf(key_pem)};
}

// Without a signer, the certificate signs itself.
absl::StatusOr<Identity> Issue(const Profile& profile, const Signer* signer) {
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Certificate certificate(X509_new());
  X509* const issued = certificate.get();
  X509* const issuer = signer ? signer->certificate.get() : issued;
  RETURN_IF_ERROR(Check(key && certificate && X509_set_version(issued, X509_VERSION_3) == 1 &&
                        X509_set_pubkey(issued, key.get()) == 1 && SetSerialAndDates(issued) &&
                        SetNames(issued, issuer, profile) &&
                        AddExtensions(issued, issuer, profile) &&
                        X509_sign(issued, (signer ? signer->key : key).get(), EVP_sha256()) > 0));
  return ToPem(certificate, key);
}

absl::StatusOr<Identity> IssueLeaf(const Identity& authority, Profile profile) {
  ASSIGN_OR_RETURN(const Signer signer, ReadSigner(authority));
  profile.extensions.insert(profile.extensions.end(), {{"basicConstraints", "critical,CA:FALSE"},
                                                       {"keyUsage", "critical,digitalSignature"},
                                                       {"subjectKeyIdentifier", "hash"},
                                                       {"authorityKeyIdentifier", "keyid"}});
  return Issue(profile, &signer);
}

absl::StatusOr<std::string> AlternativeName(const std::string& host) {
  if (Owned<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free>(a2i_IPADDRESS(host.c_str()))) {
    return "IP:" + host;
  }
  const auto is_allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '.' || c == '_';
  };
  if (!host.empty() && std::ranges::all_of(host, is_allowed)) return "DNS:" + host;
  return absl::InvalidArgumentError(absl::StrFormat(
      R"("%s" is neither a host's name nor an IP address; give it without a port)", host));
}

}  // namespace

absl::StatusOr<Identity> MakeAuthority() {
  return Issue({.subject = {{"CN", "whatsit fleet authority"}},
                .extensions = {{"basicConstraints", "critical,CA:TRUE,pathlen:0"},
                               {"keyUsage", "critical,keyCertSign,cRLSign"},
                               {"subjectKeyIdentifier", "hash"}}},
               nullptr);
}

absl::StatusOr<Identity> IssueToServer(const Identity& authority,
                                       const std::vector<std::string>& hosts) {
  std::vector<std::string> names;
  for (const std::string& host : hosts) {
    ASSIGN_OR_RETURN(names.emplace_back(), AlternativeName(host));
  }
  return IssueLeaf(authority, {.subject = {{"CN", "whatsit server"}},
                               .extensions = {{"extendedKeyUsage", "serverAuth"},
                                              {"subjectAltName", absl::StrJoin(names, ",")}}});
}

absl::StatusOr<Identity> IssueToClient(const Identity& authority, const std::string& name,
                                       const std::string& role) {
  return IssueLeaf(authority, {.subject = {{"OU", role}, {"CN", name}},
                               .extensions = {{"extendedKeyUsage", "clientAuth"}}});
}

absl::StatusOr<std::string> MakeToken() {
  std::array<unsigned char, 32> bytes{};
  RETURN_IF_ERROR(Check(RAND_priv_bytes(bytes.data(), bytes.size()) == 1));
  return absl::BytesToHexString(std::string(bytes.begin(), bytes.end()));
}

}  // namespace whatsit::cli
