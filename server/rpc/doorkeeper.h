#pragma once

#include <atomic>
#include <chrono>
#include <string>

#include "server/access/authoriser.h"
#include "server/observe/metrics.h"

namespace whatsit::server {

// Asks the authoriser on behalf of every listener, and keeps a record of those whom it turns away.
// Safe to share between threads.
class Doorkeeper {
 public:
  // Both outlive the doorkeeper.
  Doorkeeper(const Authoriser* authoriser, Metrics* metrics)
      : authoriser_(authoriser), metrics_(metrics) {}

  // As Authoriser::Authorise. `peer` is the caller's address, if that is known.
  absl::StatusOr<Caller> Admit(const Proof& proof, Role needed, const std::string& peer);

 private:
  using Clock = std::chrono::steady_clock;

  const Authoriser* authoriser_;
  Metrics* metrics_;
  std::atomic<Clock::time_point> quiet_until_ = Clock::time_point::min();
};

}  // namespace whatsit::server
