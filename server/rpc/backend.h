#pragma once

#include "server/admission/admission.h"
#include "server/backup/backups.h"
#include "server/observe/metrics.h"
#include "server/registry/registry.h"
#include "server/training/trainer.h"
#include "whatsit/v1/status.pb.h"

namespace whatsit::server {

// The parts of a server that its calls work with. They outlive the calls.
struct Backend {
  ObjectStore* objects;
  const ModelStore* models;
  Registry* registry;
  Trainer* trainer;
  Backups* backups;
  Admission* admission;
  Metrics* metrics;
};

absl::StatusOr<v1::ServerStatus> ReadStatus(const Backend& backend);

}  // namespace whatsit::server
