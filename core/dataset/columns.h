#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/dataset/csv.h"

namespace whatsit {

enum class Column {
  kImage,
  kInstance,
  kCategory,
  kAngle,
  kElevation,
  kDepth,
  kDepthScale,
  kMask,
  kX,
  kY,
  kWidth,
  kHeight,
  kFx,
  kFy,
  kCx,
  kCy
};
inline constexpr size_t kColumnCount = static_cast<size_t>(Column::kCy) + 1;

std::string ColumnName(Column column);

// The column that a heading names, whatever its letter case, spaces and punctuation.
std::optional<Column> FindColumn(std::string_view heading);

// Where a manifest keeps each column.
class Header {
 public:
  // InvalidArgument if `image` is missing, a column comes twice, or a heading looks like a
  // misspelling of a column that is missing.
  static absl::StatusOr<Header> Parse(const CsvRow& row);

  // Counting from 0.
  std::optional<size_t> Position(Column column) const {
    return positions_[static_cast<size_t>(column)];
  }

  // The headings that name no column.
  const std::vector<std::string>& ignored() const { return ignored_; }

 private:
  std::optional<Column> MisspeltColumn(std::string_view heading) const;

  std::array<std::optional<size_t>, kColumnCount> positions_;
  std::vector<std::string> ignored_;
};

}  // namespace whatsit
