#include "server/rpc/doorkeeper.h"

#include "server/observe/log.h"

namespace whatsit::server {
namespace {

// A robot that has the wrong token and asks in a loop must not fill the disk.
constexpr std::chrono::seconds kQuietAfterEntry(1);

}  // namespace

absl::StatusOr<Caller> Doorkeeper::Admit(const Proof& proof, Role needed, const std::string& peer) {
  absl::StatusOr<Caller> caller = authoriser_->Authorise(proof, needed);
  if (caller.ok()) return caller;
  metrics_->CountDenial();
  const Clock::time_point now = Clock::now();
  Clock::time_point quiet = quiet_until_;
  if (now >= quiet && quiet_until_.compare_exchange_strong(quiet, now + kQuietAfterEntry)) {
    LogFields fields = {{"cause", std::string(caller.status().message())}};
    if (!peer.empty()) fields.push_back({"peer", peer});
    if (!proof.subject.empty()) fields.push_back({"certificate", proof.subject});
    Log(Severity::kWarning, "denied a call", fields);
  }
  return caller;
}

}  // namespace whatsit::server
