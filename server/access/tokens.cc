#include "server/access/tokens.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "proto/security.h"

namespace whatsit::server {
namespace {

// Digests have one length, so comparing them does not give a token's length away either.
std::array<unsigned char, SHA256_DIGEST_LENGTH> Digest(std::string_view token) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return digest;
}

absl::StatusOr<Role> ParseRole(const std::string& word) {
  const std::string role = absl::AsciiStrToLower(word);
  if (role == "robot") return Role::kRobot;
  if (role == "operator") return Role::kOperator;
  return absl::InvalidArgumentError("the first word must be robot or operator");
}

}  // namespace

absl::StatusOr<Tokens> Tokens::Parse(const std::string& text) {
  Tokens tokens;
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    const std::vector<std::string> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    if (words.empty() || words.front().starts_with('#')) continue;
    RETURN_IF_ERROR(WithContext(tokens.Add(words), absl::StrCat("line ", number)));
  }
  if (tokens.entries_.empty()) {
    return absl::InvalidArgumentError("there is no token; add a line of ROLE NAME TOKEN");
  }
  return tokens;
}

absl::Status Tokens::Add(const std::vector<std::string>& words) {
  if (words.size() != 3)
    return absl::InvalidArgumentError("it must be three words: ROLE NAME TOKEN");
  ASSIGN_OR_RETURN(const Role role, ParseRole(words[0]));
  const std::string& token = words[2];
  RETURN_IF_ERROR(v1::CheckToken(token));
  if (Find(token)) return absl::InvalidArgumentError("an earlier line has the same token");
  entries_.push_back({Digest(token), {.name = words[1], .role = role}});
  return absl::OkStatus();
}

std::optional<Caller> Tokens::Find(std::string_view token) const {
  const auto digest = Digest(token);
  const Entry* found = nullptr;
  for (const Entry& entry : entries_) {
    if (CRYPTO_memcmp(entry.digest.data(), digest.data(), digest.size()) == 0) found = &entry;
  }
  return found == nullptr ? std::nullopt : std::optional(found->caller);
}

}  // namespace whatsit::server
