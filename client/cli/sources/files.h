#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

// Whole files. A failure names the path and the cause.

namespace whatsit::cli {

// Just under what one request may carry.
inline constexpr int64_t kMaxFileBytes = 250 << 20;

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

// Makes the folders above it, if need be.
absl::Status WriteFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace whatsit::cli
