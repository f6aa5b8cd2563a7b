#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "core/render/patch.h"

namespace whatsit {

struct Material {
  cv::Mat3b texture;  // RGB; one pixel for a plain colour.
  float gloss = 0;    // From 0, matt, to 1.
};

struct Part {
  Shape shape;
  Material material;
};

// A made-up household thing, in metres. Its z is up, its x points at the camera at angle 0, and the
// origin is the centre of its upright box.
struct SyntheticObject {
  std::string category;  // "mug", "car", ... and, once each kind is used, "mug2", "car2", ...
  std::string instance;  // "mug-1", "mug-2", ...
  std::vector<Part> parts;
  cv::Point3f extent_metres;  // The sides of the upright box.
  float radius_metres = 0;    // Of the smallest sphere about the origin that holds it.
};

// The same arguments give the same object. The indices are any numbers from 0. The instances of a
// category share a build and a style, and differ in proportions, colours and print.
SyntheticObject MakeSyntheticObject(uint64_t seed, int category_index, int instance_index);

}  // namespace whatsit
