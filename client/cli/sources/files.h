#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

// Files. A failure names the path and the cause.

namespace whatsit::cli {

// Just under what one request may carry.
inline constexpr int64_t kMaxFileBytes = 250 << 20;

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

// Makes the folders above it, if need be.
absl::Status WriteFile(const std::filesystem::path& path, std::string_view bytes);

enum class Readers { kOwner, kAnyone };

// These make the folders above too, and sync what they write. `readers` applies to a new file.
// Fails if the path is taken, and otherwise leaves the file whole or not at all.
absl::Status CreateFile(const std::filesystem::path& path, std::string_view bytes, Readers readers);
absl::Status AppendToFile(const std::filesystem::path& path, std::string_view bytes,
                          Readers readers);

// Files of any size go in pieces. A reader gives the next one, and an empty one at the end.
using PieceReader = std::function<absl::StatusOr<std::string>()>;
using PieceWriter = std::function<absl::Status(std::string_view)>;

absl::StatusOr<PieceReader> ReadInPieces(const std::filesystem::path& path);

// The file gets all that `produce` writes, synced, and keeps its permissions. If anything fails, or
// the program is killed, it stays as it was.
absl::Status WriteInPieces(const std::filesystem::path& path,
                           const std::function<absl::Status(const PieceWriter&)>& produce,
                           Readers readers = Readers::kAnyone);

}  // namespace whatsit::cli
