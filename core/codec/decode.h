#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/image/samples.h"

// The bytes of a JPEG, PNG, WebP, HEIC, TIFF, BMP or PNM file to upright pixels. The format is told
// from the content, and the size is checked before any pixel is stored. All are safe to call from
// several threads, and return InvalidArgument, naming the cause, for another format, a truncated or
// damaged file, or an image over the limits. core/image/samples.h says what the values mean.

namespace whatsit {

// Width times height, from the header alone, so that a caller can set memory aside before it
// decodes. Damage past the header goes unnoticed.
absl::StatusOr<int64_t> CountPixels(std::string_view bytes);

absl::StatusOr<Picture> DecodePicture(std::string_view bytes);

// In a lossy file, whose zeros do not stay zero, the brighter half marks the object.
absl::StatusOr<cv::Mat1b> DecodeMask(std::string_view bytes);

absl::StatusOr<cv::Mat1f> DecodeDepth(std::string_view bytes,
                                      std::optional<double> metres_per_unit = std::nullopt);

}  // namespace whatsit
