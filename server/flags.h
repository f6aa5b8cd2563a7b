#pragma once

#include <variant>

#include "server/rpc/server.h"

namespace whatsit::server {

struct ExitStatus {
  int code = 0;
};

// What the command line asks for. After printing the help or a mistake, that is to exit.
std::variant<ServerOptions, ExitStatus> ParseFlags(int argc, const char* const* argv);

}  // namespace whatsit::server
