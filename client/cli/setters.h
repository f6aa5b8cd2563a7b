#pragma once

#include <cfloat>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "client/cli/parser.h"

// The kinds of value that the command line takes. Each stores into `target`.

namespace whatsit::cli {

inline Command::Setter AnyText(std::string& target) {
  return [&target](const std::string& text) {
    target = text;
    return absl::OkStatus();
  };
}

// An empty value is most often a shell variable that was never set.
inline Command::Setter Text(std::string& target) {
  return [&target](const std::string& text) {
    target = text;
    return text.empty() ? absl::InvalidArgumentError("it is empty") : absl::OkStatus();
  };
}

inline Command::Setter OneOf(std::string& target, const std::vector<std::string>& choices) {
  return [&target, choices](const std::string& text) {
    target = text;
    if (absl::c_linear_search(choices, text)) return absl::OkStatus();
    return absl::InvalidArgumentError('"' + text + "\" is not one of " +
                                      absl::StrJoin(choices, ", "));
  };
}

// It refuses NaN too. `wanted` says the range in words.
template <typename Target, typename Number>
Command::Setter Between(Target& target, Number low, Number high, const char* wanted) {
  return [=, &target](const std::string& text) {
    Number value = 0;
    bool parsed = false;
    if constexpr (std::is_integral_v<Number>) {
      parsed = absl::SimpleAtoi(text, &value);
    } else {
      parsed = absl::SimpleAtod(text, &value);
    }
    if (!(parsed && value >= low && value <= high)) {
      return absl::InvalidArgumentError('"' + text + "\" is not " + wanted);
    }
    target = value;
    return absl::OkStatus();
  };
}

template <typename Target>
Command::Setter Positive(Target& target) {
  return Between(target, DBL_MIN, DBL_MAX, "a number above zero");
}

}  // namespace whatsit::cli
