#pragma once

#include <string>

namespace whatsit::server {

// Each may do all that the one before may.
enum class Role {
  kRobot,     // Recognises and reads.
  kOperator,  // Does everything.
};

struct Caller {
  // The name of its token, or else its certificate's subject. Fit for the log.
  std::string name;
  Role role = Role::kRobot;
};

}  // namespace whatsit::server
