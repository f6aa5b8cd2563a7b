#include "tests/server/durability/faulty_disk.h"

#include <cstddef>
#include <fstream>
#include <new>
#include <sstream>
#include <utility>

namespace whatsit::server {
namespace {

// SQLite calls plain functions.
FaultyDisk* current_disk = nullptr;

// Closing the file drops SQLite's locks on it, which only matter to other processes.
std::string BytesOf(const char* path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace

// It follows the real file in memory, whose methods it replaces with a copy that differs in three.
struct FaultyDisk::File {
  static File& Of(sqlite3_file* file) {
    return *reinterpret_cast<File*>(reinterpret_cast<std::byte*>(file) +
                                    current_disk->real_->szOsFile);
  }

  const sqlite3_io_methods* real;
  sqlite3_io_methods methods;
  const char* path;
};

FaultyDisk::FaultyDisk() : real_(sqlite3_vfs_find(nullptr)), vfs_(*real_) {
  current_disk = this;
  vfs_.zName = "faulty";
  vfs_.szOsFile += sizeof(File);
  vfs_.xOpen = Open;
  vfs_.xDelete = Remove;
  sqlite3_vfs_register(&vfs_, /*makeDflt=*/1);
}

FaultyDisk::~FaultyDisk() {
  sqlite3_vfs_unregister(&vfs_);
  sqlite3_vfs_register(real_, /*makeDflt=*/1);
  current_disk = nullptr;
}

void FaultyDisk::CutPower(float survival, Random& random) {
  constexpr size_t kSectorBytes = 512;
  for (auto& [path, file] : std::exchange(unsynced_, {})) {
    std::string& bytes = file.durable;
    for (const Change& change : file.changes) {
      if (!random.Chance(survival)) continue;
      if (!change.bytes) {
        bytes.resize(change.offset);
        continue;
      }
      const std::string part =
          random.Chance(survival) ? *change.bytes : change.bytes->substr(0, kSectorBytes);
      bytes.resize(std::max<size_t>(bytes.size(), change.offset + part.size()));
      bytes.replace(change.offset, part.size(), part);
    }
    std::ofstream(path, std::ios::binary) << bytes;
  }
}

int FaultyDisk::Open(sqlite3_vfs* /*vfs*/, const char* path, sqlite3_file* file, int flags,
                     int* granted) {
  sqlite3_vfs* const real = current_disk->real_;
  const int code = real->xOpen(real, path, file, flags, granted);
  // One without a name is temporary.
  if (code != SQLITE_OK || path == nullptr) return code;
  File& ours = *new (&File::Of(file)) File{file->pMethods, *file->pMethods, path};
  ours.methods.xWrite = Write;
  ours.methods.xTruncate = Truncate;
  ours.methods.xSync = Sync;
  file->pMethods = &ours.methods;
  return code;
}

int FaultyDisk::Remove(sqlite3_vfs* /*vfs*/, const char* path, int /*sync_folder*/) {
  const int code = current_disk->Admit(Operation::kRemove, path, std::nullopt);
  return code == SQLITE_OK ? current_disk->real_->xDelete(current_disk->real_, path, 0) : code;
}

int FaultyDisk::Write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
  const File& ours = File::Of(file);
  const int code =
      current_disk->Admit(Operation::kWrite, ours.path,
                          Change{offset, std::string(static_cast<const char*>(data), size)});
  return code == SQLITE_OK ? ours.real->xWrite(file, data, size, offset) : code;
}

int FaultyDisk::Truncate(sqlite3_file* file, sqlite3_int64 size) {
  const File& ours = File::Of(file);
  const int code = current_disk->Admit(Operation::kTruncate, ours.path, Change{size});
  return code == SQLITE_OK ? ours.real->xTruncate(file, size) : code;
}

int FaultyDisk::Sync(sqlite3_file* file, int /*flags*/) {
  return current_disk->Admit(Operation::kSync, File::Of(file).path, std::nullopt);
}

int FaultyDisk::Admit(Operation operation, const char* path, std::optional<Change> change) {
  const std::lock_guard lock(mutex_);
  if (const int code = hook_ ? hook_(operation) : SQLITE_OK; code != SQLITE_OK) return code;
  if (change) {
    if (!unsynced_.contains(path)) unsynced_[path].durable = BytesOf(path);
    unsynced_[path].changes.push_back(*std::move(change));
  } else if (operation == Operation::kRemove || !ignores_syncs_) {
    unsynced_.erase(path);
  }
  return SQLITE_OK;
}

}  // namespace whatsit::server
