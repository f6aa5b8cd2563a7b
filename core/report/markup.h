#pragma once

#include <string>

namespace whatsit {

// Text that reads the same as the content, or a quoted attribute, of an HTML or SVG element.
// Control characters, which XML forbids, become spaces.
std::string EscapeMarkup(const std::string& text);

}  // namespace whatsit
