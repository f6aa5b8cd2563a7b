#include "server/admission/allowance.h"

#include "absl/strings/cord.h"
#include "absl/strings/str_format.h"
#include "server/admission/busy.h"

namespace whatsit::server {
namespace {

constexpr char kBusyPayload[] = "whatsit/busy";

}  // namespace

absl::StatusOr<Allowance::Share> Allowance::Take(int64_t amount) {
  for (int64_t taken = taken_; amount <= capacity_ - taken;) {
    if (taken_.compare_exchange_weak(taken, taken + amount)) return Share(this, {amount});
  }
  return BusyError(absl::StrFormat("the server is busy, at its limit of %d %s; try again shortly",
                                   capacity_, what_));
}

absl::Status BusyError(const std::string& message) {
  absl::Status busy = absl::ResourceExhaustedError(message);
  busy.SetPayload(kBusyPayload, absl::Cord());
  return busy;
}

bool IsBusy(const absl::Status& status) { return status.GetPayload(kBusyPayload).has_value(); }

}  // namespace whatsit::server
