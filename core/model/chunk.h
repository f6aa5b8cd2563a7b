#pragma once

#include <string>
#include <string_view>

namespace whatsit {

// SHA-256, as 64 hexadecimal digits.
std::string Checksum(std::string_view bytes);

// A piece of a stored model. Equal pieces have equal checksums, so versions can share them.
struct Chunk {
  // Computes the checksum.
  static Chunk Of(std::string bytes);

  std::string checksum;
  std::string bytes;
};

}  // namespace whatsit
