#include "core/model/tree_parts.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/model/object_chunk.h"
#include "core/model/space_chunks.h"
#include "core/model/stored.h"
#include "core/model/tree_model.pb.h"

namespace whatsit {
namespace {

// Codebooks, Embedders and Trunk.
constexpr int kSharedChunks = 3;

Chunk TrunkChunk(const TreeParts& parts) {
  stored::tree::Trunk message;
  for (const std::string& category : parts.categories) message.add_categories(category);
  *message.mutable_weights() = ToStored(parts.trunk_weights);
  message.set_greedy(parts.greedy);
  message.set_fitted_objects(parts.fitted.objects);
  message.set_fitted_views(parts.fitted.views);
  message.set_changed_objects(parts.changed.objects);
  message.set_changed_views(parts.changed.views);
  for (const auto& [by_colour, with_depth] : parts.calibrations) {
    auto& entry = *message.add_calibrations();
    *entry.mutable_by_colour() = ToStored(by_colour.coefficients);
    *entry.mutable_with_depth() = ToStored(with_depth.coefficients);
  }
  return ToChunk(message);
}

absl::Status ReadTrunk(const Chunk& chunk, TreeParts& parts) {
  ASSIGN_OR_RETURN(const auto message, FromChunk<stored::tree::Trunk>(chunk));
  parts.categories.assign(message.categories().begin(), message.categories().end());
  parts.greedy = message.greedy();
  parts.fitted = {message.fitted_objects(), message.fitted_views()};
  parts.changed = {message.changed_objects(), message.changed_views()};
  const int nodes = Grouping(NumberCategories(parts.categories)).node_count();
  const int tiers = parts.space->tier_count();
  ASSIGN_OR_RETURN(parts.trunk_weights, Sized(message.weights(), nodes, TreeInputSize(tiers)));
  if (message.calibrations_size() != tiers) return Inconsistent();
  const auto read = [](const stored::Matrix& matrix) {
    return Sized(matrix, Calibration::kRegressions, Calibration::kTerms);
  };
  for (const auto& entry : message.calibrations()) {
    Calibrations& calibrations = parts.calibrations.emplace_back();
    ASSIGN_OR_RETURN(calibrations.by_colour.coefficients, read(entry.by_colour()));
    ASSIGN_OR_RETURN(calibrations.with_depth.coefficients, read(entry.with_depth()));
  }
  return absl::OkStatus();
}

std::unordered_map<std::string, SharedObject> ObjectsByChecksum(const TreeParts* parts) {
  std::unordered_map<std::string, SharedObject> objects;
  if (parts == nullptr) return objects;
  for (const SharedObject& object : parts->objects) objects[object->checksum] = object;
  return objects;
}

}  // namespace

std::vector<Chunk> TreeParts::ToChunks(const TreeParts* base) const {
  const auto shared = ObjectsByChecksum(base);
  std::vector<Chunk> chunks = ParallelMap(objects.size(), [&](int i) {
    return shared.contains(objects[i]->checksum) ? Chunk{.checksum = objects[i]->checksum}
                                                 : ObjectChunk(*objects[i]);
  });
  chunks.insert(chunks.begin(),
                {CodebooksChunk(space->describer), EmbeddersChunk(*space), TrunkChunk(*this)});
  return chunks;
}

absl::StatusOr<TreeParts> TreeParts::FromChunks(std::span<const Chunk> chunks,
                                                const TreeParts* base,
                                                std::shared_ptr<const Backbone> backbone) {
  if (chunks.size() <= kSharedChunks) return Inconsistent();
  TreeParts parts;
  ASSIGN_OR_RETURN(parts.space, ReadFeatureSpace(chunks[0], chunks[1], std::move(backbone)));
  RETURN_IF_ERROR(ReadTrunk(chunks[2], parts));
  const std::span<const Chunk> objects = chunks.subspan(kSharedChunks);
  if (objects.size() != parts.categories.size()) return Inconsistent();

  const auto shared = ObjectsByChecksum(base);
  parts.objects.resize(objects.size());
  RETURN_IF_ERROR(TryParallelFor(objects.size(), [&](int i) -> absl::Status {
    const auto found = shared.find(objects[i].checksum);
    ASSIGN_OR_RETURN(parts.objects[i],
                     found == shared.end() ? ReadObject(objects[i]) : found->second);
    const TaughtObject& object = *parts.objects[i];
    const bool suits = object.manifold.has_value() != parts.space->lai &&
                       std::ssize(object.appearances) == parts.space->tier_count();
    return suits ? absl::OkStatus() : Inconsistent();
  }));
  return parts;
}

}  // namespace whatsit
