#include "server/store/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace whatsit::server {
namespace {

absl::Status Refusal(const std::error_code& error) {
  return absl::FailedPreconditionError(error == std::errc::operation_would_block
                                           ? "another whatsit-server is using it"
                                           : error.message());
}

// A new folder, and so all in it, survives a power cut only once those above it are synced.
void SyncParents(std::filesystem::path folder) {
  while (folder.has_relative_path()) {
    folder = folder.parent_path();
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) continue;
    fsync(descriptor);
    close(descriptor);
  }
}

}  // namespace

absl::StatusOr<FolderLock> FolderLock::Acquire(const std::filesystem::path& folder) {
  std::error_code error;
  if (std::filesystem::create_directories(folder, error)) {
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all, error);
    SyncParents(std::filesystem::absolute(folder));
  }
  if (error) return Refusal(error);

  FolderLock lock(open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (lock.descriptor_ < 0 || flock(lock.descriptor_, LOCK_EX | LOCK_NB) != 0) {
    return Refusal({errno, std::generic_category()});
  }
  return lock;
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace whatsit::server
