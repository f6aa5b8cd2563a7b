#pragma once

#include <array>
#include <chrono>
#include <cstdint>

#include "server/admission/allowance.h"
#include "server/admission/gate.h"

namespace whatsit::server {

// The limits that depend on the machine or the fleet. docs/operating.md lists all.
struct Limits {
  // Recognitions that may wait for a thread: a burst from a large fleet, but for crops no more than
  // a camera's frame time or two.
  int queue = 64;
  int watches = 256;
  // Decoded at once for recognitions, and as many for uploads: the largest picture with its depth
  // and mask.
  int megapixels = 200;
  // For how long a backup, a restore or an import may wait for its peer's next step.
  std::chrono::milliseconds stall_timeout = std::chrono::minutes(2);
};

// Kinds of call. Each has seats of its own, so that no kind can crowd out another.
enum class Lane {
  kRecognize,
  kWatch,
  kTeach,   // Uploads and trainings.
  kFollow,  // Streams that only read.
  kBulk,    // Backups, restores and imports.
  kBrief,   // All else.
};
inline constexpr std::array kLaneNames = {"recognize", "watch", "teach", "follow", "bulk", "brief"};

// All that bounds a server's threads and memory. Safe to share between threads.
struct Admission {
  Admission(int threads, const Limits& limits);

  Allowance& seats(Lane lane) { return lanes[static_cast<int>(lane)]; }
  // How many threads the calls can hold together.
  int SeatCount() const;

  std::array<Allowance, kLaneNames.size()> lanes;

  // The messages that calls hold. A stream may hold one for as long as its peer likes, so streams
  // do not share with recognitions.
  Allowance recognition_bytes;
  Allowance stream_bytes;

  Gate recognitions;
  // Watched frames pass this first, so that a Recognize finds few of them ahead of it.
  Gate watch_turns;
  // The decoding of uploaded views.
  Gate uploads;

  const std::chrono::milliseconds stall_timeout;
};

}  // namespace whatsit::server
