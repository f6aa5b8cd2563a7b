#include "core/model/taught_object.h"

#include <utility>

#include "core/features/pixel_attributes.h"
#include "core/features/pose_descriptor.h"

namespace whatsit {
namespace {

static_assert(kPoseCropSide == kCropSide, "one crop serves for identity and for pose");

template <typename RowOf>
Matrix Stack(std::span<const ViewFeatures> views, const RowOf& row_of) {
  Matrix rows(views.size(), row_of(views.front()).size());
  for (int view = 0; view < rows.rows(); ++view) rows.row(view) = row_of(views[view]);
  return rows;
}

}  // namespace

ViewFeatures ViewFeatures::Of(const Crop& crop, Embedding embedding, bool lai) {
  if (lai) return {std::move(embedding)};
  return {std::move(embedding), MakeSketch(crop), PoseDescriptor(crop)};
}

TaughtObject TaughtObject::Make(const TrainingObject& source, std::span<const ViewFeatures> views) {
  const bool lai = views.front().pose.size() == 0;
  std::vector<std::string> view_ids;
  std::vector<Viewpoint> viewpoints;
  auto sketches = std::make_shared<std::vector<Sketch>>();
  sketches->reserve(lai ? 0 : views.size());
  for (size_t view = 0; view < views.size(); ++view) {
    view_ids.push_back(source.views[view].id);
    viewpoints.push_back(source.views[view].viewpoint);
    if (!lai) sketches->push_back(views[view].sketch);
  }
  TaughtObject object{
      .id = source.id,
      .view_ids = std::move(view_ids),
      .viewpoints = viewpoints,
      .kinds = QuantisedMatrix(Stack(views, [](const auto& view) { return view.embedding.kind; })),
      .appearance =
          Appearance::Fit(Stack(views, [](const auto& view) { return view.embedding.identity; }),
                          std::move(sketches)),
      .branch = BranchLayout(viewpoints)};
  if (!lai) {
    object.manifold.emplace(
        QuantisedMatrix(Stack(views, [](const auto& view) { return view.pose; })),
        std::move(viewpoints));
  }
  return object;
}

ViewFeatures TaughtObject::FeaturesOf(int view) const {
  if (!manifold) return {EmbeddingOf(view)};
  return {EmbeddingOf(view), (*appearance.sketches)[view], manifold->features().Row(view)};
}

SealedObject::SealedObject(TaughtObject object, std::string chunk_checksum)
    : TaughtObject(std::move(object)),
      checksum(std::move(chunk_checksum)),
      mean_kind(MeanRow(kinds.ToMatrix())) {}

}  // namespace whatsit
