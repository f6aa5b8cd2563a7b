#include "core/dataset/manifest.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "core/base/status.h"
#include "core/dataset/columns.h"
#include "core/dataset/csv.h"
#include "core/dataset/text.h"

namespace whatsit {
namespace {

constexpr std::string_view kByteOrderMark = "\uFEFF";
// The header is looked for this far into the text.
constexpr size_t kHeaderSearchBytes = 16'384;
// Far past any picture, and far from overflowing a box.
constexpr double kMaxPixels = 1e8;

struct Layout {
  char delimiter = ',';
  // Among the rows that are not blank.
  size_t header_row = 0;
};

// The header is the row that names the most columns, under the delimiter that lets it.
Layout FindLayout(std::string_view text) {
  Layout best;
  size_t best_score = 0;
  for (const char delimiter : {',', ';', '\t'}) {
    const CsvTable table = SplitCsv(text.substr(0, kHeaderSearchBytes), delimiter);
    for (size_t row = 0; row < table.rows.size(); ++row) {
      size_t score = 0;
      for (const std::string& cell : table.rows[row].cells) {
        if (const auto column = FindColumn(cell)) {
          score += column == Column::kImage ? kColumnCount : 1;
        }
      }
      if (score > best_score) best = {delimiter, row};
      best_score = std::max(score, best_score);
    }
  }
  return best;
}

bool IsText(std::string_view bytes) {
  return Utf8PrefixSize(bytes) == bytes.size() && bytes.find('\0') == std::string_view::npos;
}

// Names the first cell that is not text.
absl::Status CheckEncoding(const CsvTable& table) {
  for (const CsvRow& row : table.rows) {
    const auto cell = std::ranges::find_if_not(row.cells, IsText);
    if (cell == row.cells.end()) continue;
    return absl::InvalidArgumentError(absl::StrFormat(
        "line %d, column %d: this is not UTF-8 text; save the file as \"CSV UTF-8\"", row.line,
        cell - row.cells.begin() + 1));
  }
  return absl::OkStatus();
}

class RowReader {
 public:
  RowReader(const Header& header, const CsvRow& row, char delimiter)
      : header_(header), row_(row), delimiter_(delimiter) {}

  absl::Status Read(Entry& entry) const {
    entry.image = Path(Column::kImage);
    if (entry.image.empty()) return Failure(Column::kImage, "the cell is empty");
    entry.depth = Path(Column::kDepth);
    entry.mask = Path(Column::kMask);
    entry.instance = Name(Column::kInstance);
    entry.category = Name(Column::kCategory);
    ASSIGN_OR_RETURN(entry.viewpoint.angle_degrees, Optional(Column::kAngle, ParseAngle));
    ASSIGN_OR_RETURN(entry.viewpoint.elevation_degrees,
                     Optional(Column::kElevation, ParseElevation));
    ASSIGN_OR_RETURN(entry.depth_metres_per_unit, Optional(Column::kDepthScale, ParseNumber));
    if (entry.depth_metres_per_unit.value_or(1) <= 0) return NotPositive(Column::kDepthScale);
    ASSIGN_OR_RETURN(entry.box, ReadBox());
    ASSIGN_OR_RETURN(entry.camera, ReadCamera());
    return absl::OkStatus();
  }

 private:
  using Four = std::array<double, 4>;

  std::string Text(Column column) const {
    const size_t position = header_.Position(column).value_or(row_.cells.size());
    return position < row_.cells.size() ? row_.cells[position] : "";
  }

  std::string Path(Column column) const { return absl::StrReplaceAll(Text(column), {{"\\", "/"}}); }

  // A pasted no-break space would make a second name that looks just like the first.
  std::string Name(Column column) const {
    return absl::StrReplaceAll(Text(column), {{"\u00A0", " "}});
  }

  absl::Status Failure(Column column, absl::string_view message) const {
    const std::optional<size_t> position = header_.Position(column);
    return absl::InvalidArgumentError(
        position ? absl::StrFormat("column %d (%s): %s", *position + 1, ColumnName(column), message)
                 : absl::StrFormat("column %s: %s", ColumnName(column), message));
  }

  absl::Status NotPositive(Column column) const {
    return Failure(column, absl::StrFormat("\"%s\" must be above zero", Text(column)));
  }

