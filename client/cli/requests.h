#pragma once

#include "absl/status/statusor.h"
#include "client/cli/commands.h"
#include "client/cli/shots.h"
#include "whatsit/v1/recognition.pb.h"

// Inputs to requests. Files are read and sent as they are.

namespace whatsit::cli {

// Leaves out the picture, which may be a video's.
absl::Status FillFrame(const Input& input, v1::Frame& frame);
absl::Status FillRegion(const Input& input, v1::Region& region);

// With a region for each row, unless it is about a scene.
absl::StatusOr<v1::RecognizeRequest> MakeRequest(const Shot& shot, const Question& question);

// Whether the next input might fare better. A scene's model must have been checked before.
bool IsTheInputsFault(const absl::Status& status, const Question& question);

}  // namespace whatsit::cli
