#pragma once

#include <functional>
#include <span>

#include "client/cli/commands.h"
#include "client/cli/shots.h"
#include "client/cli/tally.h"
#include "client/cpp/client.h"

namespace whatsit::cli {

// Unless the question is about a scene, the shot has one row and the response one object. A failure
// ends the run.
using AnswerHandler = std::function<absl::Status(const Shot&, const v1::RecognizeResponse&)>;

// Recognises every input, several at a time and a picture's regions together, and hands each to
// `on_answer` or fails it in `tally`, in order and on the calling thread. Stops at a failure that
// the next input would meet too, such as a server that is unreachable or has no model, and returns
// it.
absl::Status AskAll(const client::Client& client, std::span<const Input> inputs,
                    const Question& question, Console& console, Tally& tally,
                    const AnswerHandler& on_answer);

// Fails if the server lacks the model, so that no input is blamed for that.
absl::Status CheckModel(const client::Client& client, const Question& question);

}  // namespace whatsit::cli
