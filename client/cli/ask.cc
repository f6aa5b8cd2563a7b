#include "client/cli/ask.h"

#include <vector>

#include "client/cli/in_order.h"
#include "client/cli/records.h"
#include "client/cli/requests.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

// Enough to hide a network's round trip, and few enough to leave a shared server to the robots.
constexpr size_t kRequestsInFlight = 8;

struct Reply {
  Shot shot;
  absl::StatusOr<v1::RecognizeResponse> response;
};

absl::StatusOr<v1::RecognizeResponse> Ask(const client::Client& client, const Shot& shot,
                                          const Question& question) {
  ASSIGN_OR_RETURN(const v1::RecognizeRequest request, MakeRequest(shot, question));
  ASSIGN_OR_RETURN(v1::RecognizeResponse response, client.Recognize(request));
  if (!question.scene && response.objects_size() != request.regions_size()) {
    return absl::InternalError("the server did not give one answer for each region");
  }
  return response;
}

// What the server would have said to that region alone.
absl::StatusOr<v1::RecognizeResponse> OneOf(const v1::RecognizeResponse& all, int region) {
  const v1::RecognizedObject& object = all.objects(region);
  if (object.has_failure()) return absl::InvalidArgumentError(object.failure());
  v1::RecognizeResponse one;
  one.set_model_version(all.model_version());
  *one.add_objects() = object;
  return one;
}

// A scene has one reply, and otherwise each row has its own.
std::vector<Reply> RepliesTo(const client::Client& client, const Shot& shot,
                             const Question& question) {
  const absl::StatusOr<v1::RecognizeResponse> all = Ask(client, shot, question);
  const bool ends_the_run = !all.ok() && !IsTheInputsFault(all.status(), question);
  if (question.scene || shot.rows.size() == 1 || ends_the_run) return {{shot, all}};
  std::vector<Reply> replies;
  for (int i = 0; i < std::ssize(shot.rows); ++i) {
    const Shot alone{.rows = {shot.rows[i]}};
    // One row's unreadable mask must not fail its neighbours.
    replies.push_back({alone, all.ok() ? OneOf(*all, i) : Ask(client, alone, question)});
  }
  return replies;
}

}  // namespace

absl::Status AskAll(const client::Client& client, std::span<const Input> inputs,
                    const Question& question, Console& console, Tally& tally,
                    const AnswerHandler& on_answer) {
  const auto deliver = [&](const std::vector<Reply>& replies) {
    for (const auto& [shot, response] : replies) {
      const size_t place = &shot.input() - inputs.data();
      console.ShowCount("recognising", place + (shot.frame ? shot.frame->progress : 1),
                        inputs.size());
      if (response.ok()) {
        RETURN_IF_ERROR(on_answer(shot, *response));
        tally.Pass();
      } else if (IsTheInputsFault(response.status(), question)) {
        tally.Fail(shot, response.status());
      } else {
        return response.status();
      }
    }
    return absl::OkStatus();
  };
  InOrder<std::vector<Reply>> requests(kRequestsInFlight, deliver);
  const auto start = [&](const Shot& shot) {
    return requests.Start([&, shot] { return RepliesTo(client, shot, question); });
  };
  RETURN_IF_ERROR(
      ForEachShot(inputs, question.scene ? Sharing::kAll : Sharing::kNeighbours, start));
  return requests.Finish();
}

absl::Status CheckModel(const client::Client& client, const Question& question) {
  // The first answer tells as much, and sooner.
  if (question.model.empty() && !question.scene) return absl::OkStatus();
  RETURN_IF_ERROR(CheckText({question.model}));
  return client.GetModel(question.model).status();
}

}  // namespace whatsit::cli
