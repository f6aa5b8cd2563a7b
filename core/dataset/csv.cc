#include "core/dataset/csv.h"

#include <csv.h>

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "core/dataset/text.h"

namespace whatsit {
namespace {

struct Collector {
  std::vector<CsvRow> rows;
  CsvRow open_row;
};

void AddCell(void* text, size_t size, void* collector) {
  static_cast<Collector*>(collector)->open_row.cells.emplace_back(
      Trim({static_cast<const char*>(text), size}));
}

void EndRow(int /*terminator*/, void* user) {
  auto& collector = *static_cast<Collector*>(user);
  CsvRow row = std::exchange(collector.open_row, {});
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  if (!row.cells.empty()) collector.rows.push_back(std::move(row));
}

// With its LF, CRLF or CR.
std::string_view FirstLine(std::string_view text) {
  const size_t end = std::min(text.find_first_of("\r\n"), text.size());
  return text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
}

}  // namespace

CsvTable SplitCsv(std::string_view text, char delimiter) {
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const absl::Cleanup free_parser = [&] { csv_free(&parser); };
  csv_set_delim(&parser, delimiter);
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });

  // libcsv does not count lines, so it gets one at a time.
  Collector collector;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = FirstLine(text);
    text.remove_prefix(line.size());
    if (collector.open_row.line == 0) collector.open_row.line = number;
    if (csv_parse(&parser, line.data(), line.size(), AddCell, EndRow, &collector) < line.size()) {
      return {.status = absl::ResourceExhaustedError(csv_strerror(csv_error(&parser)))};
    }
  }
  // Strict only now: a quote within a cell, as in 12" ruler, is harmless, but an open one is not.
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  absl::Status status;
  if (csv_fini(&parser, AddCell, EndRow, &collector) != 0) {
    status = absl::InvalidArgumentError(absl::StrCat("line ", collector.open_row.line, ", column ",
                                                     collector.open_row.cells.size() + 1,
                                                     ": a quote is never closed"));
  }
  return {.rows = std::move(collector.rows), .status = status};
}

}  // namespace whatsit
