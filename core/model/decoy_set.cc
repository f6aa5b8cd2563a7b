#include "core/model/decoy_set.h"

#include "core/base/random.h"
#include "core/render/turntable.h"

namespace whatsit {
namespace {

// Arbitrary, but unlike any that a test or a demonstration would choose.
constexpr uint64_t kSeed = 0x6465636f7973;
constexpr int kCategories = 20;
constexpr int kInstances = 8;
constexpr int kViews = 3;
constexpr float kStepDegrees = 15;
constexpr int kPictureSide = 96;

TrainingObject Decoy(int category, int instance, Random& random) {
  TrainingObject object{.category = std::to_string(category)};
  TurntableShot shot{.angle_degrees = random.Uniform(0, 360),
                     .elevation_degrees = random.Uniform(5, 45),
                     .size = {kPictureSide, kPictureSide}};
  for (int view = 0; view < kViews; ++view, shot.angle_degrees += kStepDegrees) {
    object.views.push_back({.load = [=] {
      return RenderOnTurntable(MakeSyntheticObject(kSeed, category, instance), shot);
    }});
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
  return set;
}

}  // namespace whatsit
