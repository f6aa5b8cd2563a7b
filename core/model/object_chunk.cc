#include "core/model/object_chunk.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/features/pose_descriptor.h"
#include "core/math/stack_rows.h"
#include "core/model/stored.h"
#include "core/model/tree_model.pb.h"

namespace whatsit {
namespace {

using StoredObject = stored::tree::Object;

absl::StatusOr<SharedSketches> ReadSketches(const StoredObject& message) {
  if (message.sketches_size() != (message.has_pose_descriptors() ? message.view_ids_size() : 0))
    return Inconsistent();
  auto sketches = std::make_shared<std::vector<Sketch>>();
  sketches->reserve(message.sketches_size());
  for (const std::string& bytes : message.sketches()) {
    if (bytes.size() != sizeof(Sketch)) return Inconsistent();
    std::ranges::copy(bytes, sketches->emplace_back().begin());
  }
  return sketches;
}

absl::StatusOr<std::vector<Appearance>> ReadAppearances(const StoredObject& message) {
  ASSIGN_OR_RETURN(const SharedSketches sketches, ReadSketches(message));
  if (message.appearances_size() > kFused + 1) return Inconsistent();
  const int views = message.view_ids_size();
  std::vector<Appearance> appearances;
  for (int tier = 0; tier < message.appearances_size(); ++tier) {
    const StoredObject::Appearance& entry = message.appearances(tier);
    ASSIGN_OR_RETURN(auto identities, Sized(entry.identities(), views, IdentitySize(tier)));
    ASSIGN_OR_RETURN(auto kinds, Sized(entry.kinds(), views, KindSize(tier)));
    ASSIGN_OR_RETURN(auto span, Sized(entry.span(), kAnyRows, IdentitySize(tier)));
    appearances.emplace_back(std::move(identities), std::move(kinds), std::move(span), sketches);
  }
  return appearances;
}

absl::StatusOr<Reliefs> ReadReliefs(const StoredObject& message) {
  Reliefs reliefs;
  if (!message.has_reliefs()) return reliefs;
  const int views = message.view_ids_size();
  ASSIGN_OR_RETURN(reliefs.shapes, Sized(message.reliefs().shapes(), views, kReliefShapeSize));
  ASSIGN_OR_RETURN(reliefs.spreads_metres, Sized(message.reliefs().spreads_metres(), views, 2));
  return reliefs;
}

constexpr int kSpans = std::tuple_size_v<ViewSpans>;

Matrix SpanRows(std::span<const std::optional<ViewSpans>> spans) {
  return StackRows(spans, [](const std::optional<ViewSpans>& view) -> Vector {
    return Eigen::Map<const Vector>(view.value_or(ViewSpans()).data(), kSpans);
  });
}

absl::StatusOr<std::vector<std::optional<ViewSpans>>> ReadSpans(const StoredObject& message) {
  std::vector<std::optional<ViewSpans>> spans;
  if (!message.has_spans()) return spans;
  ASSIGN_OR_RETURN(const Matrix rows, Sized(message.spans(), message.view_ids_size(), kSpans));
  spans.resize(rows.rows());
  for (int view = 0; view < rows.rows(); ++view) {
    if (!rows.row(view).isZero(0))
      std::copy_n(rows.row(view).data(), kSpans, spans[view].emplace().begin());
  }
  return spans;
}

}  // namespace

Chunk ObjectChunk(const TaughtObject& object) {
  StoredObject message;
  message.set_id(object.id);
  for (const std::string& id : object.view_ids) message.add_view_ids(id);
  for (const Viewpoint& viewpoint : object.viewpoints)
    *message.add_viewpoints() = ToStored(viewpoint);
  for (const Sketch& sketch : *object.appearances[kFast].sketches)
    message.add_sketches(sketch.data(), sketch.size());
  if (object.manifold) *message.mutable_pose_descriptors() = ToStored(object.manifold->features());
  for (const Appearance& appearance : object.appearances) {
    StoredObject::Appearance& entry = *message.add_appearances();
    *entry.mutable_identities() = ToStored(appearance.identities);
    *entry.mutable_kinds() = ToStored(appearance.kinds);
    *entry.mutable_span() = ToStored(appearance.span);
  }
  if (!object.reliefs.empty()) {
    *message.mutable_reliefs()->mutable_shapes() = ToStored(object.reliefs.shapes);
    *message.mutable_reliefs()->mutable_spreads_metres() = ToStored(object.reliefs.spreads_metres);
  }
  if (!object.spans.empty()) *message.mutable_spans() = ToStored(SpanRows(object.spans));
  *message.mutable_branch_weights() = ToStored(object.branch_weights);
  return ToChunk(message);
}

SharedObject Seal(TaughtObject object) {
  std::string checksum = ObjectChunk(object).checksum;
  return std::make_shared<const SealedObject>(SealedObject{std::move(object), std::move(checksum)});
}

absl::StatusOr<SharedObject> ReadObject(const Chunk& chunk) {
  ASSIGN_OR_RETURN(const auto message, FromChunk<StoredObject>(chunk));
  const int views = message.view_ids_size();
  if (views == 0 || message.viewpoints_size() != views) return Inconsistent();
  TaughtObject object{.id = message.id(),
                      .view_ids = {message.view_ids().begin(), message.view_ids().end()}};
  for (const stored::Viewpoint& entry : message.viewpoints()) {
    ASSIGN_OR_RETURN(object.viewpoints.emplace_back(), FromStored(entry));
  }
  object.branch = BranchLayout(object.viewpoints);
  ASSIGN_OR_RETURN(object.appearances, ReadAppearances(message));
  ASSIGN_OR_RETURN(object.reliefs, ReadReliefs(message));
  ASSIGN_OR_RETURN(auto spans, ReadSpans(message));
  object.SetSpans(std::move(spans));
  ASSIGN_OR_RETURN(object.branch_weights,
                   Sized(message.branch_weights(), object.branch.nodes.node_count(),
                         TreeInputSize(message.appearances_size())));
  if (message.has_pose_descriptors()) {
    ASSIGN_OR_RETURN(QuantisedMatrix poses,
                     Sized(message.pose_descriptors(), views, kPoseDescriptorSize));
    object.manifold.emplace(std::move(poses), object.viewpoints);
  }
  return std::make_shared<const SealedObject>(SealedObject{std::move(object), chunk.checksum});
}

}  // namespace whatsit
