#pragma once

#include <opencv2/core/mat.hpp>

#include "absl/status/statusor.h"
#include "core/backbone/backbone.pb.h"
#include "core/backbone/tensor.h"
#include "core/math/matrix.h"

namespace whatsit::backbone {

// The network's output as one vector of unit length. Patches and cells count by how much of them
// is object, which `coverage` gives for each pixel of the input. InvalidArgument if the output's
// shape does not suit the description's pooling.
absl::StatusOr<Vector> Pool(const Tensor& output, const cv::Mat1b& coverage,
                            const Description& description);

}  // namespace whatsit::backbone
