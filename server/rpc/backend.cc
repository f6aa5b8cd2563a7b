#include "server/rpc/backend.h"

#include <algorithm>

#include "core/base/status.h"
#include "server/training/events.h"

namespace whatsit::server {
namespace {

void DescribeRegistry(const Registry& registry, v1::ServerStatus& status) {
  if (const std::optional<int> active = registry.ActiveVersion()) status.set_model_version(*active);
  if (const std::optional<int> refused = registry.RefusedVersion()) {
    status.set_refused_model_version(*refused);
  }
  status.set_backbone_checksum(registry.loader().backbone_checksum);
  for (const std::string& warning : registry.Warnings()) status.add_warnings(warning);
}

}  // namespace

absl::StatusOr<v1::ServerStatus> ReadStatus(const Backend& backend) {
  v1::ServerStatus status;
  status.set_server_version(WHATSIT_VERSION);
  // First, so that a status without a training has that training's model.
  if (const auto job = backend.trainer->Current()) {
    *status.mutable_training() = job->LatestEvent().value_or(QueuedEvent());
  }
  ASSIGN_OR_RETURN(const ObjectCounts counts, backend.objects->Count());
  status.set_object_count(counts.objects);
  status.set_view_count(counts.views);
  DescribeRegistry(*backend.registry, status);
  ASSIGN_OR_RETURN(const std::vector<ModelEntry> entries, backend.models->All());
  status.set_model_count(entries.size());
  status.set_pinned(std::ranges::any_of(entries, &v1::Model::pinned, &ModelEntry::record));
  ASSIGN_OR_RETURN(const int64_t revision, backend.objects->Revision());
  const auto is_up_to_date = [&](const ModelEntry& entry) {
    return entry.data_revision == revision &&
           backend.registry->loader().HasBackboneOf(entry.record) &&
           (status.pinned() || entry.record.version() == status.model_version());
  };
  status.set_needs_training(counts.views > 0 && std::ranges::none_of(entries, is_up_to_date));
  return status;
}

}  // namespace whatsit::server
