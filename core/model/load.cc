#include "core/model/load.h"

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/model/eigenspace_model.h"
#include "core/model/stored.h"
#include "core/model/tree_model.h"

namespace whatsit {
namespace {

absl::StatusOr<std::shared_ptr<const Model>> ReadModel(std::span<const Chunk> chunks,
                                                       const Model* base,
                                                       std::shared_ptr<const Backbone> backbone) {
  ASSIGN_OR_RETURN(const stored::Header::Kind kind, CheckHeader(chunks));
  switch (kind) {
    case stored::Header::KIND_TREE: {
      ASSIGN_OR_RETURN(
          TreeParts parts,
          TreeParts::FromChunks(chunks.subspan(1), TreeModel::PartsOf(base), std::move(backbone)));
      return std::make_shared<const TreeModel>(std::move(parts));
    }
    case stored::Header::KIND_EIGENSPACE:
      return LoadEigenspaceModel(chunks.subspan(1));
    default:
      return absl::FailedPreconditionError(
          "the model was made by a method that this whatsit lacks; upgrade whatsit");
  }
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Model>> LoadModel(std::span<const Chunk> chunks,
                                                       const Model* base,
                                                       std::shared_ptr<const Backbone> backbone) {
  ASSIGN_OR_RETURN(auto model, ReadModel(chunks, base, std::move(backbone)));
  const std::vector<std::string> ids = model->ObjectIds();
  if (std::set(ids.begin(), ids.end()).size() != ids.size()) return Inconsistent();
  return model;
}

}  // namespace whatsit
