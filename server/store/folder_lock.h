#pragma once

#include <filesystem>
#include <utility>

#include "absl/status/statusor.h"

namespace whatsit::server {

// Sole use of a folder. The kernel ends it with the process, so a crash leaves no stale lock.
class FolderLock {
 public:
  // Makes a missing folder, for its owner's eyes only. FailedPrecondition if the folder is held
  // already, or cannot be made or opened.
  static absl::StatusOr<FolderLock> Acquire(const std::filesystem::path& folder);

  FolderLock(FolderLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FolderLock& operator=(FolderLock&&) = delete;
  ~FolderLock();

 private:
  explicit FolderLock(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace whatsit::server
