#pragma once

#include <sqlite3.h>

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/base/random.h"

namespace whatsit::server {

// SQLite's default file system for as long as it lives. It passes calls on to the real one, but can
// fail them, and knows which changes a power cut could still undo. Its syncs only take note, which
// keeps tests quick. It takes the making and removing of a file to be durable at once.
class FaultyDisk {
 public:
  enum class Operation { kWrite, kTruncate, kSync, kRemove };
  // Called before each, one at a time. Any result but SQLITE_OK fails the operation.
  using Hook = std::function<int(Operation)>;

  FaultyDisk();
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();

  // Not while a database is at work. An empty hook makes the disk sound.
  void SetHook(Hook hook) { hook_ = std::move(hook); }
  // As if the code never asked for one.
  void IgnoreSyncs(bool ignore) { ignores_syncs_ = ignore; }

  // Leaves each file as it was at its last sync, and then applies each later change, or a first
  // part of it, with this probability. No open database may be used afterwards.
  void CutPower(float survival, Random& random);

 private:
  // Without bytes, it cuts the file to `offset`.
  struct Change {
    sqlite3_int64 offset = 0;
    std::optional<std::string> bytes;
  };
  struct Unsynced {
    std::string durable;
    std::vector<Change> changes;
  };
  struct File;

  static int Open(sqlite3_vfs* vfs, const char* path, sqlite3_file* file, int flags, int* granted);
  static int Remove(sqlite3_vfs* vfs, const char* path, int sync_folder);
  static int Write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset);
  static int Truncate(sqlite3_file* file, sqlite3_int64 size);
  static int Sync(sqlite3_file* file, int flags);

  // Asks the hook and, if that agrees, keeps track.
  int Admit(Operation operation, const char* path, std::optional<Change> change);

  sqlite3_vfs* real_;
  sqlite3_vfs vfs_;
  Hook hook_;
  bool ignores_syncs_ = false;
  std::mutex mutex_;
  std::map<std::string, Unsynced> unsynced_;
};

}  // namespace whatsit::server
