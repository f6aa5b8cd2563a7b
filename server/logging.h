#pragma once

#include <string>
#include <string_view>

namespace whatsit::server {

// Sends the log to standard error, one line per entry whatever text a user has put in it. gRPC's
// own entries are dropped unless GRPC_VERBOSITY is set: they repeat ours, at great length.
void StartLogging();

// The text with each control character written as \xNN.
std::string EscapeControlCharacters(std::string_view text);

}  // namespace whatsit::server
