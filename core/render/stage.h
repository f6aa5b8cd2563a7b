#pragma once

#include <span>
#include <vector>

#include "core/base/angles.h"
#include "core/base/random.h"
#include "core/render/render.h"

// Objects on furniture, as an RGB-D camera sees them, with the truth about each.

namespace whatsit {

enum class Furniture {
  kTable,  // A wooden top above a floor.
  kShelf,  // Boards 0.36 m apart, between side panels, with a back wall. It is open towards +x.
};

// The stage's z is up, and its origin is the middle of the table top or of the lowest board.
struct Prop {
  const SyntheticObject* object = nullptr;  // Must outlive the prop.
  Pose stage_from_object;
};

// The object standing with the middle of its base at `base_metres`, turned anticlockwise as seen
// from above.
Prop Stand(const SyntheticObject& object, const cv::Point3f& base_metres, float turn_degrees);

struct Stage {
  Furniture furniture = Furniture::kTable;
  std::vector<Prop> props;
};

// Stands the first eight objects on patches of their own, at random places and turns. Four fit a
// StageShot from 0.9 m, and eight from 1.3 m. A shelf is best aimed at 0.25 m above its origin.
Stage Arrange(Furniture furniture, std::span<const SyntheticObject> objects, Random random);

struct StageShot {
  // Where the camera is, seen from the point that it aims at. Azimuth 0 is on the stage's +x.
  float azimuth_degrees = 0;
  float elevation_degrees = 40;
  float distance_metres = 0.9F;
  cv::Point3f aim_metres = {0, 0, 0.05F};
  // About the optical axis.
  float roll_degrees = 0;
  // The field of view is a Kinect's at any size: 63 degrees across the width.
  cv::Size size = {640, 480};
};

// What is true of one prop in one picture. Metric values are in the optical frame.
struct PropTruth {
  // Of its visible pixels; empty if it has none.
  cv::Rect box;
  // Its translation is the centre of the object's upright box.
  Pose camera_from_object;
  // Of the camera, as seen from that centre. Both parts are set.
  Viewpoint viewpoint;
};

struct StagePicture {
  // With exact depth, the camera and `up`.
  Frame frame;
  // 1 + the index of the prop seen at each pixel; 0 for the furniture and beyond.
  cv::Mat1i labels;
  // In the order of the stage's props.
  std::vector<PropTruth> truths;
};

StagePicture RenderStage(const Stage& stage, const StageShot& shot);

// The frame as a structured-light camera gives it: grain in the colours; depth that is noisy and
// stepped, the more the farther it is, with ragged edges and with holes at edges and in patches.
Frame WithSensorNoise(const Frame& frame, Random random);

}  // namespace whatsit
