#include "core/codec/orientation.h"

#include <libexif/exif-data.h>

#include <memory>
#include <opencv2/core.hpp>
#include <string>

namespace whatsit::codec {

int ExifOrientation(std::string_view exif) {
  if (exif.empty()) return 1;
  std::string block(exif.starts_with(kExifPrefix) ? "" : kExifPrefix);
  block += exif;
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()),
      exif_data_unref);
  if (!data) return 1;
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

cv::Mat SetUpright(const cv::Mat& samples, int orientation) {
  if (orientation < 2 || orientation > 8) return samples;
  // 5 to 8 are 1 to 4 with rows and columns exchanged.
  cv::Mat upright = orientation >= 5 ? cv::Mat(samples.t()) : samples.clone();
  constexpr int kLeftRight = 1;
  constexpr int kBothWays = -1;
  constexpr int kTopBottom = 0;
  constexpr int kFlips[] = {kLeftRight, kBothWays, kTopBottom};
  if (const int flip = (orientation - 1) % 4; flip > 0)
    cv::flip(upright, upright, kFlips[flip - 1]);
  return upright;
}

}  // namespace whatsit::codec
