#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/cli/json_line.h"
#include "client/cli/usage_error.h"
#include "client/cli/wording.h"
#include "client/cpp/client.h"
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
  return absl::StrFormat("Trained model %d (%s) on %s of %s in %.1f s.%s\n", model.version(), state,
                         Count(model.view_count(), "view"), Count(model.object_count(), "object"),
                         seconds,
                         model.has_validation_accuracy()
                             ? " Validation accuracy: " + Percent(model.validation_accuracy()) + "."
                             : "");
}

}  // namespace

absl::Status RunTrain(const Context& context, const TrainOptions& options) {
  ASSIGN_OR_RETURN(const v1::TrainRequest request, MakeRequest(options));
  const auto on_progress = [&](const v1::TrainResponse& event) {
    if (context.json) {
      context.console.Print(JsonLine().Merge(event).Text());
    } else if (event.phase() != v1::TrainResponse::DONE) {
      ShowProgress(event, context.console);
    }
  };
  ASSIGN_OR_RETURN(const v1::TrainResponse last,
                   client::Client(context.server).Train(request, on_progress));
  if (!context.json) context.console.Print(Summary(last));
  return absl::OkStatus();
}

}  // namespace whatsit::cli
