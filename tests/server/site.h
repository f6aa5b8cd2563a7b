#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "server/backup/backups.h"

namespace whatsit::server {

// All of a server below its RPCs. The methods do what the handlers of their names do.
struct Site {
  static absl::StatusOr<std::unique_ptr<Site>> Open(const std::filesystem::path& folder,
                                                    const Engine& engine);

  Site(std::unique_ptr<SqlDatabase> opened, const std::filesystem::path& folder,
       const Engine& engine);

  // Each view's region is its whole picture. A rejection is a failure.
  absl::Status Add(const std::vector<v1::AddObjectsRequest>& views);
  absl::StatusOr<v1::TrainResponse> Train(const v1::TrainRequest& request = {});
  absl::Status DeleteObject(const std::string& instance);
  absl::StatusOr<std::string> Backup();
  absl::StatusOr<BackupSummary> Restore(std::string_view backup, bool overwrite);

  // All that a client could learn, but for ids and times. It reads every picture and every model.
  absl::StatusOr<std::string> Describe();

  std::unique_ptr<SqlDatabase> database;
  ObjectStore objects;
  ModelStore models;
  Registry registry;
  ModelBuilder builder;
  Trainer trainer;
  Backups backups;
};

// The last event, once the job has ended.
absl::StatusOr<v1::TrainResponse> Await(const std::shared_ptr<const TrainingJob>& job);

}  // namespace whatsit::server
