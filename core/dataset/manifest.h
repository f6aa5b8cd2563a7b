#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/dataset/entry.h"

namespace whatsit {

struct Manifest {
  // One per row, with its paths still relative. A bad row's `problem` names its column.
  std::vector<Entry> entries;
  // The headings that mean nothing here. The user should be told of them.
  std::vector<std::string> ignored_columns;
};

// Reads a table in UTF-8, separated by commas, semicolons or tabs, whose header may have a title
// above it. docs/cli.md lists the columns. InvalidArgument, naming the line, if the table as a
// whole cannot be trusted: for another encoding, a faulty header or a quote that is never closed.
absl::StatusOr<Manifest> ParseManifest(std::string_view text);

}  // namespace whatsit
