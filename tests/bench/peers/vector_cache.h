#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <unordered_map>

#include "absl/functional/function_ref.h"
#include "core/features/backbone.h"

namespace whatsit::bench {

// A backbone's vectors, kept in a file by the checksum of the pixels, so that no picture is
// embedded twice: not for another split, and not in another run.
class VectorCache {
 public:
  // The file in `folder` is named by the backbone's checksum. A damaged one is started anew.
  VectorCache(std::shared_ptr<const Backbone> backbone, const std::filesystem::path& folder);

  const Backbone& backbone() const { return *backbone_; }

  // A row for each of cutout(0) to cutout(count - 1), which are called from several threads.
  absl::StatusOr<Matrix> Embed(int count, absl::FunctionRef<absl::StatusOr<Cutout>(int)> cutout);

 private:
  absl::Status Save() const;

  std::shared_ptr<const Backbone> backbone_;
  std::filesystem::path file_;
  std::unordered_map<std::string, Vector> vectors_;
};

}  // namespace whatsit::bench
