#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/access/caller.h"

namespace whatsit::server {

// The tokens that a server accepts. It keeps their digests alone.
class Tokens {
 public:
  // Reads lines of `ROLE NAME TOKEN`, skipping blank ones and those that start with #. A failure
  // gives the line's number and never its text, any word of which might be a token.
  static absl::StatusOr<Tokens> Parse(const std::string& text);

  // Takes the same time wherever, and by however much, `token` differs from those it has.
  std::optional<Caller> Find(std::string_view token) const;

 private:
  struct Entry {
    std::array<unsigned char, 32> digest;
    Caller caller;
  };

  absl::Status Add(const std::vector<std::string>& words);

  std::vector<Entry> entries_;
};

}  // namespace whatsit::server
