#include "client/cli/terminal/table.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/cli/terminal/printable.h"

namespace whatsit::cli {

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {
  for (const Column& column : columns_) widths_.push_back(DisplayWidth(column.heading));
}

void Table::AddRow(std::vector<std::string> cells) {
  cells.resize(columns_.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    cells[i] = Printable(cells[i]);
    widths_[i] = std::max(widths_[i], DisplayWidth(cells[i]));
  }
  rows_.push_back(std::move(cells));
}

std::string Table::Text() const {
  std::vector<std::string> headings(columns_.size());
  std::ranges::transform(columns_, headings.begin(), &Column::heading);
  std::string text;
  const bool has_headings = !is_begun_ && !std::ranges::all_of(headings, &std::string::empty);
  if (has_headings && !rows_.empty()) text = Line(headings);
  for (const std::vector<std::string>& cells : rows_) text += Line(cells);
  return text;
}

std::string Table::TakeText() {
  std::string text = Text();
  is_begun_ = is_begun_ || !rows_.empty();
  rows_.clear();
  return text;
}

std::string Table::Line(const std::vector<std::string>& cells) const {
  std::string line;
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::string gap(widths_[i] - DisplayWidth(cells[i]), ' ');
    line += columns_[i].align == Align::kLeft ? cells[i] + gap : gap + cells[i];
    line += "  ";
  }
  return absl::StrCat(absl::StripTrailingAsciiWhitespace(line), "\n");
}

}  // namespace whatsit::cli
