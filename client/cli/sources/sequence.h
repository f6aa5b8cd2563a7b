#pragma once

#include <span>

#include "absl/status/status.h"
#include "client/cli/sources/source.h"
#include "core/video/frame_picker.h"

// Pictures as the frames of a film. They come in the order of a manifest's rows, or else of their
// paths with numbers read as numbers: 9.png before 10.png.

namespace whatsit::cli {

// For the inputs of one source.
void SortAsFrames(std::span<Input> inputs);

// Takes the pictures that share an instance, an elevation and a folder or manifest for one
// revolution, and gives them evenly spaced angles from 0. One that has a problem keeps its place,
// and fewer than three are given a problem. Videos, and pictures beside one, are left alone.
// InvalidArgument if an input has an angle already.
absl::Status SpreadAngles(std::span<Input> inputs, Turn turn);

}  // namespace whatsit::cli
