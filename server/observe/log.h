#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// The log is JSON Lines on standard error. Each entry has a time, a level and a message, and stays
// on its line whatever text a user has put in it.

namespace whatsit::server {

// Gives what is logged through spdlog that form too.
void StartLogging();

struct LogField {
  const char* key;
  std::variant<std::string, int64_t, std::vector<std::string>> value;
};
using LogFields = std::vector<LogField>;

enum class Severity { kInfo, kWarning, kError };

// An entry with more keys.
void Log(Severity severity, std::string_view message, const LogFields& fields = {});

// The text with each control character written as \u00NN, and each byte that is not UTF-8 as
// \ufffd, so that it is safe on a terminal.
std::string EscapeControlCharacters(std::string_view text);

}  // namespace whatsit::server
