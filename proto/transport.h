#pragma once

#include <grpc/grpc.h>

#include <cstddef>
#include <mutex>

// What both ends of a connection have in common.

namespace whatsit::v1 {

// The largest message: room for the raw pixels of a 50-megapixel photo.
inline constexpr int kMaxMessageBytes = 256 << 20;

// Views are sent and stored in batches, which end at either of these.
inline constexpr size_t kBatchViews = 256;
inline constexpr size_t kBatchBytes = 32 << 20;

// During a call each end pings the other, so that a stream to a peer that has vanished ends.
inline constexpr int kPingIntervalMilliseconds = 20'000;
inline constexpr int kPingTimeoutMilliseconds = 40'000;

// The trailing metadata of a call that the server was too busy for. It may be made again.
inline constexpr char kBusyKey[] = "whatsit-busy";

// Otherwise gRPC shuts itself down with its last channel or server. After a large message, version
// 1.51 can take ten seconds over that, waiting for a poller that nothing wakes.
inline void KeepGrpcRunningUntilExit() {
  static std::once_flag once;
  std::call_once(once, grpc_init);
}

}  // namespace whatsit::v1
