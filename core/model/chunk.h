#pragma once

#include <string>

namespace whatsit {

// A piece of a stored model. Equal pieces have equal checksums, so versions can share them.
struct Chunk {
  // Computes the checksum.
  static Chunk Of(std::string bytes);

  // SHA-256 of `bytes`, as 64 hexadecimal digits.
  std::string checksum;
  std::string bytes;
};

}  // namespace whatsit
