#include "core/manifold/sorted_search.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

namespace whatsit {
namespace {

// Later coordinates of an eigenspace vary too little to give the shortest list.
constexpr int kSortedCoordinates = 8;

// The rows whose coordinate is within `epsilon` of `value`.
std::span<const int> Slab(const Matrix& points, const std::vector<int>& order, int coordinate,
                          float value, float epsilon) {
  const auto value_of = [&](int row) { return points(row, coordinate); };
  return {std::ranges::lower_bound(order, value - epsilon, {}, value_of),
          std::ranges::upper_bound(order, value + epsilon, {}, value_of)};
}

}  // namespace

SortedSearch::SortedSearch(Matrix points)
    : points_(std::move(points)), orders_(std::min<int>(kSortedCoordinates, points_.cols())) {
  for (int coordinate = 0; coordinate < std::ssize(orders_); ++coordinate) {
    const Vector values = points_.col(coordinate);
    std::vector<int>& order = orders_[coordinate];
    order.resize(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int row) { return values[row]; });
  }
}

std::optional<SortedSearch::Neighbour> SortedSearch::Closest(const Vector& query,
                                                             float epsilon) const {
  const int sorted = static_cast<int>(orders_.size());
  std::span<const int> shortest;
  for (int i = 0; i < sorted; ++i) {
    const std::span<const int> slab = Slab(points_, orders_[i], i, query[i], epsilon);
    if (i == 0 || slab.size() < shortest.size()) shortest = slab;
  }
  std::optional<Neighbour> closest;
  float bound = epsilon * epsilon;
  for (const int row : shortest) {
    const auto offset = points_.row(row) - query;
    // Trims to the other slabs, and more closely.
    if (offset.head(sorted).squaredNorm() > bound) continue;
    const float squared_distance = offset.squaredNorm();
    if (squared_distance > bound) continue;
    bound = squared_distance;
    closest = Neighbour{row, squared_distance};
  }
  return closest;
}

}  // namespace whatsit
