#include "core/model/taught_object.h"

#include <utility>

#include "core/features/pixel_attributes.h"
#include "core/features/pose_descriptor.h"
#include "core/math/stack_rows.h"

namespace whatsit {
namespace {

static_assert(kPoseCropSide == kCropSide, "one crop serves for identity and for pose");

template <typename PartOf>
auto Gather(std::span<const ViewFeatures> views, const PartOf& part_of) {
  std::vector<std::decay_t<decltype(std::invoke(part_of, views.front()))>> parts;
  parts.reserve(views.size());
  for (const ViewFeatures& view : views) parts.push_back(std::invoke(part_of, view));
  return parts;
}

}  // namespace

ViewMeasures ViewMeasures::Of(const Cutout& cutout, const Crop& crop, const Viewpoint& viewpoint,
                              bool lai) {
  ViewMeasures measures{.relief = Relief::Of(cutout), .spans = MeasureView(cutout, viewpoint)};
  if (!lai) {
    measures.sketch = MakeSketch(crop);
    measures.pose = PoseDescriptor(crop);
  }
  return measures;
}

TaughtObject TaughtObject::Make(const TrainingObject& source, std::span<const ViewFeatures> views) {
  const bool lai = views.front().pose.size() == 0;
  TaughtObject object{.id = source.id,
                      .reliefs = Reliefs::Of(Gather(views, &ViewMeasures::relief))};
  for (const TrainingView& view : source.views) {
    object.view_ids.push_back(view.id);
    object.viewpoints.push_back(view.viewpoint);
  }
  object.SetSpans(Gather(views, &ViewMeasures::spans));
  object.branch = BranchLayout(object.viewpoints);
  const auto sketches = std::make_shared<const std::vector<Sketch>>(
      Gather(lai ? views.first(0) : views, &ViewMeasures::sketch));
  for (size_t tier = 0; tier < views.front().embeddings.size(); ++tier) {
    object.appearances.push_back(Appearance::Fit(
        Gather(views, [&](const ViewFeatures& view) { return view.embeddings[tier]; }), sketches));
  }
  if (!lai) {
    object.manifold.emplace(QuantisedMatrix(StackRows(views, &ViewMeasures::pose)),
                            object.viewpoints);
  }
  return object;
}

ViewFeatures TaughtObject::FeaturesOf(int view) const {
  ViewFeatures features{
      {.relief = reliefs.ReliefOf(view), .spans = spans.empty() ? std::nullopt : spans[view]}};
  for (const Appearance& appearance : appearances)
    features.embeddings.push_back(appearance.EmbeddingOf(view));
  if (manifold) {
    features.sketch = (*appearances[kFast].sketches)[view];
    features.pose = manifold->features().Row(view);
  }
  return features;
}

void TaughtObject::SetSpans(std::vector<std::optional<ViewSpans>> view_spans) {
  std::vector<ViewSpans> known;
  for (const std::optional<ViewSpans>& view : view_spans) {
    if (view) known.push_back(*view);
  }
  extent_metres = ObjectExtent(known);
  if (!known.empty()) spans = std::move(view_spans);
}

}  // namespace whatsit
