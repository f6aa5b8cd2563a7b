#include "server/access/authoriser.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "proto/security.h"

namespace whatsit::server {
namespace {

Role RoleOfSubject(const std::string& subject) {
  // A comma within a value is escaped, and must not pass for the start of an attribute.
  const std::string plain = absl::StrReplaceAll(subject, {{R"(\\)", "?"}, {R"(\,)", "?"}});
  for (const absl::string_view attribute : absl::StrSplit(plain, ',')) {
    if (attribute == "OU=operator") return Role::kOperator;
  }
  return Role::kRobot;
}

absl::StatusOr<Caller> Bearer(const std::string& authorization, const Tokens& tokens) {
  const std::pair<std::string, std::string> words =
      absl::StrSplit(authorization, absl::MaxSplits(' ', 1));
  if (!absl::EqualsIgnoreCase(words.first, v1::kBearerScheme)) {
    return absl::UnauthenticatedError(
        R"(the server needs a token; give --token-file, or send "authorization: Bearer TOKEN")");
  }
  std::optional<Caller> caller = tokens.Find(std::string(absl::StripAsciiWhitespace(words.second)));
  if (caller) return *std::move(caller);
  return absl::UnauthenticatedError(
      "the server does not know this token; ask its operator for a new one");
}

}  // namespace

absl::Status Authoriser::LoadTokens() {
  if (options_.tokens.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string text, v1::ReadCredentialFile(options_.tokens));
  absl::StatusOr<Tokens> tokens = Tokens::Parse(text);
  RETURN_IF_ERROR(WithContext(tokens.status(), options_.tokens.string()));
  const std::lock_guard lock(mutex_);
  tokens_ = std::make_shared<Tokens>(*std::move(tokens));
  return absl::OkStatus();
}

absl::StatusOr<Caller> Authoriser::Authorise(const Proof& proof, Role needed) const {
  ASSIGN_OR_RETURN(Caller caller, Identify(proof));
  if (caller.role >= needed) return caller;
  return absl::PermissionDeniedError(absl::StrCat(
      caller.name, " is a robot, which may only recognise and read; this needs an operator's ",
      options_.tokens.empty() ? "certificate" : "token"));
}

absl::StatusOr<Caller> Authoriser::Identify(const Proof& proof) const {
  if (!options_.tokens.empty()) return Bearer(proof.authorization, *tokens());
  if (!options_.tls.mutual()) return Caller{.name = "anonymous", .role = Role::kOperator};
  if (proof.subject.empty()) {
    return absl::UnauthenticatedError("the server needs a client certificate with a subject");
  }
  return Caller{.name = proof.subject, .role = RoleOfSubject(proof.subject)};
}

std::shared_ptr<const Tokens> Authoriser::tokens() const {
  const std::lock_guard lock(mutex_);
  return tokens_;
}

}  // namespace whatsit::server
