#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

// The rules about credentials that both ends of a connection follow.

namespace whatsit::v1 {

// A token travels in this metadata entry or HTTP header, after the scheme and a space.
inline constexpr char kAuthorizationKey[] = "authorization";
inline constexpr char kBearerScheme[] = "Bearer";

// Whether a host is this machine, so that nobody else can listen in. Of names, only "localhost" is
// trusted to mean that. An IPv6 address is in brackets.
bool IsLoopbackHost(const std::string& host);

// InvalidArgument, without showing it, for a token that could be guessed or cannot go in a header.
absl::Status CheckToken(std::string_view token);

// The text of a file with a key, certificates or tokens, without any byte-order mark. A failure
// names the file.
absl::StatusOr<std::string> ReadCredentialFile(const std::filesystem::path& path);

}  // namespace whatsit::v1
