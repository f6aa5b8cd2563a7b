#include "server/registry/model_loader.h"

#include "absl/strings/str_format.h"

namespace whatsit::server {

absl::Status ModelLoader::CheckBackbone(const v1::Model& record) const {
  const std::string& needed = record.backbone_checksum();
  if (needed.empty() || needed == backbone_checksum) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrFormat(
      "it was trained with the backbone %.12s, and the server has %s; start whatsit-server with "
      "that one as --backbone",
      needed,
      backbone_checksum.empty() ? "none" : absl::StrFormat("another, %.12s", backbone_checksum)));
}

bool ModelLoader::HasBackboneOf(const v1::Model& record) const {
  return record.settings().method() != v1::TrainingSettings::TREE ||
         record.backbone_checksum() == backbone_checksum;
}

// The first chunk states the format, so a loader refuses a newer one before it misses the rest.
absl::Status ModelLoader::CheckFormat(const Chunk& first) const {
  const absl::Status status = from_chunks({&first, 1}, nullptr).status();
  return absl::IsFailedPrecondition(status) ? status : absl::OkStatus();
}

}  // namespace whatsit::server
