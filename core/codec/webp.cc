#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

#include "core/base/status.h"
#include "core/codec/formats.h"
#include "core/codec/orientation.h"

namespace whatsit::codec {
namespace {

constexpr int kLossyFormat = 1;

int Orientation(const WebPDemuxer& container) {
  WebPChunkIterator exif;
  if (WebPDemuxGetChunk(&container, "EXIF", 1, &exif) == 0) return 1;
  const int orientation =
      ExifOrientation({reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size});
  WebPDemuxReleaseChunkIterator(&exif);
  return orientation;
}

}  // namespace

absl::StatusOr<StoredImage> ReadWebp(std::string_view bytes, SizeCheck check_size) {
  const WebPData data{reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> container(WebPDemux(&data),
                                                                           WebPDemuxDelete);
  WebPBitstreamFeatures features;
  if (!container || WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK) {
    return Unreadable("WebP", "it is truncated or damaged");
  }
  if (features.has_animation != 0) return Unreadable("WebP", "it is an animation, not a still");
  RETURN_IF_ERROR(check_size(features.width, features.height));

  const bool has_alpha = features.has_alpha != 0;
  cv::Mat samples(features.height, features.width, has_alpha ? CV_8UC4 : CV_8UC3);
  const auto decode = has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
  if (decode(data.bytes, data.size, samples.data, samples.step * samples.rows,
             static_cast<int>(samples.step)) == nullptr) {
    return Unreadable("WebP", "it is damaged");
  }
  return StoredImage{.samples = samples,
                     .orientation = Orientation(*container),
                     .lossy = features.format == kLossyFormat};
}

}  // namespace whatsit::codec
