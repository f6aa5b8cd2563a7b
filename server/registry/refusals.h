#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace whatsit::server {

// The versions that could not be loaded, and why: for the status, and so that robots who keep
// asking for one do not have it read again each time.
class Refusals {
 public:
  // The first cause that is given for a version stays.
  void Add(int version, const absl::Status& cause) { causes_.emplace(version, cause); }
  // For the version that the database has as active.
  void AddActive(int version, const absl::Status& cause);

  // Spares the active version's, since that does not serve even if it could now.
  void Forget(int version);
  void ForgetInactive();

  std::optional<int> active_version() const { return active_version_; }
  // OK if it has not been refused.
  absl::Status CauseOf(int version) const;
  // Newest first.
  std::vector<std::string> Warnings(std::optional<int> serving_version) const;

 private:
  std::map<int, absl::Status, std::greater<>> causes_;
  std::optional<int> active_version_;
};

}  // namespace whatsit::server
