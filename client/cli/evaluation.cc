#include "client/cli/evaluation.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/answers.h"
#include "client/cli/ask.h"
#include "client/cli/records.h"
#include "client/cli/sources/files.h"
#include "core/base/status.h"
#include "core/codec/decode.h"
#include "core/dataset/folder.h"
#include "core/image/region.h"
#include "core/report/scene_score.h"

namespace whatsit::cli {
namespace {

// The names that one model was taught.
class Vocabulary {
 public:
  explicit Vocabulary(const v1::ModelDetails& model) {
    for (const v1::Object& object : model.objects()) {
      category_of_instance_[object.instance()] = object.category();
      if (!object.category().empty()) categories_.insert(object.category());
    }
  }

  Truth TruthOf(const Input& input) const {
    Truth truth{.instance = input.instance,
                .category = input.category,
                .angle_degrees = input.viewpoint.angle_degrees};
    const auto taught = category_of_instance_.find(input.instance);
    truth.instance_taught = taught != category_of_instance_.end();
    if (truth.instance_taught && truth.category.empty()) truth.category = taught->second;
    truth.category_taught = categories_.contains(truth.category);
    return truth;
  }

 private:
  std::map<std::string, std::string> category_of_instance_;
  std::set<std::string> categories_;
};

bool IsLabelled(const Input& input) { return !input.instance.empty() || !input.category.empty(); }

void RequireLabels(std::vector<Input>& inputs) {
  for (Input& input : inputs) {
    if (IsLabelled(input)) continue;
    input.problem.Update(absl::InvalidArgumentError(
        "no label says what it shows; use folders, --pattern or a manifest's instance column"));
  }
}

// Where in `picture` the row's object is. Nothing, if the row says that the scene is empty.
absl::StatusOr<std::optional<cv::Rect>> TrueBox(const Input& row, const cv::Mat3b& picture) {
  if (!row.box && row.mask.empty()) {
    if (!IsLabelled(row) && !row.manifest.empty()) return std::nullopt;
    return absl::InvalidArgumentError(
        "nothing says where the object is; give a manifest with a box or a mask for each");
  }
  Sighting sighting{.frame = {.rgb = picture}, .region = {.box = row.box}};
  if (!row.mask.empty()) {
    ASSIGN_OR_RETURN(const std::string bytes, ReadFile(row.mask));
    ASSIGN_OR_RETURN(sighting.region.mask, DecodeMask(bytes));
  }
  return RegionBounds(sighting);
}

// Leaves each row with its true box alone, or with a problem.
void SettleBoxes(std::vector<Input>& inputs) {
  std::optional<std::string> decoded_image;
  absl::StatusOr<Sighting> picture;
  for (Input& row : inputs) {
    if (IsVideo(row.image)) {
      row.problem.Update(absl::InvalidArgumentError("a video has no boxes to be scored by"));
    }
    if (!row.problem.ok()) continue;
    if (std::exchange(decoded_image, row.image) != row.image) {
      picture = LoadSighting({.image = row.image});
    }
    const absl::StatusOr<std::optional<cv::Rect>> box =
        picture.ok() ? TrueBox(row, picture->frame.rgb) : picture.status();
    row.problem = box.status();
    row.box = box.value_or(std::nullopt);
  }
}

void ScoreScene(const Shot& shot, const v1::RecognizeResponse& response,
                const Vocabulary& vocabulary, SceneScore& score) {
  std::vector<LabelledBox> objects;
  for (const Input* row : shot.rows) {
    if (row->box) objects.push_back({*row->box, vocabulary.TruthOf(*row)});
  }
  std::vector<Answer> answers(response.objects_size());
  std::ranges::transform(response.objects(), answers.begin(), ToAnswer);
  score.AddScene(objects, answers);
}

}  // namespace

absl::StatusOr<Evaluation> Evaluate(const client::Client& client, std::vector<Input> inputs,
                                    const EvalOptions& options, Console& console, Tally& tally) {
  RETURN_IF_ERROR(CheckText({options.model}));
  ASSIGN_OR_RETURN(const v1::ModelDetails details, client.GetModel(options.model));
  (options.scene ? SettleBoxes : RequireLabels)(inputs);
  const Vocabulary vocabulary(details);
  Evaluation evaluation{.model_version = details.model().version()};
  // By its version, so that a training that ends meanwhile does not mix two models' answers.
  const Question question{
      .model = absl::StrCat(evaluation.model_version), .max_candidates = 1, .scene = options.scene};
  SceneScore scenes;
  const auto on_answer = [&](const Shot& shot, const v1::RecognizeResponse& response) {
    if (options.scene) {
      ScoreScene(shot, response, vocabulary, scenes);
      evaluation.images.resize(scenes.outcomes().size(), shot.input().image);
      ++evaluation.scene_count;
    } else {
      evaluation.outcomes.push_back(
          {vocabulary.TruthOf(shot.input()), ToAnswer(response.objects(0))});
      evaluation.images.push_back(shot.frame ? "" : shot.input().image);
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(AskAll(client, inputs, question, console, tally, on_answer));
  if (options.scene) {
    evaluation.outcomes = scenes.outcomes();
    evaluation.answer_count = scenes.answer_count();
    evaluation.scene_measures = scenes.Measures();
  }
  return evaluation;
}

}  // namespace whatsit::cli
