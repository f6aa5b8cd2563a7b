#include <libheif/heif.h>

#include <algorithm>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "core/base/status.h"
#include "core/codec/formats.h"

namespace whatsit::codec {
namespace {

// How far the coded pixels may reach past the picture, to fill whole tiles.
constexpr int kMaxPadding = 1024;
// libheif's limit is a square, which a long thin picture would stretch far past its own area.
constexpr int kMaxAspectRatio = 8;

absl::Status Check(const heif_error& error) {
  if (error.code == heif_error_Ok) return absl::OkStatus();
  if (error.subcode == heif_suberror_End_of_data) return Unreadable("HEIC", kTruncated);
  return Unreadable("HEIC", std::string(absl::StripAsciiWhitespace(error.message)));
}

// libheif applies the container's rotation and mirroring, of which any EXIF orientation is a copy.
absl::StatusOr<cv::Mat> Decode(const heif_image_handle& handle) {
  const bool has_alpha = heif_image_handle_has_alpha_channel(&handle) != 0;
  const std::unique_ptr<heif_decoding_options, decltype(&heif_decoding_options_free)> options(
      heif_decoding_options_alloc(), heif_decoding_options_free);
  options->convert_hdr_to_8bit = 1;
  heif_image* image = nullptr;
  const absl::Cleanup release = [&] { heif_image_release(image); };
  RETURN_IF_ERROR(Check(heif_decode_image(
      &handle, &image, heif_colorspace_RGB,
      has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, options.get())));
  int step = 0;
  uint8_t* pixels = heif_image_get_plane(image, heif_channel_interleaved, &step);
  if (pixels == nullptr) return Unreadable("HEIC", "it has no pixels");
  return cv::Mat(heif_image_get_height(image, heif_channel_interleaved),
                 heif_image_get_width(image, heif_channel_interleaved),
                 has_alpha ? CV_8UC4 : CV_8UC3, pixels, step)
      .clone();
}

}  // namespace

absl::StatusOr<StoredImage> ReadHeic(std::string_view bytes, SizeCheck check_size) {
  const std::unique_ptr<heif_context, decltype(&heif_context_free)> context(heif_context_alloc(),
                                                                            heif_context_free);
  RETURN_IF_ERROR(Check(heif_context_read_from_memory_without_copy(context.get(), bytes.data(),
                                                                   bytes.size(), nullptr)));
  heif_image_handle* handle = nullptr;
  const absl::Cleanup release = [&] { heif_image_handle_release(handle); };
  RETURN_IF_ERROR(Check(heif_context_get_primary_image_handle(context.get(), &handle)));
  const int width = heif_image_handle_get_width(handle);
  const int height = heif_image_handle_get_height(handle);
  RETURN_IF_ERROR(check_size(width, height));
  // A grid of tiles and the coded stream each state a size of their own, which need not agree.
  const int side = std::min(std::max(width, height), kMaxAspectRatio * std::min(width, height));
  heif_context_set_maximum_image_size_limit(context.get(), side + kMaxPadding);
  ASSIGN_OR_RETURN(const cv::Mat samples, Decode(*handle));
  return StoredImage{.samples = samples, .lossy = true};
}

}  // namespace whatsit::codec
