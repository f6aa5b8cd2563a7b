#include "core/codec/decode.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "core/codec/formats.h"
#include "core/codec/orientation.h"

namespace whatsit {
namespace {

using std::string_view_literals::operator""sv;

struct Signature {
  // How a file starts; '?' stands for any byte.
  std::string_view start;
  absl::StatusOr<codec::StoredImage> (*read)(std::string_view bytes, codec::SizeCheck check_size);
};

constexpr auto kSignatures = std::to_array<Signature>({
    {"\xFF\xD8\xFF", codec::ReadJpeg},
    {"\x89PNG", codec::ReadPng},
    {"RIFF????WEBP", codec::ReadWebp},
    {"????ftyphei", codec::ReadHeic},
    {"????ftyphev", codec::ReadHeic},
    {"????ftypmif1", codec::ReadHeic},
    {"????ftypmsf1", codec::ReadHeic},
    {"II*\0"sv, codec::ReadTiff},
    {"MM\0*"sv, codec::ReadTiff},
    {"II+\0"sv, codec::ReadTiff},
    {"MM\0+"sv, codec::ReadTiff},
    {"BM", codec::ReadBmp},
    {"P1", codec::ReadPnm},
    {"P2", codec::ReadPnm},
    {"P3", codec::ReadPnm},
    {"P4", codec::ReadPnm},
    {"P5", codec::ReadPnm},
    {"P6", codec::ReadPnm},
});

bool Matches(const Signature& signature, std::string_view bytes) {
  return std::ranges::equal(signature.start, bytes.substr(0, signature.start.size()),
                            [](char wanted, char byte) { return wanted == '?' || wanted == byte; });
}

absl::StatusOr<codec::StoredImage> Read(std::string_view bytes, codec::SizeCheck check_size) {
  for (const Signature& signature : kSignatures) {
    if (Matches(signature, bytes)) return signature.read(bytes, check_size);
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "cannot decode the image: ", bytes.empty() ? "it is empty" : "its format is not supported",
      "; use JPEG, PNG, WebP, HEIC, TIFF, BMP or PNM"));
}

absl::StatusOr<codec::StoredImage> ReadUpright(std::string_view bytes) {
  ASSIGN_OR_RETURN(codec::StoredImage image, Read(bytes, CheckImageSize));
  image.samples = codec::SetUpright(image.samples, std::exchange(image.orientation, 1));
  return image;
}

}  // namespace

absl::Status codec::Unreadable(const std::string& format, const std::string& reason) {
  return absl::InvalidArgumentError(absl::StrCat("cannot decode the ", format, " image: ", reason,
                                                 "; copy or export the file again"));
}

absl::StatusOr<int64_t> CountPixels(std::string_view bytes) {
  std::optional<int64_t> pixels;
  const auto stop_at_header = [&](int64_t width, int64_t height) {
    RETURN_IF_ERROR(CheckImageSize(width, height));
    pixels = width * height;
    return absl::CancelledError();
  };
  absl::Status status = Read(bytes, stop_at_header).status();
  if (!pixels) return status;
  return *pixels;
}

absl::StatusOr<Picture> DecodePicture(std::string_view bytes) {
  ASSIGN_OR_RETURN(codec::StoredImage image, ReadUpright(bytes));
  if (image.white) image.samples.convertTo(image.samples, CV_8U, 255.0 / *image.white);
  return PictureFromSamples(image.samples);
}

absl::StatusOr<cv::Mat1b> DecodeMask(std::string_view bytes) {
  ASSIGN_OR_RETURN(const codec::StoredImage image, ReadUpright(bytes));
  if (!image.lossy) return MaskFromSamples(image.samples);
  const cv::Mat values = image.samples.reshape(1);
  const cv::Mat bright = values > cv::norm(values, cv::NORM_INF) / 2;
  return MaskFromSamples(bright.reshape(image.samples.channels()));
}

absl::StatusOr<cv::Mat1f> DecodeDepth(std::string_view bytes,
                                      std::optional<double> metres_per_unit) {
  ASSIGN_OR_RETURN(const codec::StoredImage image, ReadUpright(bytes));
  return DepthFromSamples(image.samples, metres_per_unit);
}

}  // namespace whatsit
