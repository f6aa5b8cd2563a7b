#pragma once

#include <gmock/gmock.h>

#include <string>

#include "core/base/status.h"

namespace whatsit {

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// Both match a Status or a StatusOr.
MATCHER(IsOk, "is OK") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).ok();
}

MATCHER_P2(FailsWith, code, words, "") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).code() == code &&
         std::string(StatusOf(arg).message()).find(words) != std::string::npos;
}

}  // namespace whatsit

#define ASSERT_OK(expression) ASSERT_THAT(expression, ::whatsit::IsOk())
#define EXPECT_OK(expression) EXPECT_THAT(expression, ::whatsit::IsOk())

#define ASSERT_OK_AND_ASSIGN(declaration, expression) \
  ASSERT_OK_AND_ASSIGN_AS(WHATSIT_CONCAT(result_, __LINE__), declaration, expression)
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define ASSERT_OK_AND_ASSIGN_AS(result, declaration, expression) \
  auto result = (expression);                                    \
  ASSERT_TRUE(result.ok()) << result.status();                   \
  declaration = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
