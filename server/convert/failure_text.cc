#include "server/convert/failure_text.h"

#include "core/dataset/text.h"

namespace whatsit::server {

std::string FailureText(const absl::Status& status) {
  // A header has at most 8 KiB, in which a byte may take three.
  constexpr size_t kMaxBytes = 2000;
  std::string text(status.message().substr(0, kMaxBytes));
  text.resize(Utf8PrefixSize(text));
  return text;
}

}  // namespace whatsit::server
