// jpeglib.h needs FILE and size_t, and jerror.h needs jpeglib.h.
// clang-format off
#include <cstdio>
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <algorithm>
#include <csetjmp>
#include <cstdlib>
#include <opencv2/core.hpp>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "core/codec/encode.h"
#include "core/codec/formats.h"
#include "core/codec/orientation.h"
#include "core/image/samples.h"

namespace whatsit {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
// Each scan of a progressive file costs a pass over the image. Encoders write about ten.
constexpr int kMaxScans = 200;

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

  const char* reason() const { return msg_code == JWRN_JPEG_EOF ? codec::kTruncated : message_; }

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

int Orientation(const jpeg_decompress_struct& info) {
  for (auto* marker = info.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (data.starts_with(codec::kExifPrefix)) return codec::ExifOrientation(data);
  }
  return 1;
}

// JPEG files hold CMYK as Adobe writes it, inverted: 255 is no ink.
cv::Mat3b RgbFromInks(const cv::Mat4b& inks) {
  cv::Mat3b rgb(inks.size());
  std::transform(inks.begin(), inks.end(), rgb.begin(), [](const cv::Vec4b& ink) {
    return cv::Vec3b(ink[0], ink[1], ink[2]) * (ink[3] / 255.0);
  });
  return rgb;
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
  jpeg_decompress_struct info{.err = &errors};
  const absl::Cleanup destroy = [&] { jpeg_destroy_decompress(&info); };
  const bool has_header = errors.Try([&] {
    jpeg_create_decompress(&info);
    info.progress = &progress;
    jpeg_mem_src(&info, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&info, kExifMarker, /*length_limit=*/0xFFFF);
    jpeg_read_header(&info, /*require_image=*/TRUE);
    jpeg_calc_output_dimensions(&info);
  });
  if (!has_header) return Unreadable("JPEG", errors.reason());
  RETURN_IF_ERROR(check_size(info.output_width, info.output_height));
  if (info.out_color_space == JCS_UNKNOWN) return Unreadable("JPEG", "its colours are unknown");

  cv::Mat samples(static_cast<int>(info.output_height), static_cast<int>(info.output_width),
                  CV_8UC(info.output_components));
  if (!errors.Try([&] { ReadRows(info, samples); })) return Unreadable("JPEG", errors.reason());
  if (info.out_color_space == JCS_CMYK) samples = RgbFromInks(samples);
  return StoredImage{.samples = samples, .orientation = Orientation(info), .lossy = true};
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
