#include "absl/strings/str_format.h"
#include "client/cli/ask.h"
#include "client/cli/connect.h"
#include "client/cli/inputs.h"
#include "client/cli/presenter.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

// The input's place, and the frame's within it, padded so that drawings sort in order.
std::string NumberOf(const Shot& shot, std::span<const Input> inputs) {
  const int digits = static_cast<int>(std::to_string(inputs.size()).size());
  const std::string place = absl::StrFormat("%0*d", digits, &shot.input() - inputs.data() + 1);
  return shot.frame_index ? absl::StrFormat("%s-%06d", place, *shot.frame_index) : place;
}

}  // namespace

absl::Status RunRecognize(const Context& context, const RecognizeOptions& options) {
  ASSIGN_OR_RETURN(const std::vector<Input> inputs, GatherInputs(options.inputs, context.console));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  RETURN_IF_ERROR(CheckModel(client, options.question));
  Presenter presenter(context, options, client);
  Tally tally(context.console, context.json);
  const auto show = [&](const Shot& shot, const v1::RecognizeResponse& response) {
    return presenter.Show(shot, response, NumberOf(shot, inputs));
  };
  const absl::Status status =
      AskAll(client, inputs, presenter.question(), context.console, tally, show);
  presenter.Flush();
  return status.ok() ? tally.Summary() : status;
}

}  // namespace whatsit::cli
