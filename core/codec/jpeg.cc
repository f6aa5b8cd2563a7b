// jpeglib.h needs FILE and size_t, and jerror.h needs jpeglib.h.
// clang-format off
#include <cstdio>
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <algorithm>
#include <csetjmp>
#include <cstdlib>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "core/codec/encode.h"
#include "core/codec/formats.h"
#include "core/codec/inks.h"
#include "core/codec/orientation.h"
#include "core/image/samples.h"

namespace whatsit {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
// Each scan of a progressive file costs a pass over the image. Encoders write 6 to 18.
constexpr int kMaxScans = 50;

// Catches libjpeg's failures, which it reports by a long jump.
class JpegErrors : public jpeg_error_mgr {
 public:
  JpegErrors() {
    jpeg_std_error(this);
    error_exit = Fail;
    emit_message = Warn;
  }

  // False if libjpeg failed within `calls`, which must hold nothing that has a destructor.
  bool Try(absl::FunctionRef<void()> calls) {
    if (setjmp(jump_) != 0) return false;
    calls();
    return true;
  }

  const char* reason() const {
    if (msg_code == JERR_BAD_SCAN_SCRIPT) return "it has too many scans";
    return msg_code == JWRN_JPEG_EOF ? codec::kTruncated : message_;
  }

 private:
  [[noreturn]] static void Fail(j_common_ptr info) {
    auto* self = static_cast<JpegErrors*>(info->err);
    self->format_message(info, self->message_);
    std::longjmp(self->jump_, 1);
  }

  // After these warnings libjpeg would make up the missing pixels. Its others are harmless.
  static void Warn(j_common_ptr info, int /*level*/) {
    const int code = info->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC) {
      Fail(info);
    }
  }

  std::jmp_buf jump_{};
  char message_[JMSG_LENGTH_MAX] = {};
};

void LimitScans(j_common_ptr info) {
  if (reinterpret_cast<j_decompress_ptr>(info)->input_scan_number > kMaxScans) {
    ERREXIT1(info, JERR_BAD_SCAN_SCRIPT, kMaxScans);
  }
}

// Points the string_view in `client_data` at the first block of EXIF data. libjpeg's own way to
// keep markers takes time in the square of their number.
boolean FindExif(j_decompress_ptr info) {
  jpeg_source_mgr& source = *info->src;
  const JOCTET* start = source.next_input_byte;
  const size_t size = source.bytes_in_buffer < 2 ? 2 : std::max(start[0] << 8 | start[1], 2);
  if (size > source.bytes_in_buffer) ERREXIT(info, JWRN_JPEG_EOF);
  const std::string_view block(reinterpret_cast<const char*>(start + 2), size - 2);
  auto& exif = *static_cast<std::string_view*>(info->client_data);
  if (exif.empty() && block.starts_with(codec::kExifPrefix)) exif = block;
  source.next_input_byte += size;
  source.bytes_in_buffer -= size;
  return TRUE;
}

void ReadRows(jpeg_decompress_struct& info, cv::Mat& samples) {
  jpeg_start_decompress(&info);
  for (int y = 0; y < samples.rows; ++y) {
    JSAMPROW row = samples.ptr(y);
    jpeg_read_scanlines(&info, &row, 1);
  }
}

void WriteRows(const cv::Mat3b& rgb, int quality, jpeg_compress_struct& info) {
  info.image_width = rgb.cols;
  info.image_height = rgb.rows;
  info.input_components = 3;
  info.in_color_space = JCS_RGB;
  jpeg_set_defaults(&info);
  jpeg_set_quality(&info, quality, /*force_baseline=*/TRUE);
  jpeg_start_compress(&info, /*write_all_tables=*/TRUE);
  for (int y = 0; y < rgb.rows; ++y) {
    auto* row = const_cast<JSAMPROW>(rgb.ptr(y));
    jpeg_write_scanlines(&info, &row, 1);
  }
  jpeg_finish_compress(&info);
}

}  // namespace

absl::StatusOr<codec::StoredImage> codec::ReadJpeg(std::string_view bytes, SizeCheck check_size) {
  JpegErrors errors;
  jpeg_progress_mgr progress{.progress_monitor = LimitScans};
  std::string_view exif;
  jpeg_decompress_struct info{.err = &errors, .client_data = &exif};
  const absl::Cleanup destroy = [&] { jpeg_destroy_decompress(&info); };
  const bool has_header = errors.Try([&] {
    jpeg_create_decompress(&info);
    info.progress = &progress;
    jpeg_mem_src(&info, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_set_marker_processor(&info, kExifMarker, FindExif);
    jpeg_read_header(&info, /*require_image=*/TRUE);
    jpeg_calc_output_dimensions(&info);
  });
  if (!has_header) return Unreadable("JPEG", errors.reason());
  RETURN_IF_ERROR(check_size(info.output_width, info.output_height));
  if (info.out_color_space == JCS_UNKNOWN) return Unreadable("JPEG", "its colours are unknown");

  cv::Mat samples(static_cast<int>(info.output_height), static_cast<int>(info.output_width),
                  CV_8UC(info.output_components));
  if (!errors.Try([&] { ReadRows(info, samples); })) return Unreadable("JPEG", errors.reason());
  // JPEG files hold CMYK as Adobe writes it.
  if (info.out_color_space == JCS_CMYK) samples = RgbFromInvertedInks(samples);
  return StoredImage{.samples = samples, .orientation = ExifOrientation(exif), .lossy = true};
}

absl::StatusOr<std::string> EncodeJpeg(const cv::Mat3b& rgb, int quality) {
  RETURN_IF_ERROR(CheckImageSize(rgb.cols, rgb.rows));
  JpegErrors errors;
  jpeg_compress_struct info{.err = &errors};
  unsigned char* buffer = nullptr;
  unsigned long size = 0;
  const absl::Cleanup destroy = [&] {
    jpeg_destroy_compress(&info);
    std::free(buffer);
  };
  const bool written = errors.Try([&] {
    jpeg_create_compress(&info);
    jpeg_mem_dest(&info, &buffer, &size);
    WriteRows(rgb, quality, info);
  });
  if (!written) return absl::InternalError(absl::StrCat("cannot encode a JPEG: ", errors.reason()));
  return std::string(reinterpret_cast<const char*>(buffer), size);
}

}  // namespace whatsit
