#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

namespace whatsit::codec {

inline constexpr std::string_view kExifPrefix("Exif\0\0", 6);

// The orientation in a block of EXIF data, with or without kExifPrefix. 1 if it gives none.
int ExifOrientation(std::string_view exif);

// Undoes an EXIF orientation. Any number but 2 to 8 leaves the samples as they are.
cv::Mat SetUpright(const cv::Mat& samples, int orientation);

}  // namespace whatsit::codec
