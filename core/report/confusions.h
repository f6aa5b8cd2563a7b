#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "core/report/outcome.h"

namespace whatsit {

// The views of one instance that were taken for one other. Views are indices of outcomes.
struct ConfusedPair {
  std::string truth;
  std::string guess;
  bool stranger = false;
  std::vector<size_t> views;  // Most confident first.
  int named = 0;              // How many of them were given the wrong name, rather than "unknown".
  // A view that really shows `guess`, from as near as there is to the angle that was guessed.
  std::optional<size_t> view_of_guess;
};

struct Confusions {
  // Those with the most wrong names first, then those with the most views.
  std::vector<ConfusedPair> worst;
  size_t total = 0;
};

// A taught view counts if its first candidate is wrong; a stranger, if it was named.
Confusions FindConfusions(absl::Span<const Outcome> outcomes, size_t limit);

}  // namespace whatsit
