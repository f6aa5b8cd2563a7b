#include "core/model/decoy_set.h"

#include "core/base/random.h"
#include "core/render/disturb.h"
#include "core/render/turntable.h"

namespace whatsit {
namespace {

// Arbitrary, but unlike any that a test or a demonstration would choose.
constexpr uint64_t kSeed = 0x6465636f7973;
constexpr int kCategories = 20;
constexpr int kInstances = 8;
constexpr int kViews = 3;
// Densely and sparsely taught objects must both have their like.
constexpr float kMinStepDegrees = 10;
constexpr float kMaxStepDegrees = 30;
constexpr int kPictureSide = 96;
// Without these, any box of clutter would be most like whatever was taught from one.
constexpr int kClutterPlaces = 24;

TrainingObject Decoy(int category, int instance, Random& random) {
  TrainingObject object{.category = std::to_string(category)};
  TurntableShot shot{.angle_degrees = random.Uniform(0, 360),
                     .elevation_degrees = random.Uniform(5, 45),
                     .size = {kPictureSide, kPictureSide}};
  const float step_degrees = random.Uniform(kMinStepDegrees, kMaxStepDegrees);
  for (int view = 0; view < kViews; ++view, shot.angle_degrees += step_degrees) {
    object.views.push_back({.load = [=] {
      Sighting sighting = RenderOnTurntable(MakeSyntheticObject(kSeed, category, instance), shot);
      sighting.frame.depth_metres.release();
      return sighting;
    }});
  }
  return object;
}

// Overlapping boxes in one cluttered picture.
TrainingObject Place(Random& random) {
  const Frame frame{PaintClutter({kPictureSide, kPictureSide}, random)};
  const cv::Size size{cvRound(kPictureSide * random.Uniform(0.45F, 0.8F)),
                      cvRound(kPictureSide * random.Uniform(0.45F, 0.8F))};
  TrainingObject object;
  for (int view = 0; view < kViews; ++view) {
    const cv::Point corner{random.Below(kPictureSide / 6), random.Below(kPictureSide / 6)};
    object.views.push_back({.load = [=] { return Sighting{frame, {cv::Rect(corner, size)}}; }});
  }
  return object;
}

}  // namespace

TrainingSet DecoySet() {
  Random random(kSeed);
  TrainingSet set;
  for (int category = 0; category < kCategories; ++category) {
    for (int instance = 0; instance < kInstances; ++instance)
      set.push_back(Decoy(category, instance, random));
  }
  for (int place = 0; place < kClutterPlaces; ++place) set.push_back(Place(random));
  return set;
}

}  // namespace whatsit
