#include "core/base/status.h"

#include "absl/strings/str_cat.h"

namespace whatsit {

absl::Status WithContext(const absl::Status& status, const std::string& context) {
  return {status.code(), absl::StrCat(context, ": ", status.message())};
}

}  // namespace whatsit
