#include "tests/bench/cluttered_frames.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/base/status.h"
#include "tests/bench/frame_sets.h"
#include "tests/support/collage.h"

namespace whatsit::bench {
namespace {

absl::StatusOr<Sighting> AnyView(const TrainingObject& object, Random& random) {
  return object.views[random.Below(object.views.size())].load();
}

absl::StatusOr<Sticker> AnySticker(const TrainingObject& object, const Pasting& pasting,
                                   Random& random) {
  ASSIGN_OR_RETURN(Sighting view, AnyView(object, random));
  if (view.region.mask.empty()) view.region.mask = ObjectOnBlack(view.frame.rgb);
  const float log_side = random.Uniform(std::log(pasting.min_side), std::log(pasting.max_side));
  return Sticker(view, cvRound(std::exp(log_side)));
}

cv::Rect Anywhere(cv::Size size, cv::Size within, Random& random) {
  return {
      {random.Below(within.width - size.width + 1), random.Below(within.height - size.height + 1)},
      size};
}

std::optional<cv::Rect> FreePlace(cv::Size size, const LabelledFrame& scene, Random& random) {
  for (int attempt = 0; attempt < 50; ++attempt) {
    const cv::Rect box = Anywhere(size, scene.frame.rgb.size(), random);
    const auto clashes = [&](const ObjectLabel& label) { return !(label.box & box).empty(); };
    if (std::ranges::none_of(scene.labels, clashes)) return box;
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<LabelledFrame> PasteOnClutter(const cv::Mat3b& background,
                                             std::span<const TrainingObject> objects,
                                             const Pasting& pasting, Random random) {
  LabelledFrame scene{{background.clone()}};
  for (const int object : random.Sample(pasting.count, objects.size())) {
    ASSIGN_OR_RETURN(const Sticker sticker, AnySticker(objects[object], pasting, random));
    const std::optional<cv::Rect> box = FreePlace(sticker.rgb.size(), scene, random);
    if (!box) continue;
    scene.labels.push_back({objects[object].id, sticker.StickOn(scene.frame.rgb, box->tl())});
    const cv::Size patch = cv::Size2f(box->size()) * std::sqrt(pasting.hidden_share);
    if (patch.empty()) continue;
    const cv::Rect hidden = Anywhere(patch, box->size(), random) + box->tl();
    background(Anywhere(patch, background.size(), random)).copyTo(scene.frame.rgb(hidden));
  }
  scene.frame = WithSensorNoise(scene.frame, random);
  return scene;
}

absl::StatusOr<cv::Mat3b> Heap(const cv::Mat3b& background, std::span<const TrainingObject> objects,
                               Random random) {
  cv::Mat3b heap = background.clone();
  for (int i = 0; i < 20; ++i) {
    ASSIGN_OR_RETURN(const Sticker sticker,
                     AnySticker(objects[random.Below(objects.size())], {}, random));
    sticker.StickOn(heap, Anywhere(sticker.rgb.size(), heap.size(), random).tl());
  }
  return heap;
}

absl::StatusOr<cv::Mat3b> Tile(std::span<const TrainingObject> objects, Random random) {
  constexpr int kSide = 160;
  cv::Mat3b tiles(3 * kSide, 4 * kSide);
  for (int i = 0; i < 12; ++i) {
    ASSIGN_OR_RETURN(const Sighting view, AnyView(objects[random.Below(objects.size())], random));
    Resize(view.frame.rgb, {kSide, kSide})
        .copyTo(tiles(cv::Rect(i % 4 * kSide, i / 4 * kSide, kSide, kSide)));
  }
  return tiles;
}

}  // namespace whatsit::bench