  template <typename T>
  absl::StatusOr<std::optional<T>> Optional(Column column,
                                            absl::StatusOr<T> (*parse)(std::string_view)) const {
    const std::string text = Text(column);
    if (text.empty()) return std::nullopt;
    const absl::StatusOr<T> value = parse(text);
    if (value.ok()) return *value;
    return Failure(column,
                   absl::StrFormat("%s; correct it or leave it empty", value.status().message()));
  }

  // Only pixel counts run into the thousands. Where semicolons are used, points group digits.
  absl::StatusOr<double> Pixels(Column column) const {
    static const LazyRE2 kGrouped = {R"(-?[1-9]\d?([.,])\d{3})"};
    const std::string text = Text(column);
    char mark = 0;
    if (RE2::FullMatch(text, *kGrouped, &mark) && (mark == ',' || delimiter_ == ';')) {
      return Failure(column, absl::StrFormat("\"%s\" may be thousands or a fraction; write it "
                                             "ungrouped, or with another number of decimals",
                                             text));
    }
    ASSIGN_OR_RETURN(const std::optional<double> pixels, Optional(column, ParseNumber));
    if (std::abs(*pixels) > kMaxPixels) return Failure(column, text + " is out of range");
    return *pixels;
  }

  absl::StatusOr<std::optional<Four>> AllOrNone(const std::array<Column, 4>& columns,
                                                const char* rule) const {
    const auto is_empty = [this](Column column) { return Text(column).empty(); };
    if (std::ranges::all_of(columns, is_empty)) return std::nullopt;
    Four values{};
    for (size_t i = 0; i < columns.size(); ++i) {
      if (is_empty(columns[i])) return Failure(columns[i], absl::StrFormat("missing; %s", rule));
      ASSIGN_OR_RETURN(values[i], Pixels(columns[i]));
    }
    return values;
  }

  absl::StatusOr<std::optional<cv::Rect>> ReadBox() const {
    ASSIGN_OR_RETURN(const std::optional<Four> values,
                     AllOrNone({Column::kX, Column::kY, Column::kWidth, Column::kHeight},
                               "a box needs x, y, width and height"));
    if (!values) return std::nullopt;
    const auto [x, y, width, height] = *values;
    if (width <= 0) return NotPositive(Column::kWidth);
    if (height <= 0) return NotPositive(Column::kHeight);
    return cv::Rect(cvRound(x), cvRound(y), cvRound(width), cvRound(height));
  }

  absl::StatusOr<std::optional<Camera>> ReadCamera() const {
    ASSIGN_OR_RETURN(const std::optional<Four> values,
                     AllOrNone({Column::kFx, Column::kFy, Column::kCx, Column::kCy},
                               "a camera needs fx, fy, cx and cy"));
    if (!values) return std::nullopt;
    const auto [fx, fy, cx, cy] = *values;
    if (fx <= 0) return NotPositive(Column::kFx);
    if (fy <= 0) return NotPositive(Column::kFy);
    return Camera{fx, fy, cx, cy};
  }

  const Header& header_;
  const CsvRow& row_;
  char delimiter_;
};

}  // namespace

absl::StatusOr<Manifest> ParseManifest(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const Layout layout = FindLayout(text);
  const CsvTable table = SplitCsv(text, layout.delimiter);
  if (!IsText(text)) RETURN_IF_ERROR(CheckEncoding(table));
  RETURN_IF_ERROR(table.status);
  if (table.rows.size() <= layout.header_row) {
    return absl::InvalidArgumentError("it is empty; start with a row such as image,instance,angle");
  }
  const CsvRow& headings = table.rows[layout.header_row];
  ASSIGN_OR_RETURN(const Header header, Header::Parse(headings));

  Manifest manifest{.ignored_columns = header.ignored()};
  for (const CsvRow& row : std::span(table.rows).subspan(layout.header_row + 1)) {
    // Manifests that were joined end to end repeat their header.
    if (row.cells == headings.cells) continue;
    Entry& entry = manifest.entries.emplace_back(Entry{.line = row.line});
    entry.problem = RowReader(header, row, layout.delimiter).Read(entry);
    if (row.cells.size() > headings.cells.size()) {
      entry.problem = absl::InvalidArgumentError(absl::StrFormat(
          "column %d has no heading; put quotes around any value that contains '%c'",
          row.cells.size(), layout.delimiter));
    }
  }
  return manifest;
}

}  // namespace whatsit
