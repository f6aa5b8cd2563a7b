#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/math/matrix.h"

namespace whatsit {

// Rows stored as 8-bit integers with one scale each: a quarter of the memory, and of the time of a
// product that is bound by memory. Immutable; safe to share.
class QuantisedMatrix {
 public:
  QuantisedMatrix() = default;
  explicit QuantisedMatrix(const MatrixView& matrix);

  // DataLoss if the sizes disagree or a scale is not finite.
  static absl::StatusOr<QuantisedMatrix> FromParts(int cols, std::vector<int8_t> values,
                                                   std::vector<float> scales);

  int rows() const { return static_cast<int>(scales_.size()); }
  int cols() const { return cols_; }
  std::span<const int8_t> values() const { return values_; }
  std::span<const float> scales() const { return scales_; }

  // The dot product of `vector` with every row, or with `count` rows from `first`.
  Vector Dots(const Vector& vector) const { return Dots(vector, 0, rows()); }
  Vector Dots(const Vector& vector, int first, int count) const;

  Vector Row(int row) const;
  Matrix ToMatrix() const;

 private:
  int cols_ = 0;
  std::vector<int8_t> values_;
  std::vector<float> scales_;
};

}  // namespace whatsit
