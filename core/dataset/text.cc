#include "core/dataset/text.h"

#include <cmath>
#include <locale>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "core/base/angles.h"
#include "core/base/status.h"

namespace whatsit {
namespace {

absl::StatusOr<double> ParseDegrees(std::string_view text) {
  for (const std::string_view unit : {"°", "º", "degrees", "deg"}) {
    if (text.size() > unit.size() && text.ends_with(unit)) text.remove_suffix(unit.size());
  }
  return ParseNumber(text);
}

}  // namespace

size_t Utf8PrefixSize(std::string_view text) {
  using Utf8 = std::codecvt<char16_t, char, std::mbstate_t>;
  std::mbstate_t state{};
  return std::use_facet<Utf8>(std::locale::classic())
      .length(state, text.data(), text.data() + text.size(), text.size());
}

std::string_view Trim(std::string_view text) {
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\r", "\n", "\u00A0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

absl::StatusOr<double> ParseNumber(std::string_view text) {
  const std::string typed(Trim(text));
  double number = 0;
  if (!absl::SimpleAtod(absl::StrReplaceAll(typed, {{",", "."}, {"\u2212", "-"}}), &number) ||
      !std::isfinite(number)) {
    return absl::InvalidArgumentError(absl::StrFormat("\"%s\" is not a number", typed));
  }
  return number;
}

absl::StatusOr<float> ParseAngle(std::string_view text) {
  ASSIGN_OR_RETURN(const double degrees, ParseDegrees(text));
  return WrapDegrees(static_cast<float>(std::fmod(degrees, 360)));
}

absl::StatusOr<float> ParseElevation(std::string_view text) {
  ASSIGN_OR_RETURN(const double degrees, ParseDegrees(text));
  if (std::abs(degrees) > 90) {
    return absl::InvalidArgumentError(
        absl::StrFormat("an elevation of %g is not between -90 and 90 degrees", degrees));
  }
  return static_cast<float>(degrees);
}

}  // namespace whatsit
