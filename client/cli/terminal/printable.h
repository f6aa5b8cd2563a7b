#pragma once

#include <string>
#include <string_view>

namespace whatsit::cli {

// `text` as one line that cannot steer a terminal: control characters, changes of writing direction
// and bytes that are not UTF-8 become \xNN.
std::string Printable(std::string_view text);

// How many columns of a terminal printable text takes.
int DisplayWidth(std::string_view printable);

}  // namespace whatsit::cli
