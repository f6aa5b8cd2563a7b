#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/advice.h"
#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/json_line.h"
#include "client/cli/records.h"
#include "client/cli/usage_error.h"
#include "client/cli/wording.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

absl::StatusOr<v1::TrainRequest> MakeRequest(const TrainOptions& options) {
  auto method = v1::TrainingSettings::TREE;
  v1::TrainingSettings::Method_Parse(absl::AsciiStrToUpper(options.method), &method);
  if (method == v1::TrainingSettings::EIGENSPACE &&
      (options.lambda || options.iterations || options.greedy)) {
    return UsageError("--method eigenspace has no tree, so no --lambda, --iterations or --greedy");
  }
  v1::TrainRequest request;
  request.set_full(options.full);
  request.set_no_activate(options.no_activate);
  v1::TrainingSettings& settings = *request.mutable_settings();
  settings.set_method(method);
  settings.set_seed(options.seed);
  settings.set_greedy(options.greedy);
  if (options.lambda) settings.set_lambda(*options.lambda);
  if (options.iterations) settings.set_iterations(*options.iterations);
  return request;
}

void ShowProgress(const v1::TrainResponse& event, Console& console) {
  std::vector<std::string> details;
  if (event.has_time_left()) {
    details.push_back(absl::StrFormat("%d s left", event.time_left().seconds() + 1));
  }
  if (event.phase() == v1::TrainResponse::TREE && event.has_objective()) {
    details.push_back(
        absl::StrFormat("step %d, objective %.4g", event.iteration(), event.objective()));
  }
  if (event.has_validation_accuracy()) {
    details.push_back("validation " + Percent(event.validation_accuracy()));
  }
  console.ShowProgress(absl::AsciiStrToLower(v1::TrainResponse::Phase_Name(event.phase())),
                       event.fraction_done(), absl::StrJoin(details, ", "));
}

std::string Summary(const v1::TrainResponse& last) {
  const v1::Model& model = last.model();
  const char* state = model.active() ? "active" : "not active";
  if (last.unchanged()) {
    return absl::StrFormat("Nothing is new: model %d (%s) knows every view.\n", model.version(),
                           state);
  }
  const double seconds =
      model.training_duration().seconds() + model.training_duration().nanos() * 1e-9;
  return absl::StrFormat("%s model %d (%s) on %s of %s in %.1f s.%s\n",
                         last.refit() ? "Refitted" : "Trained", model.version(), state,
                         Count(model.view_count(), "view"), Count(model.object_count(), "object"),
                         seconds,
                         model.has_validation_accuracy()
                             ? " Validation accuracy: " + Percent(model.validation_accuracy()) + "."
                             : "");
}

std::string Notes(const v1::TrainResponse& last) {
  std::string notes;
  if (last.has_pinned_version() && !last.model().active()) {
    notes = absl::StrFormat(
        "Model %d is pinned. To follow new versions again: whatsit models activate latest\n",
        last.pinned_version());
  }
  if (last.model().outgrown())
    notes += "A refit follows in the background; `whatsit train --follow` watches it.\n";
  return notes;
}

void Show(const Context& context, const v1::TrainResponse& event) {
  if (context.json) {
    context.console.Print(JsonLine().Merge(event).Text());
  } else if (event.phase() == v1::TrainResponse::DONE) {
    context.console.Print(Summary(event) + Notes(event) + AdviceText(event));
  } else {
    ShowProgress(event, context.console);
  }
}

absl::Status Follow(const Context& context) {
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  ASSIGN_OR_RETURN(const auto last, client.FollowTraining(std::bind_front(Show, context)));
  if (!last && !context.json) context.console.Print("No training is running.\n");
  return absl::OkStatus();
}

absl::Status Cancel(const Context& context) {
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  ASSIGN_OR_RETURN(const bool cancelled, client.CancelTraining());
  v1::CancelTrainingResponse response;
  response.set_cancelled(cancelled);
  PrintResult(context, JsonLine().Merge(response),
              cancelled ? "Cancelled the training. The models are as they were."
                        : "No training is running.");
  return absl::OkStatus();
}

}  // namespace

absl::Status RunTrain(const Context& context, const TrainOptions& options) {
  if (options.follow) return Follow(context);
  if (options.cancel) return Cancel(context);
  ASSIGN_OR_RETURN(const v1::TrainRequest request, MakeRequest(options));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  return client.Train(request, std::bind_front(Show, context)).status();
}

}  // namespace whatsit::cli
