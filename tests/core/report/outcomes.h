#pragma once

#include <optional>
#include <string>

#include "core/report/outcome.h"

namespace whatsit {

// A view of `truth` that is taken for `guess`, and named from a confidence of 0.9. An instance's
// first letter is its category; the model has those below "x", and the instances without a "?".
inline Outcome Guessed(const std::string& truth, const std::string& guess, float confidence,
                       std::optional<float> true_degrees = std::nullopt,
                       std::optional<float> guessed_degrees = std::nullopt) {
  const bool named = confidence >= 0.9F;
  return {{truth, truth.substr(0, 1), true_degrees, !truth.ends_with('?'), truth < "x"},
          {{}, guess, guess.substr(0, 1), guessed_degrees, confidence, named, named, named}};
}

}  // namespace whatsit
