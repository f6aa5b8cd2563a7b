#include "core/render/synthetic_object.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/render/containers.h"
#include "core/render/designer.h"
#include "core/render/oddments.h"
#include "core/render/toys.h"

namespace whatsit {
namespace {

struct Kind {
  const char* name;
  void (*build)(Designer&);
  float typical_metres;  // What one unit of the design measures.
};

// Neighbours differ, so that the first few categories already make a varied set.
constexpr std::array kKinds = {
    Kind{"mug", BuildMug, 0.045F},        Kind{"car", BuildCar, 0.06F},
    Kind{"box", BuildBox, 0.1F},          Kind{"duck", BuildDuck, 0.045F},
    Kind{"bottle", BuildBottle, 0.035F},  Kind{"animal", BuildAnimal, 0.05F},
    Kind{"teapot", BuildTeapot, 0.07F},   Kind{"can", BuildCan, 0.035F},
    Kind{"fruit", BuildFruit, 0.04F},     Kind{"truck", BuildTruck, 0.08F},
    Kind{"jar", BuildJar, 0.04F},         Kind{"robot", BuildRobot, 0.05F},
    Kind{"packet", BuildPacket, 0.06F},   Kind{"plane", BuildPlane, 0.09F},
    Kind{"bowl", BuildBowl, 0.08F},       Kind{"tool", BuildTool, 0.1F},
    Kind{"sprayer", BuildSprayer, 0.05F}, Kind{"plant", BuildPlant, 0.05F},
    Kind{"gourd", BuildGourd, 0.08F},     Kind{"blocks", BuildBlocks, 0.05F},
};

template <typename Visit>
void ForEachPosition(std::vector<Part>& parts, Visit visit) {
  for (Part& part : parts) {
    for (Patch& patch : part.shape) {
      for (Vertex& vertex : patch.vertices) visit(vertex.position);
    }
  }
}

// Moves the design to the centre of its box, scales it to metres and measures it.
void CentreAndScale(float metres_per_unit, SyntheticObject& object) {
  constexpr float kFar = std::numeric_limits<float>::max();
  cv::Point3f low(kFar, kFar, kFar);
  cv::Point3f high = -low;
  ForEachPosition(object.parts, [&](const cv::Point3f& p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  });
  float squared_radius = 0;
  ForEachPosition(object.parts, [&](cv::Point3f& p) {
    p = (p - (low + high) / 2) * metres_per_unit;
    squared_radius = std::max(squared_radius, p.dot(p));
  });
  object.extent_metres = (high - low) * metres_per_unit;
  object.radius_metres = std::sqrt(squared_radius);
}

}  // namespace

SyntheticObject MakeSyntheticObject(uint64_t seed, int category_index, int instance_index) {
  const Kind& kind = kKinds[category_index % kKinds.size()];
  const size_t round = category_index / kKinds.size();
  const Random category = Random(seed).Fork(category_index);
  Designer designer(category, category.Fork(instance_index));
  const float metres_per_unit = kind.typical_metres * designer.Vary(0.75F, 1.3F);
  kind.build(designer);

  SyntheticObject object;
  object.category = round == 0 ? kind.name : absl::StrCat(kind.name, round + 1);
  object.instance = absl::StrCat(object.category, "-", int64_t{instance_index} + 1);
  object.parts = std::move(designer).TakeParts();
  CentreAndScale(metres_per_unit, object);
  return object;
}

}  // namespace whatsit
