#pragma once

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace whatsit {

// The same failure, with its message reading "<context>: <message>". OK stays OK.
absl::Status WithContext(const absl::Status& status, const std::string& context);

}  // namespace whatsit

#define WHATSIT_CONCAT_INNER(a, b) a##b
#define WHATSIT_CONCAT(a, b) WHATSIT_CONCAT_INNER(a, b)

#define RETURN_IF_ERROR(expression)                             \
  do {                                                          \
    if (absl::Status failure_ = (expression); !failure_.ok()) { \
      return failure_;                                          \
    }                                                           \
  } while (false)

#define ASSIGN_OR_RETURN(declaration, expression) \
  ASSIGN_OR_RETURN_AS(WHATSIT_CONCAT(result_, __LINE__), declaration, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define ASSIGN_OR_RETURN_AS(result, declaration, expression) \
  auto result = (expression);                                \
  if (!result.ok()) return result.status();                  \
  declaration = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
