#include "core/dataset/text.h"

#include <iconv.h>

#include <cerrno>
#include <cmath>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "core/base/angles.h"
#include "core/base/status.h"

namespace whatsit {
namespace {

absl::StatusOr<double> ParseDegrees(std::string_view text) {
  for (const std::string_view unit : {"°", "º", "˚", "degrees", "deg"}) {
    if (text.size() > unit.size() && text.ends_with(unit)) text.remove_suffix(unit.size());
  }
  return ParseNumber(text);
}

}  // namespace

size_t Utf8PrefixSize(std::string_view text) {
  iconv_t converter = iconv_open("UTF-32LE", "UTF-8");
  auto* unread = const_cast<char*>(text.data());
  size_t unread_size = text.size();
  // The output is thrown away, a buffer at a time.
  for (errno = E2BIG; unread_size > 0 && errno == E2BIG;) {
    char buffer[4096];
    char* out = buffer;
    size_t room = sizeof buffer;
    iconv(converter, &unread, &unread_size, &out, &room);
  }
  iconv_close(converter);
  return text.size() - unread_size;
}

std::string_view Trim(std::string_view text) {
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space :
         {" ", "\t", "\r", "\n", "\u00A0", "\u202F", "\u200B", "\uFEFF"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

absl::StatusOr<double> ParseNumber(std::string_view text) {
  const std::string typed(Trim(text));
  const std::string plain =
      absl::StrReplaceAll(typed, {{",", "."}, {"\u2212", "-"}, {"\u2013", "-"}});
  double number = 0;
  if (!absl::SimpleAtod(plain, &number) || !std::isfinite(number)) {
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
