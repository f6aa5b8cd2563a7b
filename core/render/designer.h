#pragma once

#include <initializer_list>
#include <utility>
#include <vector>

#include "core/base/random.h"
#include "core/render/synthetic_object.h"
#include "core/render/texture.h"

namespace whatsit {

// Makes the choices for one object, and collects its parts.
//
// Look-alikes come from two streams of random numbers: every instance of a category repeats the
// category's, and strays from it by its own. So the order of calls must depend on Choose alone. And
// since C++ leaves the order of a call's arguments open, at most one of them may make a choice.
class Designer {
 public:
  Designer(Random category, Random instance) : category_(category), instance_(instance) {}

  // A number in [low, high], near the one that the category's other instances get.
  float Vary(float low, float high);
  // A number below `count`, the same for the whole category.
  int Choose(int count) { return category_.Below(count); }

  // The category picks one of `patterns`, the kind of colours and the gloss.
  Material Paint(std::initializer_list<Pattern> patterns);
  Material Plain() { return Paint({Pattern::kPlain}); }
  // Mottled, as grown things are, with a hue in the given range.
  Material Skin(float low_hue_degrees, float high_hue_degrees);

  void Add(Shape shape, const Material& material) {
    parts_.push_back({std::move(shape), material});
  }
  std::vector<Part> TakeParts() && { return std::move(parts_); }

 private:
  cv::Vec3b Colour();

  Random category_;
  Random instance_;
  std::vector<Part> parts_;
};

Material Rubber();
Material Steel();
Material DarkGlass();

}  // namespace whatsit
