#include "core/report/scene_score.h"

#include <algorithm>
#include <functional>

namespace whatsit {
namespace {

constexpr double kMinOverlap = 0.5;

struct Pair {
  double overlap = 0;
  size_t object = 0;
  size_t answer = 0;
};

std::vector<Pair> ClosestFirst(absl::Span<const LabelledBox> objects,
                               absl::Span<const Answer> answers) {
  std::vector<Pair> pairs;
  for (size_t object = 0; object < objects.size(); ++object) {
    for (size_t answer = 0; answer < answers.size(); ++answer) {
      const cv::Rect& a = objects[object].box;
      const cv::Rect& b = answers[answer].box;
      const double shared = (a & b).area();
      const double overlap = shared / std::max(a.area() + b.area() - shared, 1.0);
      if (overlap >= kMinOverlap) pairs.push_back({overlap, object, answer});
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), &Pair::overlap);
  return pairs;
}

}  // namespace

void SceneScore::AddScene(absl::Span<const LabelledBox> objects, absl::Span<const Answer> answers) {
  const size_t first = outcomes_.size();
  for (const LabelledBox& object : objects)
    outcomes_.push_back({object.truth, {.box = object.box}});
  answer_count_ += std::ssize(answers);
  name_count_ += std::ranges::count_if(answers, &Answer::instance_named);

  std::vector<bool> object_is_taken(objects.size());
  std::vector<bool> answer_is_taken(answers.size());
  for (const Pair& pair : ClosestFirst(objects, answers)) {
    if (object_is_taken[pair.object] || answer_is_taken[pair.answer]) continue;
    object_is_taken[pair.object] = answer_is_taken[pair.answer] = true;
    ++match_count_;
    Outcome& outcome = outcomes_[first + pair.object];
    outcome.answer = answers[pair.answer];
    if (!outcome.answer.instance_named) continue;
    if (outcome.truth.instance.empty()) --name_count_;
    if (outcome.InstanceIsRight()) ++right_name_count_;
  }
}

std::vector<Measure> SceneScore::Measures() const {
  std::vector<Measure> measures;
  const auto add = [&](const char* key, const char* label, double part, int whole) {
    if (whole > 0) measures.push_back({key, label, Measure::Unit::kFraction, part / whole, whole});
  };
  const int object_count = static_cast<int>(outcomes_.size());
  add("box_recall", "Objects found (box recall)", match_count_, object_count);
  add("box_precision", "Box precision", match_count_, answer_count_);
  add("box_f1", "Box F1", 2 * match_count_, object_count + answer_count_);
  add("name_precision", "Names that are right", right_name_count_, name_count_);
  return measures;
}

}  // namespace whatsit
