#include "tests/core/model/studio.h"

#include "core/render/turntable.h"

namespace whatsit {

Sighting Photograph(int object, float angle_degrees, const cv::Vec3b& backdrop) {
  return RenderOnTurntable(MakeSyntheticObject(1, object / 2, object % 2),
                           {.angle_degrees = angle_degrees, .backdrop = backdrop});
}

Sighting WithoutMask(Sighting sighting) {
  sighting.region = {};
  return sighting;
}

TrainingObject Turned(int object, int view_count) {
  TrainingObject ring{.id = std::to_string(object),
                      .category = "kind " + std::to_string(object / 2)};
  for (int angle = 0; angle < 360; angle += 360 / view_count) {
    ring.views.push_back(
        {std::to_string(angle), {angle, 20}, [=] { return Photograph(object, angle); }});
  }
  return ring;
}

TrainingSet TurnedSet(int object_count) {
  TrainingSet set;
  for (int object = 0; object < object_count; ++object) set.push_back(Turned(object));
  return set;
}

const FittedModel& Studio() {
  static const FittedModel fitted = FitModel(TurnedSet(kStudioObjects), {}).value();
  return fitted;
}

std::vector<std::string> Checksums(const Model& model) {
  std::vector<std::string> checksums;
  for (const Chunk& chunk : model.ToChunks()) checksums.push_back(chunk.checksum);
  return checksums;
}

}  // namespace whatsit
