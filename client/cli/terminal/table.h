#pragma once

#include <string>
#include <vector>

namespace whatsit::cli {

// Text in aligned columns. Cells may hold anything: they are made printable.
class Table {
 public:
  enum class Align { kLeft, kRight };
  struct Column {
    std::string heading;
    Align align = Align::kLeft;
  };

  // If every heading is empty, there is no row of headings.
  explicit Table(std::vector<Column> columns);

  // At most one cell per column.
  void AddRow(std::vector<std::string> cells);

  // Empty if no row was added.
  std::string Text() const;
  // The same, for a table that is printed as it grows: no row, nor the headings, comes twice.
  std::string TakeText();

 private:
  std::string Line(const std::vector<std::string>& cells) const;

  std::vector<Column> columns_;
  std::vector<int> widths_;
  std::vector<std::vector<std::string>> rows_;
  bool is_begun_ = false;
};

}  // namespace whatsit::cli
