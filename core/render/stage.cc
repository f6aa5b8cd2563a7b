#include "core/render/stage.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/render/furniture.h"
#include "core/render/turntable.h"

namespace whatsit {
namespace {

Pose Then(const Pose& first, const Pose& second) {
  return {second.rotation * first.rotation, second(first.translation)};
}

Pose CameraFromStage(const StageShot& shot) {
  const cv::Matx33f rotation =
      AboutZ(shot.roll_degrees) * LookingFrom(shot.azimuth_degrees, shot.elevation_degrees);
  return {rotation, cv::Point3f(0, 0, shot.distance_metres) - rotation * shot.aim_metres};
}

Viewpoint ViewpointOf(const Pose& camera_from_object) {
  const cv::Point3f camera = camera_from_object.rotation.t() * -camera_from_object.translation;
  return {WrapDegrees(Degrees(std::atan2(camera.y, camera.x))),
          Degrees(std::atan2(camera.z, std::hypot(camera.x, camera.y)))};
}

}  // namespace

Prop Stand(const SyntheticObject& object, const cv::Point3f& base_metres, float turn_degrees) {
  return {&object,
          {AboutZ(turn_degrees), base_metres + cv::Point3f(0, 0, object.extent_metres.z / 2)}};
}

Stage Arrange(Furniture furniture, std::span<const SyntheticObject> objects, Random random) {
  constexpr float kJitterMetres = 0.02F;
  const std::vector<cv::Point3f> places = StandingPlaces(furniture);
  const int count = static_cast<int>(std::min(objects.size(), places.size()));
  const std::vector<int> order = random.Sample(count, count);
  Stage stage{furniture};
  for (int i = 0; i < count; ++i) {
    const cv::Point3f jitter{random.Uniform(-1, 1), random.Uniform(-1, 1), 0};
    stage.props.push_back(
        Stand(objects[i], places[order[i]] + jitter * kJitterMetres, random.Uniform(0, 360)));
  }
  return stage;
}

StagePicture RenderStage(const Stage& stage, const StageShot& shot) {
  const double focal = shot.size.width * (525.0 / 640);
  const Camera camera{focal, focal, (shot.size.width - 1) / 2.0, (shot.size.height - 1) / 2.0};
  const Pose camera_from_stage = CameraFromStage(shot);
  const SyntheticObject furniture = BuildFurniture(stage.furniture);
  std::vector<Placement> placements;
  placements.reserve(stage.props.size() + 1);
  for (const Prop& prop : stage.props) {
    placements.push_back({prop.object, Then(prop.stage_from_object, camera_from_stage)});
  }
  placements.push_back({&furniture, camera_from_stage});
  // On the ceiling, a little in front of the shelf.
  const cv::Point3f to_lamp = camera_from_stage.rotation * cv::Point3f(0.48F, -0.36F, 0.8F);
  const Rendering rendering = Render(placements, camera, shot.size, {150, 156, 164}, to_lamp);

  StagePicture picture{rendering.frame, rendering.labels};
  picture.frame.up = camera_from_stage.rotation * cv::Vec3f(0, 0, 1);
  picture.labels.setTo(0, picture.labels == static_cast<int>(placements.size()));
  for (int i = 0; i < std::ssize(stage.props); ++i) {
    const Pose& pose = placements[i].camera_from_object;
    picture.truths.push_back({cv::boundingRect(picture.labels == i + 1), pose, ViewpointOf(pose)});
  }
  return picture;
}

}  // namespace whatsit
