#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/model/fit.h"

// Rendered objects for the tests of tree models. Object n is instance n % 2 of category n / 2.

namespace whatsit {

inline constexpr int kStudioObjects = 8;
inline constexpr int kStudioViews = 12;

Sighting Photograph(int object, float angle_degrees, const cv::Vec3b& backdrop = {24, 24, 24});
Sighting WithoutMask(Sighting sighting);

// Its id is its number, and each view's id its angle.
TrainingObject Turned(int object, int view_count = kStudioViews);
TrainingSet TurnedSet(int object_count);

// TurnedSet(kStudioObjects) with default options, trained once.
const FittedModel& Studio();

std::vector<std::string> Checksums(const Model& model);

}  // namespace whatsit
