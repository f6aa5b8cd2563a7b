#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace whatsit {
class Backbone;
}

namespace whatsit::server {

struct BackboneOptions {
  // Empty: there is none.
  std::filesystem::path folder;
  std::string provider = "cpu";
};

// Null if none is asked for. A failure names the folder.
absl::StatusOr<std::shared_ptr<const Backbone>> OpenBackbone(const BackboneOptions& options);

}  // namespace whatsit::server
