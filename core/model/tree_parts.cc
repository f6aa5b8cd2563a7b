#include "core/model/tree_parts.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/features/pose_descriptor.h"
#include "core/model/stored.h"
#include "core/model/tree_model.pb.h"

namespace whatsit {
namespace {

// Codebooks, Embedder and Trunk.
constexpr int kSharedChunks = 3;
constexpr int kAnyRows = -1;

absl::Status Inconsistent() {
  return absl::DataLossError("the parts of the model do not fit together");
}

template <typename Message>
auto Sized(const Message& message, int rows, int cols) -> decltype(FromStored(message)) {
  ASSIGN_OR_RETURN(auto matrix, FromStored(message));
  if ((rows != kAnyRows && matrix.rows() != rows) || matrix.cols() != cols) return Inconsistent();
  return matrix;
}

Chunk CodebooksChunk(const Describer& describer) {
  stored::tree::Codebooks message;
  for (const Codebook& codebook : describer.codebooks()) {
    auto& entry = *message.add_codebooks();
    entry.set_attribute(static_cast<uint32_t>(codebook.parts().attribute));
    *entry.mutable_axes() = ToStored(codebook.parts().axes);
    *entry.mutable_words() = ToStored(codebook.parts().words);
    entry.set_gamma(codebook.parts().gamma);
  }
  return ToChunk(message);
}

absl::StatusOr<Describer> ReadDescriber(const Chunk& chunk) {
  ASSIGN_OR_RETURN(const auto message, FromChunk<stored::tree::Codebooks>(chunk));
  std::vector<Codebook> codebooks;
  for (const auto& entry : message.codebooks()) {
    Codebook::Parts parts{.attribute = static_cast<Attribute>(entry.attribute()),
                          .gamma = entry.gamma()};
    ASSIGN_OR_RETURN(parts.axes, FromStored(entry.axes()));
    ASSIGN_OR_RETURN(parts.words, FromStored(entry.words()));
    if (!Codebook::IsValid(parts)) return Inconsistent();
    codebooks.emplace_back(std::move(parts));
  }
  return Describer(std::move(codebooks));
}

Chunk EmbedderChunk(const FeatureSpace& space) {
  stored::tree::Embedder message;
  *message.mutable_axes() = ToStored(space.embedder.axes());
  *message.mutable_offsets() = ToStored(space.embedder.offsets());
  *message.mutable_decoy_identities() = ToStored(space.decoys.identities);
  *message.mutable_decoy_kinds() = ToStored(space.decoys.kinds);
  message.set_lai(space.lai);
  return ToChunk(message);
}

absl::StatusOr<std::shared_ptr<const FeatureSpace>> ReadFeatureSpace(const Chunk& codebooks,
                                                                     const Chunk& embedder) {
  ASSIGN_OR_RETURN(Describer describer, ReadDescriber(codebooks));
  ASSIGN_OR_RETURN(const auto message, FromChunk<stored::tree::Embedder>(embedder));
  ASSIGN_OR_RETURN(QuantisedMatrix axes,
                   Sized(message.axes(), Embedder::kOutputs, describer.size()));
  ASSIGN_OR_RETURN(const Matrix offsets, Sized(message.offsets(), 1, Embedder::kOutputs));
  FeatureSpace space{.describer = std::move(describer),
                     .embedder = Embedder(std::move(axes), offsets),
                     .lai = message.lai()};
  ASSIGN_OR_RETURN(space.decoys.identities,
                   Sized(message.decoy_identities(), kAnyRows, kIdentitySize));
  ASSIGN_OR_RETURN(space.decoys.kinds, Sized(message.decoy_kinds(), kAnyRows, kKindSize));
  return std::make_shared<const FeatureSpace>(std::move(space));
}

Chunk TrunkChunk(const TreeParts& parts) {
  stored::tree::Trunk message;
  for (const std::string& category : parts.categories) message.add_categories(category);
  *message.mutable_weights() = ToStored(parts.trunk_weights);
  message.set_greedy(parts.greedy);
  message.set_fitted_objects(parts.fitted.objects);
  message.set_fitted_views(parts.fitted.views);
  message.set_changed_objects(parts.changed.objects);
  message.set_changed_views(parts.changed.views);
  *message.mutable_calibration() = ToStored(parts.calibration.coefficients);
  return ToChunk(message);
}

absl::Status ReadTrunk(const Chunk& chunk, TreeParts& parts) {
  ASSIGN_OR_RETURN(const auto message, FromChunk<stored::tree::Trunk>(chunk));
  parts.categories.assign(message.categories().begin(), message.categories().end());
  parts.greedy = message.greedy();
  parts.fitted = {message.fitted_objects(), message.fitted_views()};
  parts.changed = {message.changed_objects(), message.changed_views()};
  const int nodes = Grouping(NumberCategories(parts.categories)).node_count();
  ASSIGN_OR_RETURN(parts.trunk_weights, Sized(message.weights(), nodes, kTreeInputSize));
  ASSIGN_OR_RETURN(parts.calibration.coefficients,
                   Sized(message.calibration(), Calibration::kRegressions, Calibration::kTerms));
  return absl::OkStatus();
}

Chunk ObjectChunk(const TaughtObject& object) {
  stored::tree::Object message;
  message.set_id(object.id);
  for (const std::string& id : object.view_ids) message.add_view_ids(id);
  for (const Viewpoint& viewpoint : object.viewpoints)
    *message.add_viewpoints() = ToStored(viewpoint);
  for (const Sketch& sketch : *object.appearance.sketches)
    message.add_sketches(sketch.data(), sketch.size());
  *message.mutable_identities() = ToStored(object.appearance.identities);
  *message.mutable_kinds() = ToStored(object.kinds);
  *message.mutable_span() = ToStored(object.appearance.span);
  *message.mutable_branch_weights() = ToStored(object.branch_weights);
  if (object.manifold) *message.mutable_pose_descriptors() = ToStored(object.manifold->features());
  return ToChunk(message);
}

absl::StatusOr<Appearance> ReadAppearance(const stored::tree::Object& message) {
  const int views = message.view_ids_size();
  if (message.sketches_size() != (message.has_pose_descriptors() ? views : 0))
    return Inconsistent();
  auto sketches = std::make_shared<std::vector<Sketch>>();
  sketches->reserve(message.sketches_size());
  for (const std::string& bytes : message.sketches()) {
    if (bytes.size() != sizeof(Sketch)) return Inconsistent();
    std::ranges::copy(bytes, sketches->emplace_back().begin());
  }
  Appearance appearance{.sketches = std::move(sketches)};
  ASSIGN_OR_RETURN(appearance.identities, Sized(message.identities(), views, kIdentitySize));
  ASSIGN_OR_RETURN(appearance.span, Sized(message.span(), kAnyRows, kIdentitySize));
  return appearance;
}

absl::StatusOr<SharedObject> ReadObject(const Chunk& chunk) {
  ASSIGN_OR_RETURN(const auto message, FromChunk<stored::tree::Object>(chunk));
  const int views = message.view_ids_size();
  if (views == 0 || message.viewpoints_size() != views) return Inconsistent();
  std::vector<Viewpoint> viewpoints;
  for (const stored::Viewpoint& entry : message.viewpoints()) {
    ASSIGN_OR_RETURN(viewpoints.emplace_back(), FromStored(entry));
  }
  TaughtObject object{.id = message.id(),
                      .view_ids = {message.view_ids().begin(), message.view_ids().end()},
                      .viewpoints = viewpoints,
                      .branch = BranchLayout(viewpoints)};
  ASSIGN_OR_RETURN(object.kinds, Sized(message.kinds(), views, kKindSize));
  ASSIGN_OR_RETURN(object.appearance, ReadAppearance(message));
  ASSIGN_OR_RETURN(object.branch_weights, Sized(message.branch_weights(),
                                                object.branch.nodes.node_count(), kTreeInputSize));
  if (message.has_pose_descriptors()) {
    ASSIGN_OR_RETURN(QuantisedMatrix poses,
                     Sized(message.pose_descriptors(), views, kPoseDescriptorSize));
    object.manifold.emplace(std::move(poses), std::move(viewpoints));
  }
  return std::make_shared<const SealedObject>(std::move(object), chunk.checksum);
}

std::unordered_map<std::string, SharedObject> ObjectsByChecksum(const TreeParts* parts) {
  std::unordered_map<std::string, SharedObject> objects;
  if (parts == nullptr) return objects;
  for (const SharedObject& object : parts->objects) objects[object->checksum] = object;
  return objects;
}

}  // namespace

SharedObject Seal(TaughtObject object) {
  std::string checksum = ObjectChunk(object).checksum;
  return std::make_shared<const SealedObject>(std::move(object), std::move(checksum));
}

std::vector<Chunk> TreeParts::ToChunks(const TreeParts* base) const {
  const auto shared = ObjectsByChecksum(base);
  std::vector<Chunk> chunks = ParallelMap(objects.size(), [&](int i) {
    return shared.contains(objects[i]->checksum) ? Chunk{.checksum = objects[i]->checksum}
                                                 : ObjectChunk(*objects[i]);
  });
  chunks.insert(chunks.begin(),
                {CodebooksChunk(space->describer), EmbedderChunk(*space), TrunkChunk(*this)});
  return chunks;
}

absl::StatusOr<TreeParts> TreeParts::FromChunks(std::span<const Chunk> chunks,
                                                const TreeParts* base) {
  if (chunks.size() <= kSharedChunks) return Inconsistent();
  TreeParts parts;
  ASSIGN_OR_RETURN(parts.space, ReadFeatureSpace(chunks[0], chunks[1]));
  RETURN_IF_ERROR(ReadTrunk(chunks[2], parts));
  const std::span<const Chunk> objects = chunks.subspan(kSharedChunks);
  if (objects.size() != parts.categories.size()) return Inconsistent();

  const auto shared = ObjectsByChecksum(base);
  parts.objects.resize(objects.size());
  RETURN_IF_ERROR(TryParallelFor(objects.size(), [&](int i) -> absl::Status {
    const auto found = shared.find(objects[i].checksum);
    ASSIGN_OR_RETURN(parts.objects[i],
                     found == shared.end() ? ReadObject(objects[i]) : found->second);
    return parts.objects[i]->manifold.has_value() == parts.space->lai ? Inconsistent()
                                                                      : absl::OkStatus();
  }));
  return parts;
}

}  // namespace whatsit
