#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace whatsit {

struct CsvRow {
  // Where the row starts, counting from 1.
  int line = 0;
  // Trimmed, and without the empty ones at the end. At least one.
  std::vector<std::string> cells;
};

struct CsvTable {
  // Blank rows are left out.
  std::vector<CsvRow> rows;
  // InvalidArgument if a quote is never closed; `rows` then has those before it.
  absl::Status status;
};

CsvTable SplitCsv(std::string_view text, char delimiter);

}  // namespace whatsit
