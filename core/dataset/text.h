#pragma once

#include <string_view>

#include "absl/status/statusor.h"

// Text and numbers as people type them and spreadsheets save them.

namespace whatsit {

// How many bytes at the start of `text` are well-formed UTF-8.
size_t Utf8PrefixSize(std::string_view text);

// Without the spaces, breaking, visible or not, at either end.
std::string_view Trim(std::string_view text);

// A finite number with a decimal point or a decimal comma.
absl::StatusOr<double> ParseNumber(std::string_view text);

// Each takes a degree sign too. An angle is wrapped to [0, 360); an elevation must be within ±90.
absl::StatusOr<float> ParseAngle(std::string_view text);
absl::StatusOr<float> ParseElevation(std::string_view text);

}  // namespace whatsit
