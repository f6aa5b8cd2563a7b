#include "server/rpc/recognizer.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "core/image/region.h"
#include "core/survey/survey.h"
#include "proto/transport.h"
#include "server/convert/failure_text.h"
#include "server/convert/sighting.h"
#include "server/rpc/answer.h"

namespace whatsit::server {
namespace {

constexpr int kMaxObjects = 256;
constexpr int kMaxCandidates = 1000;

// A request's settings, checked.
struct Question {
  SurveyOptions survey;
  AnswerParts parts;
};

absl::Status CheckRegions(const v1::RecognizeRequest& request) {
  if (request.scene() && !request.regions().empty()) {
    return absl::InvalidArgumentError(
        "in a scene the server finds the objects itself; send regions or set scene, not both");
  }
  if (request.regions_size() <= kMaxObjects) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat("there are %d regions; send at most %d a call",
                                                    request.regions_size(), kMaxObjects));
}

absl::StatusOr<Question> ToQuestion(const v1::RecognizeRequest& request, const Patience& patience) {
  RETURN_IF_ERROR(CheckRegions(request));
  RecognizeOptions options;
  if (request.has_min_confidence()) options.min_confidence = request.min_confidence();
  if (request.has_max_candidates()) options.max_candidates = request.max_candidates();
  if (std::isnan(options.min_confidence) || options.min_confidence < 0 ||
      options.min_confidence > 1) {
    return absl::InvalidArgumentError("the minimum confidence must be from 0 to 1");
  }
  if (options.max_candidates < 0 || options.max_candidates > kMaxCandidates) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the number of candidates must be from 0 to %d", kMaxCandidates));
  }
  const AnswerParts parts{.max_candidates = options.max_candidates,
                          .best_view = request.include_best_view(),
                          .path = request.include_path()};
  options.max_candidates = std::max(options.max_candidates, 1);  // The answer is the first.
  return Question{.survey = {.recognize = options,
                             .with_masks = request.include_mask(),
                             .max_objects = kMaxObjects,
                             .cancelled = [&patience] { return !patience.Check().ok(); }},
                  .parts = parts};
}

// The regions of a request: those that could be decoded, and what became of each.
struct Regions {
  std::vector<Region> decoded;
  std::vector<absl::Status> outcomes;
};

absl::StatusOr<Regions> DecodeRegions(const v1::RecognizeRequest& request, const Sighting& whole,
                                      const Patience& patience) {
  if (request.regions().empty()) return Regions{{whole.region}, {absl::OkStatus()}};
  Regions regions;
  for (const v1::Region& region : request.regions()) {
    if (region.has_mask()) RETURN_IF_ERROR(patience.Check());
    const absl::StatusOr<Sighting> sighting = SelectRegion(whole, region);
    regions.outcomes.push_back(sighting.status());
    if (sighting.ok()) regions.decoded.push_back(sighting->region);
  }
  return regions;
}

// Regions may overlap, so their masks can come to many times the frame.
absl::Status CheckMasksFit(const Frame& frame, const std::vector<Region>& regions) {
  int64_t bytes = 0;
  for (const Region& region : regions) {
    bytes += RegionBounds({frame, region}).value_or(cv::Rect()).area();
    if (bytes <= v1::kMaxMessageBytes) continue;
    return absl::InvalidArgumentError(absl::StrFormat(
        "the regions' masks would pass the reply's limit of %d MiB; send fewer or smaller regions, "
        "or leave include_mask out",
        v1::kMaxMessageBytes >> 20));
  }
  return absl::OkStatus();
}

