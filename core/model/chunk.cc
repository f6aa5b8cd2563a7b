#include "core/model/chunk.h"

#include <openssl/sha.h>

#include <utility>

#include "absl/strings/escaping.h"

namespace whatsit {

std::string Checksum(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return absl::BytesToHexString(digest);
}

Chunk Chunk::Of(std::string bytes) {
  return {.checksum = Checksum(bytes), .bytes = std::move(bytes)};
}

}  // namespace whatsit
