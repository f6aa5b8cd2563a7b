#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/str_format.h"

namespace whatsit::cli {

// In a table, for what is not known or does not apply.
inline constexpr char kNothing[] = "-";

// "1 view", "2 views".
inline std::string Count(int64_t count, const char* noun) {
  return absl::StrFormat("%d %s%s", count, noun, count == 1 ? "" : "s");
}

inline std::string Percent(double fraction) { return absl::StrFormat("%.2f%%", 100 * fraction); }

inline std::string OrNothing(const std::string& text) { return text.empty() ? kNothing : text; }

}  // namespace whatsit::cli
