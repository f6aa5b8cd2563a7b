#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>

#include "tests/fuzz/target.h"

// Writes the seeds into the corpus, if a folder is among the arguments.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (const std::filesystem::path corpus : std::span(*arguments, *count)) {
    if (!std::filesystem::is_directory(corpus)) continue;
    for (int number = 0; const std::string& seed : whatsit::fuzz::Seeds()) {
      std::ofstream(corpus / ("seed-" + std::to_string(++number)), std::ios::binary) << seed;
    }
    break;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  whatsit::fuzz::Try({reinterpret_cast<const char*>(data), size});
  return 0;
}
