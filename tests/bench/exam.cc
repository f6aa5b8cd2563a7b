#include "tests/bench/exam.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/sources/source.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/codec/decode.h"
#include "core/codec/encode.h"
#include "core/render/turntable.h"
#include "core/report/measures.h"

namespace whatsit::bench {
namespace {

void AddRing(const std::shared_ptr<const SyntheticObject>& thing, int count, float first_degrees,
             float elevation_degrees, TrainingObject& object) {
  for (int i = 0; i < count; ++i) {
    const TurntableShot shot{first_degrees + 360.F * i / count, elevation_degrees};
    object.views.push_back({absl::StrCat(object.views.size()),
                            {shot.angle_degrees, elevation_degrees},
                            [thing, shot] { return RenderOnTurntable(*thing, shot); }});
  }
}

struct EncodedView {
  absl::StatusOr<Sighting> Decode() const {
    ASSIGN_OR_RETURN(const Picture decoded, DecodePicture(picture));
    Sighting sighting{.frame = {.rgb = decoded.rgb}, .region = {.box = box}};
    if (!mask.empty()) {
      ASSIGN_OR_RETURN(sighting.region.mask, DecodeMask(mask));
    }
    return sighting;
  }

  std::string picture;
  std::string mask;
  std::optional<cv::Rect> box;
};

absl::Status Encode(TrainingView& view) {
  ASSIGN_OR_RETURN(const Sighting sighting, view.load());
  const auto encoded = std::make_shared<EncodedView>(EncodedView{.box = sighting.region.box});
  ASSIGN_OR_RETURN(encoded->picture, EncodePng(sighting.frame.rgb));
  if (!sighting.region.mask.empty()) {
    ASSIGN_OR_RETURN(encoded->mask, EncodePng(sighting.region.mask));
  }
  view.load = [encoded] { return encoded->Decode(); };
  return absl::OkStatus();
}

}  // namespace

TrainingSet ToTrainingSet(const std::vector<Entry>& views) {
  TrainingSet set;
  std::map<std::string, size_t> places;
  for (const Entry& view : views) {
    const auto [place, is_new] = places.emplace(view.instance, set.size());
    if (is_new) set.push_back({view.instance, view.category});
    set[place->second].views.push_back(
        {view.image, view.viewpoint, [view] { return cli::LoadSighting(view); }});
  }
  return set;
}

Exam ToExam(std::string name, const Split& split) {
  Exam exam{std::move(name), ToTrainingSet(split.taught)};
  const TrainingSet asked = ToTrainingSet(split.asked);
  for (const TrainingObject& object : exam.taught) {
    const auto found = std::ranges::find(asked, object.id, &TrainingObject::id);
    exam.asked.push_back(found == asked.end() ? TrainingObject{object.id, object.category}
                                              : *found);
  }
  return exam;
}

Exam RenderedExam(int object_count, int category_count) {
  constexpr uint64_t kSeed = 2011;
  Exam exam{.name = "rendered"};
  for (int i = 0; i < object_count; ++i) {
    const auto thing = std::make_shared<const SyntheticObject>(
        MakeSyntheticObject(kSeed, i % category_count, i / category_count));
    TrainingObject& taught = exam.taught.emplace_back(thing->instance, thing->category);
    AddRing(thing, 24, 2.5F, 45, exam.asked.emplace_back(taught));
    AddRing(thing, 48, 0, 30, taught);
    AddRing(thing, 48, 0, 60, taught);
  }
  return exam;
}

absl::StatusOr<TrainingSet> HoldInMemory(TrainingSet set) {
  for (TrainingObject& object : set) {
    RETURN_IF_ERROR(
        TryParallelFor(object.views.size(), [&](int view) { return Encode(object.views[view]); }));
  }
  return set;
}

absl::StatusOr<std::vector<Outcome>> Examine(const Model& model, const Exam& exam) {
  std::map<std::string, std::string> categories;
  std::vector<const TrainingView*> views;
  std::vector<Outcome> outcomes;
  for (const TrainingObject& object : exam.asked) {
    categories[object.id] = object.category;
    for (const TrainingView& view : object.views) {
      views.push_back(&view);
      outcomes.push_back({{object.id, object.category, view.viewpoint.angle_degrees, true, true}});
    }
  }
  RETURN_IF_ERROR(TryParallelFor(views.size(), [&](int i) -> absl::Status {
    ASSIGN_OR_RETURN(const Sighting sighting, views[i]->load());
    ASSIGN_OR_RETURN(const Recognition result, model.Recognize(sighting, {.max_candidates = 1}));
    const Candidate& first = result.candidates.front();
    outcomes[i].answer = {.instance = first.object_id,
                          .category = categories.at(first.object_id),
                          .instance_named = result.instance_known};
    if (first.pose) outcomes[i].answer.angle_degrees = first.pose->angle_degrees;
    return absl::OkStatus();
  }));
  return outcomes;
}

Scores ScoresOf(const std::vector<Outcome>& outcomes) {
  Scores scores;
  for (const Measure& measure : MeasureOutcomes(outcomes)) scores[measure.key] = measure.value;
  return scores;
}

}  // namespace whatsit::bench
