#pragma once

#include <functional>
#include <span>
#include <string>

#include "client/cli/commands.h"
#include "client/cli/inputs.h"
#include "client/cpp/client.h"

namespace whatsit::cli {

// Takes the response for one input, which has exactly one object. A failure ends the run.
using AnswerHandler =
    std::function<absl::Status(size_t index, const v1::RecognizeResponse& response)>;

// Recognises every input, several at a time, and hands each to `on_answer` or to `failed` in order,
// on the calling thread. Stops at a failure that the next input would meet too, such as a server
// that is unreachable or has no model, and returns it.
absl::Status AskAll(const client::Client& client, std::span<const Input> inputs,
                    const Question& question, Console& console, FailedInputs& failed,
                    const AnswerHandler& on_answer);

}  // namespace whatsit::cli
