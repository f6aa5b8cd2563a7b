#include "client/cli/terminal/printable.h"

#include <algorithm>
#include <clocale>
#include <cwchar>

#include "absl/strings/str_format.h"

namespace whatsit::cli {
namespace {

struct Character {
  size_t size = 1;
  // Negative if it must not be printed.
  int width = -1;
};

bool ChangesDirection(wchar_t c) {
  return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

// Names are UTF-8 whatever the user's locale is.
Character FirstCharacter(std::string_view text) {
  static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const previous = uselocale(utf8);
  wchar_t c = 0;
  std::mbstate_t state{};
  const size_t size = std::mbrtowc(&c, text.data(), text.size(), &state);
  const int width = wcwidth(c);
  uselocale(previous);
  if (size == 0 || size > text.size() || ChangesDirection(c)) return {};
  return {size, width};
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const auto [size, width] = FirstCharacter(text);
    for (const char byte : text.substr(0, size)) {
      if (width >= 0) {
        printable += byte;
      } else {
        absl::StrAppendFormat(&printable, "\\x%02x", static_cast<unsigned char>(byte));
      }
    }
    text.remove_prefix(size);
  }
  return printable;
}

int DisplayWidth(std::string_view printable) {
  int columns = 0;
  while (!printable.empty()) {
    const auto [size, width] = FirstCharacter(printable);
    columns += std::max(width, 0);
    printable.remove_prefix(size);
  }
  return columns;
}

}  // namespace whatsit::cli
