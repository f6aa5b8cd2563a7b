#include "core/dataset/columns.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"

namespace whatsit {
namespace {

constexpr std::array<std::string_view, kColumnCount> kNames = {
    "image", "instance", "category", "angle",  "elevation", "depth", "depth_scale", "mask",
    "x",     "y",        "width",    "height", "fx",        "fy",    "cx",          "cy"};

// "Angle (degrees)" and "angle" are the same heading.
std::string Simplify(std::string_view heading) {
  std::string simple;
  for (const char c : heading) {
    if (absl::ascii_isalnum(c)) simple += absl::ascii_tolower(c);
  }
  for (const std::string_view unit : {"degrees", "deg", "pixels", "px"}) {
    if (simple.ends_with(unit)) simple.resize(simple.size() - unit.size());
  }
  return simple;
}

// Levenshtein's.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

// Any short heading is near x, fx and the like. A slip there leaves a box or a camera incomplete,
// which is an error of its own.
bool Resembles(const std::string& heading, const std::string& name) {
  if (name.size() < 4) return false;
  const size_t slips = name.size() > 6 || std::ranges::is_permutation(heading, name) ? 2 : 1;
  if (EditDistance(heading, name) <= slips) return true;
  return std::ranges::any_of(std::array{"file", "filename", "name", "path"},
                             [&](const char* word) { return heading == name + word; });
}

absl::Status Failure(const CsvRow& row, size_t position, const std::string& message) {
  return absl::InvalidArgumentError(
      absl::StrFormat("line %d, column %d: %s", row.line, position + 1, message));
}

}  // namespace

std::string ColumnName(Column column) { return std::string(kNames[static_cast<size_t>(column)]); }

std::optional<Column> FindColumn(std::string_view heading) {
  const auto* found = std::ranges::find(kNames, Simplify(heading), Simplify);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Column>(found - kNames.begin());
}

absl::StatusOr<Header> Header::Parse(const CsvRow& row) {
  Header header;
  for (size_t i = 0; i < row.cells.size(); ++i) {
    const std::optional<Column> column = FindColumn(row.cells[i]);
    if (!column) continue;
    if (header.Position(*column)) {
      return Failure(row, i, absl::StrFormat("\"%s\" comes twice; remove one", row.cells[i]));
    }
    header.positions_[static_cast<size_t>(*column)] = i;
  }
  for (size_t i = 0; i < row.cells.size(); ++i) {
    const std::string& heading = row.cells[i];
    if (FindColumn(heading)) continue;
    if (const std::optional<Column> meant = header.MisspeltColumn(heading)) {
      return Failure(row, i,
                     absl::StrFormat("there is no column \"%s\"; did you mean \"%s\"? Rename it",
                                     heading, ColumnName(*meant)));
    }
    header.ignored_.push_back(heading);
  }
  if (!header.Position(Column::kImage)) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "line %d: no column is headed \"image\"; start with a row such as image,instance,angle",
        row.line));
  }
  return header;
}

std::optional<Column> Header::MisspeltColumn(std::string_view heading) const {
  const std::string simple = Simplify(heading);
  for (size_t i = 0; i < kColumnCount; ++i) {
    const auto column = static_cast<Column>(i);
    // Without a width there is no box, and "weight" is no misspelt "height".
    if (column == Column::kHeight && !Position(Column::kWidth)) continue;
    if (!Position(column) && Resembles(simple, Simplify(kNames[i]))) return column;
  }
  return std::nullopt;
}

}  // namespace whatsit
