#pragma once

// The settings of a connection on which both of its ends must agree.

namespace whatsit::v1 {

// The largest message: room for the raw pixels of a 50-megapixel photo.
inline constexpr int kMaxMessageBytes = 256 << 20;

// During a call each end pings the other, so that a stream to a peer that has vanished ends.
inline constexpr int kPingIntervalMilliseconds = 20'000;
inline constexpr int kPingTimeoutMilliseconds = 40'000;

}  // namespace whatsit::v1
