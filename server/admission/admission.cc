#include "server/admission/admission.h"

namespace whatsit::server {
namespace {

constexpr int64_t kMebibyte = 1 << 20;
constexpr int64_t kMegapixel = 1'000'000;

}  // namespace

Admission::Admission(int threads, const Limits& limits)
    : lanes{Allowance(threads + limits.queue, "recognitions that run or wait"),
            Allowance(limits.watches, "Watch streams"),
            Allowance(128, "uploads and Train calls"),
            Allowance(128, "exports, followed trainings and reflection streams"),
            Allowance(4, "backups, restores and imports"),
            Allowance(128, "calls about objects, models and status")},
      recognition_bytes(512 * kMebibyte, "bytes of frames to recognise"),
      stream_bytes(1024 * kMebibyte, "bytes held for streams"),
      recognitions(threads, limits.megapixels * kMegapixel),
      watch_turns(threads, 0),
      uploads(threads, limits.megapixels * kMegapixel),
      stall_timeout(limits.stall_timeout) {}

int Admission::SeatCount() const {
  int64_t count = 0;
  for (const Allowance& lane : lanes) count += lane.capacity();
  return static_cast<int>(count);
}

}  // namespace whatsit::server
