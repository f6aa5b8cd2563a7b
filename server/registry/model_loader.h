#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "core/model/model.h"
#include "whatsit/v1/models.pb.h"

namespace whatsit::server {

// How stored models come back to life, with the server's backbone.
struct ModelLoader {
  // FailedPrecondition, naming both, if the model needs a backbone and the server lacks that one.
  absl::Status CheckBackbone(const v1::Model& record) const;

  // Whether a training with the record's settings would use the backbone that it used, if any.
  bool HasBackboneOf(const v1::Model& record) const;

  // FailedPrecondition if a model that starts with this chunk has a newer format.
  absl::Status CheckFormat(const Chunk& first) const;

  // As LoadModel.
  std::function<absl::StatusOr<std::shared_ptr<const Model>>(std::span<const Chunk>, const Model*)>
      from_chunks;
  // Empty if the server has no backbone.
  std::string backbone_checksum;
};

}  // namespace whatsit::server
