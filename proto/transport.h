#pragma once

#include <grpc/grpc.h>

#include <mutex>

// What both ends of a connection have in common.

namespace whatsit::v1 {

// The largest message: room for the raw pixels of a 50-megapixel photo.
inline constexpr int kMaxMessageBytes = 256 << 20;

// During a call each end pings the other, so that a stream to a peer that has vanished ends.
inline constexpr int kPingIntervalMilliseconds = 20'000;
inline constexpr int kPingTimeoutMilliseconds = 40'000;

// Otherwise gRPC shuts itself down with its last channel or server. After a large message, version
// 1.51 can take ten seconds over that, waiting for a poller that nothing wakes.
inline void KeepGrpcRunningUntilExit() {
  static std::once_flag once;
  std::call_once(once, grpc_init);
}

}  // namespace whatsit::v1
