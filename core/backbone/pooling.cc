#include "core/backbone/pooling.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace whatsit::backbone {
namespace {

absl::Status WrongShape(const Tensor& output, const std::string& expected) {
  return absl::InvalidArgumentError(absl::StrCat("the output has the shape ",
                                                 ShapeText(output.shape),
                                                 ", but this \"pooling\" is for ", expected));
}

// The weight of each cell of a grid over the input, row by row.
Vector CellWeights(const cv::Mat1b& coverage, cv::Size grid) {
  cv::Mat1f weights;
  cv::resize(cv::Mat1f(coverage), weights, grid, 0, 0, cv::INTER_AREA);
  const Eigen::Map<const Vector> cells(weights[0], grid.area());
  // A mask may be too thin to survive the resizing.
  return cells.isZero() ? Vector(Vector::Ones(cells.size())) : Vector(cells);
}

absl::StatusOr<Vector> AsVector(const Tensor& output) {
  const int64_t size = std::ssize(output.values);
  if (std::ranges::find(output.shape, size) == output.shape.end()) {
    return WrongShape(output, "one vector; choose another, or another \"output\"");
  }
  return Vector(Eigen::Map<const Vector>(output.values.data(), size));
}

absl::StatusOr<Vector> PoolMap(const Tensor& output, const cv::Mat1b& coverage, bool planar) {
  const std::vector<int64_t>& shape = output.shape;
  if (shape.size() != 4 || shape[0] != 1) return WrongShape(output, "one map of four dimensions");
  if (planar) {
    const Eigen::Map<const Matrix> planes(output.values.data(), shape[1], shape[2] * shape[3]);
    return Vector(CellWeights(coverage, cv::Size(shape[3], shape[2])) * planes.transpose());
  }
  const Eigen::Map<const Matrix> cells(output.values.data(), shape[1] * shape[2], shape[3]);
  return Vector(CellWeights(coverage, cv::Size(shape[2], shape[1])) * cells);
}

// The class token is the first. The patches are the last, as many as make the largest square.
absl::StatusOr<Vector> PoolTokens(const Tensor& output, const cv::Mat1b& coverage,
                                  Description::Pooling pooling) {
  const std::vector<int64_t>& shape = output.shape;
  if (shape.size() != 3 || shape[0] != 1) return WrongShape(output, "[1, tokens, width]");
  const Eigen::Map<const Matrix> tokens(output.values.data(), shape[1], shape[2]);
  const int side = static_cast<int>(std::sqrt(tokens.rows()));
  Vector patches = CellWeights(coverage, {side, side}) * tokens.bottomRows(side * side);
  if (pooling == Description::PATCHES) return patches;
  if (tokens.rows() == side * side) return WrongShape(output, "a class token before the patches");
  if (pooling == Description::CLASS_TOKEN) return Vector(tokens.row(0));
  Vector both(2 * tokens.cols());
  both << tokens.row(0).normalized(), patches.normalized();
  return both;
}

}  // namespace

absl::StatusOr<Vector> Pool(const Tensor& output, const cv::Mat1b& coverage,
                            const Description& description) {
  if (output.values.empty()) return WrongShape(output, "at least one number");
  const Description::Pooling pooling = description.pooling();
  absl::StatusOr<Vector> pooled;
  if (pooling == Description::NONE) {
    pooled = AsVector(output);
  } else if (pooling == Description::FEATURE_MAP) {
    pooled = PoolMap(output, coverage, description.layout() == Description::NCHW);
  } else {
    pooled = PoolTokens(output, coverage, pooling);
  }
  if (pooled.ok()) pooled->normalize();
  return pooled;
}

}  // namespace whatsit::backbone
