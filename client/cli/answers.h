#pragma once

#include <filesystem>
#include <span>

#include "client/cli/sources/source.h"
#include "core/report/outcome.h"
#include "whatsit/v1/recognition.pb.h"

namespace whatsit::cli {

Answer ToAnswer(const v1::RecognizedObject& object);

// Writes the picture of inputs[index], with the answer drawn on it, into `folder`. The file's name
// starts with the input's number, because pictures of different objects often share a name.
absl::Status WriteDrawing(std::span<const Input> inputs, size_t index, const Answer& answer,
                          const std::filesystem::path& folder);

}  // namespace whatsit::cli