// One tiny box from a detector does not cost the answers for the others.
absl::Status AnswerRegions(const Frame& frame, Regions regions, const Question& question,
                           const Snapshot& snapshot, v1::RecognizeResponse& response) {
  if (question.survey.with_masks) RETURN_IF_ERROR(CheckMasksFit(frame, regions.decoded));
  ASSIGN_OR_RETURN(const auto objects,
                   SurveyRegions(*snapshot.model, frame, regions.decoded, question.survey));
  auto next = objects.begin();
  for (absl::Status& outcome : regions.outcomes) {
    v1::RecognizedObject& answer = *response.add_objects();
    if (outcome.ok()) {
      const absl::StatusOr<SurveyedObject>& object = *next++;
      outcome = object.status();
      if (object.ok()) WriteAnswer(*object, *snapshot.names, question.parts, answer);
    }
    if (outcome.ok()) continue;
    if (!absl::IsInvalidArgument(outcome)) return outcome;
    answer.set_failure(FailureText(outcome));
  }
  if (std::ranges::any_of(regions.outcomes, &absl::Status::ok)) return absl::OkStatus();
  const absl::Status& first = regions.outcomes.front();
  return regions.outcomes.size() == 1 ? first : WithContext(first, "regions[0]");
}

absl::Status AnswerScene(const Frame& frame, const Question& question, const Snapshot& snapshot,
                         v1::RecognizeResponse& response) {
  ASSIGN_OR_RETURN(const SceneSurvey scene, SurveyScene(*snapshot.model, frame, question.survey));
  WriteScene(scene, *snapshot.names, question.parts, response);
  return absl::OkStatus();
}

class StageTimer {
 public:
  explicit StageTimer(Metrics* metrics) : metrics_(metrics) {}

  // Ends one stage, and begins the next.
  void End(Metrics::Stage stage) {
    const auto now = std::chrono::steady_clock::now();
    metrics_->CountStage(stage, now - std::exchange(start_, now));
  }

 private:
  Metrics* metrics_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

absl::Status Recognize(const Backend& backend, const v1::RecognizeRequest& request,
                       const Patience& patience, v1::RecognizeResponse& response) {
  ASSIGN_OR_RETURN(const Allowance::Share held,
                   backend.admission->recognition_bytes.Take(request.ByteSizeLong()));
  return RecognizeIf([](const Frame&, const Snapshot&) { return true; }, backend, request, patience,
                     response);
}

absl::Status RecognizeIf(absl::FunctionRef<bool(const Frame&, const Snapshot&)> wanted,
                         const Backend& backend, const v1::RecognizeRequest& request,
                         const Patience& patience, v1::RecognizeResponse& response) {
  // Before taking a slot, because an older version may have to be loaded.
  ASSIGN_OR_RETURN(const Snapshot snapshot, backend.registry->Get(request.model()));
  ASSIGN_OR_RETURN(const Question question, ToQuestion(request, patience));
  const v1::Frame& frame = request.frame();
  PixelTally pixels(frame);
  for (const v1::Region& region : request.regions()) pixels.Add(region);

  StageTimer timer(backend.metrics);
  ASSIGN_OR_RETURN(const Gate::Pass pass,
                   backend.admission->recognitions.Enter(pixels.total(), patience));
  timer.End(Metrics::Stage::kQueue);
  ASSIGN_OR_RETURN(const Sighting whole, DecodeFrame(frame));
  if (!wanted(whole.frame, snapshot)) return absl::OkStatus();
  ASSIGN_OR_RETURN(Regions regions, DecodeRegions(request, whole, patience));
  timer.End(Metrics::Stage::kDecode);
  const absl::Status answered =
      request.scene()
          ? AnswerScene(whole.frame, question, snapshot, response)
          : AnswerRegions(whole.frame, std::move(regions), question, snapshot, response);
  // A survey calls it cancelled also when the deadline has passed.
  if (absl::IsCancelled(answered)) RETURN_IF_ERROR(patience.Check());
  RETURN_IF_ERROR(answered);
  timer.End(Metrics::Stage::kRecognize);

  backend.metrics->CountAnswers(response);
  response.set_model_version(snapshot.version);
  if (!frame.frame_id().empty()) response.set_frame_id(frame.frame_id());
  if (frame.has_stamp()) *response.mutable_stamp() = frame.stamp();
  return absl::OkStatus();
}

}  // namespace whatsit::server
