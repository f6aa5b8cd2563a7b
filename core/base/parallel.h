#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace whatsit {

// Calls body(0) to body(count - 1) on the threads of the caller's oneTBB arena, and waits for them.
void ParallelFor(int count, absl::FunctionRef<void(int)> body);

// The same, but no more calls start after one has failed. Returns one of the failures.
absl::Status TryParallelFor(int count, absl::FunctionRef<absl::Status(int)> body);

// {make(0), ..., make(count - 1)}, computed as by ParallelFor.
template <typename Make>
auto ParallelMap(int count, const Make& make) {
  using Value = decltype(make(0));
  std::vector<std::optional<Value>> made(count);
  ParallelFor(count, [&](int index) { made[index].emplace(make(index)); });
  std::vector<Value> values;
  values.reserve(count);
  for (std::optional<Value>& value : made) values.push_back(*std::move(value));
  return values;
}

}  // namespace whatsit
