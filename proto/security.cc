#include "proto/security.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace whatsit::v1 {
namespace {

constexpr size_t kMinTokenBytes = 16;
constexpr size_t kMaxTokenBytes = 512;
// A system's whole bundle of authorities has a quarter of this.
constexpr size_t kMaxFileBytes = 1 << 20;

}  // namespace

bool IsLoopbackHost(const std::string& host) {
  if (in_addr v4{}; inet_pton(AF_INET, host.c_str(), &v4) == 1) {
    return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  return host == "localhost" || host == "[::1]";
}

absl::Status CheckToken(std::string_view token) {
  if (token.size() >= kMinTokenBytes && token.size() <= kMaxTokenBytes &&
      std::ranges::all_of(token, absl::ascii_isgraph)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat("a token must be ", kMinTokenBytes, " to ",
                                                 kMaxTokenBytes,
                                                 " printable ASCII characters, with no spaces"));
}

absl::StatusOr<std::string> ReadCredentialFile(const std::filesystem::path& path) {
  std::string text(kMaxFileBytes, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), text.size());
  if (!file.eof()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "cannot read ", path.string(), ": ", file ? "it is over 1 MiB" : std::strerror(errno)));
  }
  text.resize(file.gcount());
  return std::string(absl::StripPrefix(text, "\xEF\xBB\xBF"));
}

}  // namespace whatsit::v1
