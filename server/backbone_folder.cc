#include "server/backbone_folder.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "absl/strings/str_format.h"
#include "core/backbone/load.h"
#include "core/base/status.h"

namespace whatsit::server {
namespace {

absl::StatusOr<std::string> ReadPart(const std::filesystem::path& folder, const char* name) {
  const std::ifstream file(folder / name, std::ios::binary);
  if (!file) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "cannot read its %s: %s; --backbone takes a folder, such as `./run backbone` prepares",
        name, std::strerror(errno)));
  }
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

absl::StatusOr<std::shared_ptr<const Backbone>> Load(const BackboneOptions& options) {
  BackboneFiles files;
  ASSIGN_OR_RETURN(files.description, ReadPart(options.folder, kBackboneDescriptionFile));
  ASSIGN_OR_RETURN(files.network, ReadPart(options.folder, kBackboneNetworkFile));
  return LoadBackbone(files, options.provider);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Backbone>> OpenBackbone(const BackboneOptions& options) {
  if (options.folder.empty()) return nullptr;
  absl::StatusOr<std::shared_ptr<const Backbone>> backbone = Load(options);
  if (backbone.ok()) return backbone;
  return WithContext(backbone.status(), "the backbone " + options.folder.string());
}

}  // namespace whatsit::server
