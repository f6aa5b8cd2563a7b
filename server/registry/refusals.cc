#include "server/registry/refusals.h"

#include "absl/strings/str_cat.h"

namespace whatsit::server {

void Refusals::AddActive(int version, const absl::Status& cause) {
  Add(version, cause);
  active_version_ = version;
}

void Refusals::Forget(int version) {
  if (version != active_version_) causes_.erase(version);
}

void Refusals::ForgetInactive() {
  std::erase_if(causes_, [this](const auto& entry) { return entry.first != active_version_; });
}

absl::Status Refusals::CauseOf(int version) const {
  const auto found = causes_.find(version);
  return found == causes_.end() ? absl::OkStatus() : found->second;
}

std::vector<std::string> Refusals::Warnings(std::optional<int> serving_version) const {
  std::vector<std::string> warnings;
  for (const auto& [version, cause] : causes_) {
    std::string& warning = warnings.emplace_back(cause.message());
    if (version == active_version_ && serving_version) {
      absl::StrAppend(&warning, "; meanwhile model ", *serving_version, " serves");
    }
  }
  return warnings;
}

}  // namespace whatsit::server
