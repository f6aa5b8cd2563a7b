#pragma once

#include <string_view>

#include "absl/status/status.h"

namespace whatsit::server {

// In place of a version or a label: the highest version.
inline constexpr char kLatest[] = "latest";

// InvalidArgument unless `name`, which is UTF-8, is fit to be the name of an instance or a
// category, as `kind` says. A name that passes is safe to show in a terminal or a message.
absl::Status CheckName(const char* kind, std::string_view name);

// The same for a label, which must also not read as a version or as "latest".
absl::Status CheckLabel(std::string_view label);

}  // namespace whatsit::server
