#pragma once

namespace whatsit::v1 {

// The largest message that either end accepts: room for the raw pixels of a 50-megapixel photo.
inline constexpr int kMaxMessageBytes = 256 << 20;

}  // namespace whatsit::v1
