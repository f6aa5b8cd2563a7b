#include "client/cli/ask.h"

#include "client/cli/in_order.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

// Enough to hide a network's round trip, and few enough to leave a shared server to the robots.
constexpr size_t kRequestsInFlight = 8;

absl::StatusOr<v1::RecognizeResponse> Ask(const client::Client& client, const Input& input,
                                          const Question& question) {
  v1::RecognizeRequest request;
  RETURN_IF_ERROR(FillRequest(input, *request.mutable_frame(), *request.add_regions()));
  request.set_model(question.model);
  if (question.min_confidence) request.set_min_confidence(*question.min_confidence);
  if (question.max_candidates) request.set_max_candidates(*question.max_candidates);
  ASSIGN_OR_RETURN(v1::RecognizeResponse response, client.Recognize(request));
  if (response.objects_size() != 1) {
    return absl::InternalError("the server did not give one answer for one region");
  }
  return response;
}

bool IsTheInputsFault(const absl::Status& status) {
  return absl::IsInvalidArgument(status) || absl::IsResourceExhausted(status);
}

}  // namespace

absl::Status AskAll(const client::Client& client, std::span<const Input> inputs,
                    const Question& question, Console& console, FailedInputs& failed,
                    const AnswerHandler& on_answer) {
  return ForEachInOrder(
      inputs.size(), kRequestsInFlight, [&](size_t i) { return Ask(client, inputs[i], question); },
      [&](size_t i, const absl::StatusOr<v1::RecognizeResponse>& response) {
        console.ShowCount("recognising", i + 1, inputs.size());
        if (response.ok()) return on_answer(i, *response);
        if (!IsTheInputsFault(response.status())) return response.status();
        failed.Report(inputs[i], response.status());
        return absl::OkStatus();
      });
}

}  // namespace whatsit::cli
