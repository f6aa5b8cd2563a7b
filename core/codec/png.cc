#include <png.h>

#include <bit>
#include <csetjmp>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "core/codec/encode.h"
#include "core/codec/formats.h"
#include "core/codec/orientation.h"
#include "core/image/samples.h"

namespace whatsit {
namespace {

// Room for libpng's reading ahead, and for the framing of short chunks.
constexpr size_t kRowSlackBytes = 128 << 10;

// libpng's simplified reader would apply gamma to 16-bit samples, which may be depth.
class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : unread_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, Fail, IgnoreWarning)),
        info_(png_create_info_struct(png_)) {}
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  absl::StatusOr<cv::Mat> Read(codec::SizeCheck check_size) {
    if (info_ == nullptr) return absl::ResourceExhaustedError("no memory to decode a PNG");
    RETURN_IF_ERROR(Try([this] { ReadHeader(); }));
    const int64_t width = png_get_image_width(png_, info_);
    const int64_t height = png_get_image_height(png_, info_);
    RETURN_IF_ERROR(check_size(width, height));
    RETURN_IF_ERROR(Try([this] { ChooseSamples(); }));
    const int depth = png_get_bit_depth(png_, info_) == 16 ? CV_16U : CV_8U;
    cv::Mat samples(static_cast<int>(height), static_cast<int>(width),
                    CV_MAKETYPE(depth, png_get_channels(png_, info_)));
    RETURN_IF_ERROR(Try([&] { ReadRows(samples); }));
    return samples;
  }

 private:
  // libpng fails by a long jump, so `calls` must hold nothing that has a destructor.
  absl::Status Try(absl::FunctionRef<void()> calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) return codec::Unreadable("PNG", reason_);
    calls();
    return absl::OkStatus();
  }

  void ReadHeader() {
    png_set_read_fn(png_, this, Supply);
    // Skips text, colour profiles and EXIF data, which get all the memory that they ask for.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    // The caller's limits are lower, and explain themselves.
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png_, info_);
  }

  void ChooseSamples() {
    png_set_expand(png_);
    if (std::endian::native == std::endian::little) png_set_swap(png_);
    passes_ = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
  }

  void ReadRows(cv::Mat& samples) {
    for (int pass = 0; pass < passes_; ++pass) {
      for (int y = 0; y < samples.rows; ++y) {
        // With the last row libpng inflates all that is left, which may grow a thousandfold.
        allowance_ = 2 * samples.step + kRowSlackBytes;
        png_read_row(png_, samples.ptr(y), nullptr);
      }
    }
    allowance_ = unread_.size();
    png_read_end(png_, info_);
  }

  static void Supply(png_structp png, png_bytep out, size_t size) {
    auto& self = *static_cast<PngReader*>(png_get_io_ptr(png));
    if (size > self.unread_.size()) png_error(png, codec::kTruncated);
    if (size > self.allowance_) png_error(png, "it has far more data than pixels");
    self.unread_.remove_prefix(self.unread_.copy(reinterpret_cast<char*>(out), size));
    self.allowance_ -= size;
  }

  static void Fail(png_structp png, png_const_charp reason) {
    static_cast<PngReader*>(png_get_error_ptr(png))->reason_ = reason;
    png_longjmp(png, 1);
  }

  static void IgnoreWarning(png_structp /*png*/, png_const_charp /*warning*/) {}

  std::string_view unread_;
  // How many more bytes libpng may take.
  size_t allowance_ = unread_.size();
  std::string reason_;
  png_structp png_;
  png_infop info_;
  int passes_ = 1;
};

// Empty if there is none.
std::string_view FindExif(std::string_view bytes) {
  constexpr size_t kSignatureBytes = 8;
  // Each chunk has a length and a type before its data, and a checksum after it.
  for (size_t at = kSignatureBytes; at + 8 <= bytes.size();) {
    const size_t size = png_get_uint_32(reinterpret_cast<png_const_bytep>(bytes.data() + at));
    if (bytes.substr(at + 4, 4) == "eXIf") return bytes.substr(at + 8, size);
    at += size + 12;
  }
  return {};
}

absl::StatusOr<png_uint_32> PngFormat(int type) {
  switch (type) {
    case CV_8UC1:
      return PNG_FORMAT_GRAY;
    case CV_8UC3:
      return PNG_FORMAT_RGB;
    case CV_8UC4:
      return PNG_FORMAT_RGBA;
    case CV_16UC1:
      return PNG_FORMAT_LINEAR_Y;
    default:
      return absl::InvalidArgumentError("a PNG takes 8-bit grey, RGB or RGBA, or 16-bit grey");
  }
}

}  // namespace

absl::StatusOr<codec::StoredImage> codec::ReadPng(std::string_view bytes, SizeCheck check_size) {
  ASSIGN_OR_RETURN(const cv::Mat samples, PngReader(bytes).Read(check_size));
  return StoredImage{.samples = samples, .orientation = ExifOrientation(FindExif(bytes))};
}

absl::StatusOr<std::string> EncodePng(const cv::Mat& samples) {
  RETURN_IF_ERROR(CheckImageSize(samples.cols, samples.rows));
  ASSIGN_OR_RETURN(const png_uint_32 format, PngFormat(samples.type()));
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(samples.cols),
                  .height = static_cast<png_uint_32>(samples.rows),
                  .format = format,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, /*convert_to_8_bit=*/0, samples.data,
                                static_cast<png_int_32>(samples.step1()), nullptr) == 0) {
    return absl::InternalError(absl::StrCat("cannot encode a PNG: ", image.message));
  }
  return bytes.substr(0, size);
}

}  // namespace whatsit
