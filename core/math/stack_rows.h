#pragma once

#include <functional>

#include "core/math/matrix.h"

namespace whatsit {

// A matrix with the row that `row_of` gives for each of at least one item.
template <typename Items, typename RowOf>
Matrix StackRows(const Items& items, const RowOf& row_of) {
  Matrix rows(items.size(), std::invoke(row_of, items.front()).size());
  for (int i = 0; i < rows.rows(); ++i) rows.row(i) = std::invoke(row_of, items[i]);
  return rows;
}

}  // namespace whatsit
