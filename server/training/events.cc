#include "server/training/events.h"

#include <google/protobuf/util/time_util.h>

namespace whatsit::server {
namespace {

// The rest of a job is saving the model.
constexpr double kFittingShare = 0.98;
// Any earlier, the time left is mostly noise.
constexpr double kMinFractionToExtrapolate = 0.03;

v1::TrainResponse::Phase ToPhase(FitProgress::Phase phase) {
  switch (phase) {
    case FitProgress::Phase::kCodebooks:
      return v1::TrainResponse::CODEBOOKS;
    case FitProgress::Phase::kProjection:
      return v1::TrainResponse::PROJECTION;
    case FitProgress::Phase::kFeatures:
      return v1::TrainResponse::FEATURES;
    case FitProgress::Phase::kTree:
      return v1::TrainResponse::TREE;
    case FitProgress::Phase::kManifolds:
      return v1::TrainResponse::MANIFOLDS;
    case FitProgress::Phase::kCalibration:
      return v1::TrainResponse::CALIBRATION;
  }
  return v1::TrainResponse::PHASE_UNSPECIFIED;
}

// False if the other object has no name.
bool WriteProblem(const Confusion& problem, const ObjectNames& names, v1::Advice& out) {
  const auto other = names.find(problem.other_object_id);
  if (other == names.end()) return false;
  out.mutable_confusion()->set_other_instance(other->second.instance);
  out.mutable_confusion()->set_share_of_views(problem.share_of_views);
  return true;
}

bool WriteProblem(const FewViews& problem, const ObjectNames& /*names*/, v1::Advice& out) {
  out.mutable_few_views()->set_view_count(problem.view_count);
  out.mutable_few_views()->set_recommended_count(problem.recommended_count);
  return true;
}

bool WriteProblem(const AngleGap& problem, const ObjectNames& /*names*/, v1::Advice& out) {
  out.mutable_angle_gap()->set_from_degrees(problem.from_degrees);
  out.mutable_angle_gap()->set_to_degrees(problem.to_degrees);
  return true;
}

}  // namespace

v1::TrainResponse QueuedEvent() {
  v1::TrainResponse event;
  event.set_phase(v1::TrainResponse::QUEUED);
  return event;
}

v1::TrainResponse FittingEvent(const FitProgress& progress, std::chrono::milliseconds elapsed) {
  v1::TrainResponse event;
  event.set_phase(ToPhase(progress.phase));
  event.set_iteration(progress.iteration);
  if (progress.objective) event.set_objective(*progress.objective);
  if (progress.validation_accuracy) event.set_validation_accuracy(*progress.validation_accuracy);
  const double done = kFittingShare * progress.fraction;
  event.set_fraction_done(done);
  if (done >= kMinFractionToExtrapolate) {
    *event.mutable_time_left() = google::protobuf::util::TimeUtil::MillisecondsToDuration(
        static_cast<int64_t>(elapsed.count() * (1 - done) / done));
  }
  return event;
}

v1::TrainResponse SavingEvent(const v1::Model& record) {
  v1::TrainResponse event;
  event.set_phase(v1::TrainResponse::SAVING);
  event.set_iteration(record.iteration_count());
  if (record.has_objective()) event.set_objective(record.objective());
  if (record.has_validation_accuracy()) event.set_validation_accuracy(record.validation_accuracy());
  event.set_fraction_done(kFittingShare);
  return event;
}

v1::TrainResponse DoneEvent(const v1::Model& record, bool unchanged) {
  v1::TrainResponse event = SavingEvent(record);
  event.set_phase(v1::TrainResponse::DONE);
  event.set_fraction_done(1);
  event.mutable_time_left()->set_seconds(0);
  event.set_model_version(record.version());
  *event.mutable_model() = record;
  event.set_unchanged(unchanged);
  return event;
}

void AddAdvice(std::span<const Advice> advice, const ObjectNames& names, v1::TrainResponse& event) {
  for (const Advice& one : advice) {
    const auto name = names.find(one.object_id);
    if (name == names.end()) continue;
    v1::Advice out;
    out.set_instance(name->second.instance);
    const auto write = [&](const auto& problem) { return WriteProblem(problem, names, out); };
    if (std::visit(write, one.problem)) *event.add_advice() = std::move(out);
  }
}

}  // namespace whatsit::server
