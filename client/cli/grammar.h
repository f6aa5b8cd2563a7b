#pragma once

#include <functional>

#include "client/cli/commands.h"
#include "client/cli/parser.h"

namespace whatsit::cli {

using Action = std::function<absl::Status(const Context&)>;

// Defines every command and option. A parse then fills in `context`, and sets `action` to the
// command that was chosen, if one was.
void DefineCommands(Command program, Context& context, Action& action);

}  // namespace whatsit::cli
