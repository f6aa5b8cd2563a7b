#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <string>

namespace whatsit {

// What the recogniser said of one object.
struct Answer {
  cv::Rect box;

  // The first candidate, also when it is not named. Without a category, the instance stands alone.
  std::string instance;
  std::string category;
  std::optional<float> angle_degrees;
  float confidence = 0;

  // Which parts of the first candidate were given as the answer.
  bool instance_named = false;
  bool category_named = false;
  bool angle_named = false;
};

// What the object really is. Empty text means "not given".
struct Truth {
  std::string instance;
  std::string category;
  std::optional<float> angle_degrees;

  // Whether the model has them. A view of a given instance that it lacks is a stranger.
  bool instance_taught = false;
  bool category_taught = false;
};

struct Outcome {
  Truth truth;
  Answer answer;

  bool IsStranger() const { return !truth.instance.empty() && !truth.instance_taught; }
  // False for an object of a scene that was missed.
  bool HasCandidate() const { return !answer.instance.empty(); }
  // Both judge the first candidate.
  bool InstanceIsRight() const {
    return truth.instance_taught && answer.instance == truth.instance;
  }
  bool CategoryIsRight() const {
    return truth.category_taught && answer.category == truth.category;
  }
};

}  // namespace whatsit
