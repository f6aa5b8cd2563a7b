#pragma once

#include <string>

#include "server/rpc/backend.h"

namespace whatsit::server {

// The record and the objects of the model that `name` stands for, as in Registry.
absl::Status WriteModelDetails(const Backend& backend, const std::string& name,
                               v1::ModelDetails& details);

}  // namespace whatsit::server
