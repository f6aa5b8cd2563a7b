#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/status.h"
#include "server/store/sql.h"

namespace whatsit::server {

// A stretch of a list. It starts after a position, and not at an offset, so that changes between
// two pages make neither skip nor repeat an item.
struct PageRange {
  int64_t after = 0;
  int64_t size = 100;
};

template <typename Item>
struct Page {
  std::vector<Item> items;
  // The `after` of the next page, if there is one.
  std::optional<int64_t> next_after;
};

// `rows` are up to range.size + 1 rows, ordered by their first column, which is their position.
template <typename Item>
absl::StatusOr<Page<Item>> ToPage(SqlRows rows, const PageRange& range,
                                  absl::StatusOr<Item> (*to_item)(const SqlRow&)) {
  Page<Item> page;
  if (std::ssize(rows) > range.size) {
    rows.pop_back();
    page.next_after = rows.back()[0].integer;
  }
  for (const SqlRow& row : rows) {
    ASSIGN_OR_RETURN(page.items.emplace_back(), to_item(row));
  }
  return page;
}

}  // namespace whatsit::server
