#pragma once

#include <string>
#include <variant>

namespace whatsit {

// Many of the object's views look more like another object than like its own other views.
struct Confusion {
  std::string other_object_id;
  float share_of_views = 0;
};

inline constexpr int kRecommendedViews = 8;

// Too few to know the object from all sides.
struct FewViews {
  int view_count = 0;
  int recommended_count = 0;
};

// The widest stretch with no taught angle, anticlockwise from `from_degrees` to `to_degrees`.
struct AngleGap {
  float from_degrees = 0;
  float to_degrees = 0;
};

// Something that the operator could fix with more, or better, pictures.
struct Advice {
  std::string object_id;
  std::variant<Confusion, FewViews, AngleGap> problem;
};

}  // namespace whatsit
