#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

// What each fuzzer defines, and driver.cc hands to libFuzzer.

namespace whatsit::fuzz {

// The inputs to start from.
std::vector<std::string> Seeds();

// Gives one input to the parser, and uses the result as the product would.
void Try(std::string_view input);

// Makes a finding of a broken promise.
inline void Require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "Broken: %s\n", promise);
  std::abort();
}

}  // namespace whatsit::fuzz
