// TreeModel to and from its chunks.

#include <algorithm>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/features/pose_descriptor.h"
#include "core/model/stored.h"
#include "core/model/tree_model.h"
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

Chunk EmbedderChunk(const TreeModel::Parts& parts) {
  stored::tree::Embedder message;
  *message.mutable_axes() = ToStored(parts.embedder.axes());
  *message.mutable_offsets() = ToStored(parts.embedder.offsets());
  *message.mutable_decoy_identities() = ToStored(parts.decoys.identities);
  *message.mutable_decoy_kinds() = ToStored(parts.decoys.kinds);
  return ToChunk(message);
}

absl::StatusOr<TreeModel::Parts> ReadFeatureSpace(const Chunk& codebooks, const Chunk& embedder) {
  ASSIGN_OR_RETURN(Describer describer, ReadDescriber(codebooks));
  ASSIGN_OR_RETURN(const auto message, FromChunk<stored::tree::Embedder>(embedder));
  ASSIGN_OR_RETURN(QuantisedMatrix axes,
                   Sized(message.axes(), Embedder::kOutputs, describer.size()));
  ASSIGN_OR_RETURN(const Matrix offsets, Sized(message.offsets(), 1, Embedder::kOutputs));
  TreeModel::Parts parts{std::move(describer), Embedder(std::move(axes), offsets)};
  ASSIGN_OR_RETURN(parts.decoys.identities,
                   Sized(message.decoy_identities(), kAnyRows, kIdentitySize));
  ASSIGN_OR_RETURN(parts.decoys.kinds, Sized(message.decoy_kinds(), kAnyRows, kKindSize));
  return parts;
}

Chunk TrunkChunk(const TreeModel::Parts& parts) {
  stored::tree::Trunk message;
  for (const std::string& category : parts.categories) message.add_categories(category);
  *message.mutable_weights() = ToStored(parts.trunk_weights);
  message.set_greedy(parts.greedy);
  *message.mutable_instance_calibration() = ToStored(parts.calibration.instance);
  *message.mutable_category_calibration() = ToStored(parts.calibration.category);
  return ToChunk(message);
}

absl::Status ReadTrunk(const Chunk& chunk, TreeModel::Parts& parts) {
  ASSIGN_OR_RETURN(const auto message, FromChunk<stored::tree::Trunk>(chunk));
  parts.categories.assign(message.categories().begin(), message.categories().end());
  parts.greedy = message.greedy();
  const int nodes = Grouping(NumberCategories(parts.categories)).node_count();
  ASSIGN_OR_RETURN(parts.trunk_weights, Sized(message.weights(), nodes, kTreeInputSize));
  ASSIGN_OR_RETURN(parts.calibration.instance,
                   Sized(message.instance_calibration(), 1, Calibration::kTerms));
  ASSIGN_OR_RETURN(parts.calibration.category,
                   Sized(message.category_calibration(), 1, Calibration::kTerms));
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
  if (message.sketches_size() != 0 && message.sketches_size() != views) return Inconsistent();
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

absl::StatusOr<TaughtObject> ReadObject(const Chunk& chunk) {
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
  return object;
}

}  // namespace

std::vector<Chunk> TreeModel::ToChunks() const {
  std::vector<Chunk> chunks =
      ParallelMap(parts_.objects.size(), [&](int i) { return ObjectChunk(parts_.objects[i]); });
  chunks.insert(chunks.begin(),
                {CodebooksChunk(parts_.describer), EmbedderChunk(parts_), TrunkChunk(parts_)});
  return WithHeader(stored::Header::KIND_TREE, std::move(chunks));
}

absl::StatusOr<std::shared_ptr<const Model>> TreeModel::Load(std::span<const Chunk> chunks) {
  if (chunks.size() <= kSharedChunks) return Inconsistent();
  ASSIGN_OR_RETURN(Parts parts, ReadFeatureSpace(chunks[0], chunks[1]));
  RETURN_IF_ERROR(ReadTrunk(chunks[2], parts));
  const std::span<const Chunk> objects = chunks.subspan(kSharedChunks);
  if (objects.size() != parts.categories.size()) return Inconsistent();
  for (auto& object : ParallelMap(objects.size(), [&](int i) { return ReadObject(objects[i]); })) {
    RETURN_IF_ERROR(object.status());
    parts.objects.push_back(*std::move(object));
    if (parts.objects.back().manifold.has_value() != parts.objects.front().manifold.has_value())
      return Inconsistent();
  }
  return std::make_shared<const TreeModel>(std::move(parts));
}

}  // namespace whatsit
