#pragma once

#include <variant>

#include "server/backbone_folder.h"
#include "server/rpc/server.h"

namespace whatsit::server {

struct Flags {
  ServerOptions server;
  BackboneOptions backbone;
};

struct ExitStatus {
  int code = 0;
};

// What the command line asks for. After printing the help or a mistake, that is to exit.
std::variant<Flags, ExitStatus> ParseFlags(int argc, const char* const* argv);

}  // namespace whatsit::server
