#pragma once

namespace whatsit {

// That of the common VGA depth cameras, in pixels. It stands in where intrinsics are missing.
inline constexpr double kUsualFocalLength = 570;

}  // namespace whatsit
