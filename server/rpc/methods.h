#pragma once

#include <string_view>

#include "server/access/caller.h"
#include "server/admission/admission.h"

namespace whatsit::server {

// Who may call a method, and whose seats it takes.
struct MethodRule {
  Role role = Role::kOperator;
  Lane lane = Lane::kBrief;
};

// The one method of gRPC's reflection service.
inline constexpr char kReflectionMethod[] = "ServerReflectionInfo";

// A method that has no rule of its own is for operators.
MethodRule RuleOf(std::string_view method);

}  // namespace whatsit::server
