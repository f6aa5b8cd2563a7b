#include "server/store/names.h"

#include "absl/strings/str_format.h"
#include "core/base/status.h"

namespace whatsit::server {
namespace {

constexpr size_t kMaxNameBytes = 256;

// U+0000 to U+001F and U+007F to U+009F. In UTF-8, those from U+0080 on are C2 80 to C2 9F.
bool HasControlCharacter(std::string_view text) {
  unsigned char previous = 0;
  for (const unsigned char byte : text) {
    if (byte < 0x20 || byte == 0x7F || (previous == 0xC2 && byte < 0xA0)) return true;
    previous = byte;
  }
  return false;
}

}  // namespace

absl::Status CheckName(const char* kind, std::string_view name) {
  const auto refuse = [kind](const std::string& fault) {
    return absl::InvalidArgumentError(absl::StrFormat("the %s name %s", kind, fault));
  };
  if (name.empty()) return refuse("is missing");
  if (name.size() > kMaxNameBytes) {
    return refuse(absl::StrFormat("has %d bytes; the limit is %d", name.size(), kMaxNameBytes));
  }
  if (HasControlCharacter(name)) {
    return refuse("has a control character, such as a tab or a line break; remove it");
  }
  if (name.front() == ' ' || name.back() == ' ') {
    return refuse(absl::StrFormat(R"("%s" starts or ends with a space; remove it)", name));
  }
  return absl::OkStatus();
}

absl::Status CheckLabel(std::string_view label) {
  RETURN_IF_ERROR(CheckName("label", label));
  if (label != kLatest && label.find_first_not_of("0123456789+-.") != std::string_view::npos) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      R"(a label cannot be a number or "latest"; choose a word, such as "stable")");
}

}  // namespace whatsit::server
