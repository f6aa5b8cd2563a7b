// jpeglib.h needs FILE and size_t.
// clang-format off
#include <cstdio>
#include <jpeglib.h>
// clang-format on

#include <libheif/heif.h>
#include <png.h>
#include <tiffio.h>
#include <webp/encode.h>

#include <cmath>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "client/cli/sources/files.h"
#include "core/codec/decode.h"
#include "core/codec/encode.h"
#include "tests/support/programs.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

using std::string_literals::operator""s;
constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

// Smooth, so that lossy formats keep it, and unlike itself under every turn and flip.
cv::Mat3b Ramp(int width = 96, int height = 64) {
  cv::Mat3b rgb(height, width);
  rgb.forEach([&](cv::Vec3b& pixel, const int* at) {
    pixel = cv::Vec3b(255 * at[1] / width, 255 * at[0] / height, 90);
  });
  return rgb;
}

double MeanError(const cv::Mat& a, const cv::Mat& b) {
  if (a.size() != b.size() || a.type() != b.type()) return INFINITY;
  return cv::norm(a, b, cv::NORM_L1) / static_cast<double>(a.total() * a.channels());
}

std::string Bytes(const cv::Mat& samples) { return {samples.datastart, samples.dataend}; }

std::string LittleEndian(const std::vector<int>& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(int)};
}

std::string Jpeg(const cv::Mat& samples, J_COLOR_SPACE space, bool progressive = false) {
  jpeg_error_mgr errors;
  jpeg_compress_struct info{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&info);
  std::string bytes(1 << 16, '\0');
  auto* buffer = reinterpret_cast<unsigned char*>(bytes.data());
  unsigned long size = bytes.size();
  jpeg_mem_dest(&info, &buffer, &size);
  info.image_width = samples.cols;
  info.image_height = samples.rows;
  info.input_components = samples.channels();
  info.in_color_space = space;
  jpeg_set_defaults(&info);
  if (progressive) jpeg_simple_progression(&info);
  jpeg_start_compress(&info, TRUE);
  for (int y = 0; y < samples.rows; ++y) {
    auto* row = const_cast<JSAMPROW>(samples.ptr(y));
    jpeg_write_scanlines(&info, &row, 1);
  }
  jpeg_finish_compress(&info);
  jpeg_destroy_compress(&info);
  return bytes.substr(0, size);
}

std::string WithOrientation(std::string jpeg, int orientation) {
  return jpeg.insert(2,
                     "\xFF\xE1\0\x22"
                     "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                         static_cast<char>(orientation) + std::string(6, '\0'));
}

std::string Webp(const cv::Mat3b& rgb) {
  uint8_t* data = nullptr;
  const size_t size = WebPEncodeLosslessRGB(rgb.data, rgb.cols, rgb.rows, rgb.cols * 3, &data);
  std::string bytes(data, data + size);
  WebPFree(data);
  return bytes;
}

// Empty if this libheif has no encoder.
std::string Heic(const cv::Mat3b& rgb) {
  const TemporaryFolder folder;
  heif_context* context = heif_context_alloc();
  heif_encoder* encoder = nullptr;
  if (heif_context_get_encoder_for_format(context, heif_compression_HEVC, &encoder).code == 0) {
    heif_image* image = nullptr;
    heif_image_create(rgb.cols, rgb.rows, heif_colorspace_RGB, heif_chroma_interleaved_RGB, &image);
    heif_image_add_plane(image, heif_channel_interleaved, rgb.cols, rgb.rows, 8);
    int step = 0;
    uint8_t* plane = heif_image_get_plane(image, heif_channel_interleaved, &step);
    rgb.copyTo(cv::Mat(rgb.size(), CV_8UC3, plane, step));
    heif_encoder_set_lossy_quality(encoder, 90);
    heif_context_encode_image(context, image, encoder, nullptr, nullptr);
    heif_context_write_to_file(context, (folder / "a.heic").c_str());
    heif_image_release(image);
    heif_encoder_release(encoder);
  }
  heif_context_free(context);
  return cli::ReadFile(folder / "a.heic").value_or("");
}

// Big-endian, so that wide samples need swapping.
std::string Tiff(const cv::Mat& samples, int orientation = 1) {
  const TemporaryFolder folder;
  TIFF* tiff = TIFFOpen((folder / "a.tif").c_str(), "wb");
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, samples.cols);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, samples.rows);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, samples.channels());
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(samples.elemSize1() * 8));
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
               samples.depth() == CV_32F ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
               samples.channels() == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_ORIENTATION, orientation);
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 5);
  cv::Mat swapped_in_place = samples.clone();
  for (int y = 0; y < samples.rows; ++y) TIFFWriteScanline(tiff, swapped_in_place.ptr(y), y);
  TIFFClose(tiff);
  return *cli::ReadFile(folder / "a.tif");
}

std::string BmpHeader(int width, int height) {
  return "BM" + LittleEndian({0, 0, 54, 40, width, height, 24 << 16 | 1, 0, 0, 0, 0, 0, 0});
}

std::string Bmp(const cv::Mat3b& rgb) {
  std::string bytes = BmpHeader(rgb.cols, rgb.rows);
  for (int y = rgb.rows - 1; y >= 0; --y) {
    for (const cv::Vec3b& p : cv::Mat3b(rgb.row(y))) bytes += Bytes(cv::Mat1b({p[2], p[1], p[0]}));
  }
  return bytes;
}

struct Format {
  const char* name;
  std::string (*encode)(const cv::Mat3b&);
  double tolerance = 0;
};

class EveryFormat : public testing::TestWithParam<Format> {
 protected:
  void SetUp() override {
    if (bytes_.empty()) GTEST_SKIP() << "the library can read this format but not write it";
  }
  const std::string bytes_ = GetParam().encode(Ramp());
};

INSTANTIATE_TEST_SUITE_P(
    Codec, EveryFormat,
    testing::Values(
        Format{"Jpeg", [](const cv::Mat3b& rgb) { return *EncodeJpeg(rgb, 95); }, 2},
        Format{"Progressive", [](const cv::Mat3b& rgb) { return Jpeg(rgb, JCS_RGB, true); }, 2},
        Format{"Png", [](const cv::Mat3b& rgb) { return *EncodePng(rgb); }}, Format{"Webp", Webp},
        Format{"Heic", Heic, 3}, Format{"Tiff", [](const cv::Mat3b& rgb) { return Tiff(rgb); }},
        Format{"Bmp", Bmp},
        Format{"Pnm",
               [](const cv::Mat3b& rgb) { return "P6\n# note\n96 64\n255\n" + Bytes(rgb); }}),
    [](const auto& test) { return test.param.name; });

TEST_P(EveryFormat, GivesBackThePixelsAndNoMask) {
  ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(bytes_));
  EXPECT_LE(MeanError(picture.rgb, Ramp()), GetParam().tolerance);
  EXPECT_TRUE(picture.mask.empty());
}

TEST_P(EveryFormat, IsRefusedWhereverItIsCutOff) {
  for (size_t percent = 0; percent < 100; percent += 3) {
    EXPECT_THAT(DecodePicture(bytes_.substr(0, bytes_.size() * percent / 100)),
                FailsWith(kInvalid, "cannot decode"))
        << percent;
  }
}

// Where EXIF says that the stored pixel (x, y) belongs.
cv::Mat3b Upright(const cv::Mat3b& stored, int orientation) {
  cv::Mat3b upright(orientation >= 5 ? cv::Size(stored.rows, stored.cols) : stored.size());
  for (int y = 0; y < stored.rows; ++y) {
    for (int x = 0; x < stored.cols; ++x) {
      const int rx = stored.cols - 1 - x;
      const int ry = stored.rows - 1 - y;
      const cv::Point places[] = {{x, y}, {rx, y}, {rx, ry}, {x, ry},
                                  {y, x}, {ry, x}, {ry, rx}, {y, rx}};
      upright(places[orientation - 1]) = stored(y, x);
    }
  }
  return upright;
}

TEST(DecodePicture, UndoesAllEightOrientations) {
  for (int orientation = 1; orientation <= 8; ++orientation) {
    for (const std::string& bytes :
         {WithOrientation(*EncodeJpeg(Ramp(), 95), orientation), Tiff(Ramp(), orientation)}) {
      ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(bytes));
      EXPECT_LE(MeanError(picture.rgb, Upright(Ramp(), orientation)), 2) << orientation;
    }
  }
}

TEST(DecodePicture, TakesGreyOfAnyDepth) {
  const cv::Mat1b grey(8, 8, 102);
  const cv::Mat1w wide(8, 8, 102 * 257);
  for (const std::string& bytes : {*EncodePng(grey), *EncodePng(wide), Tiff(grey), Tiff(wide),
                                   Jpeg(grey, JCS_GRAYSCALE), "P2 1 1 1000 400"s}) {
    ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(bytes));
    EXPECT_EQ(picture.rgb(0, 0), cv::Vec3b::all(102));
  }
}

TEST(DecodePicture, TakesCmyk) {
  const cv::Mat4b inverted_inks(8, 8, cv::Vec4b(255, 128, 0, 204));
  ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(Jpeg(inverted_inks, JCS_CMYK)));
  EXPECT_LE(MeanError(picture.rgb, cv::Mat3b(8, 8, cv::Vec3b(204, 102, 0))), 1);
}

TEST(DecodePicture, TakesAPaletteWithItsTransparency) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = 2,
                  .height = 1,
                  .format = PNG_FORMAT_RGBA_COLORMAP,
                  .colormap_entries = 2};
  const uint8_t palette[] = {0, 0, 0, 0, 10, 20, 30, 255};
  const uint8_t indices[] = {1, 0};
  std::string bytes(1000, '\0');
  size_t size = bytes.size();
  ASSERT_TRUE(png_image_write_to_memory(&image, bytes.data(), &size, 0, indices, 0, palette));
  ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(bytes.substr(0, size)));
  EXPECT_EQ(picture.rgb(0, 0), cv::Vec3b(10, 20, 30));
  EXPECT_EQ(Bytes(picture.mask), "\xFF\0"s);
}

TEST(DecodePicture, MakesNoMaskOfAnOpaqueAlpha) {
  const cv::Mat4b opaque(4, 4, cv::Vec4b(1, 2, 3, 255));
  ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(*EncodePng(opaque)));
  EXPECT_TRUE(picture.mask.empty());
}

TEST(DecodePicture, TakesAFiftyMegapixelPhoto) {
  const cv::Mat3b photo(6144, 8192, cv::Vec3b(9, 9, 9));
  ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(*EncodeJpeg(photo, 80)));
  EXPECT_EQ(picture.rgb.size(), photo.size());
}

TEST(DecodePicture, RefusesAHugeImageFromItsHeader) {
  std::string jpeg = *EncodeJpeg(Ramp(), 80);
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\x75\x30\x75\x30");
  for (const std::string& bytes : {jpeg, BmpHeader(30000, 30000), "P5 30000 30000 255 "s}) {
    EXPECT_THAT(DecodePicture(bytes), FailsWith(kInvalid, "30000x30000 is too large"));
  }
}

TEST(DecodePicture, ListsTheFormatsThatWork) {
  EXPECT_THAT(DecodePicture("GIF89a and so on"),
              FailsWith(kInvalid, "JPEG, PNG, WebP, HEIC, TIFF, BMP or PNM"));
}

TEST(DecodeMask, AgreesHoweverTheObjectIsMarked) {
  cv::Mat1b truth = cv::Mat1b::zeros(20, 20);
  truth(cv::Rect(3, 5, 9, 10)) = 255;
  const cv::Mat1b zero = cv::Mat1b::zeros(truth.size());
  cv::Mat blue;
  cv::merge(std::vector<cv::Mat>{zero, zero, truth}, blue);
  cv::Mat cut_out;
  cv::merge(std::vector<cv::Mat>{zero, zero, zero, truth}, cut_out);
  const cv::Mat1b ones = truth / 255;
  for (const std::string& bytes :
       {*EncodePng(truth), *EncodePng(ones), *EncodePng(cv::Mat1w(ones)), *EncodePng(blue),
        *EncodePng(cut_out), Tiff(ones), Jpeg(truth, JCS_GRAYSCALE)}) {
    ASSERT_OK_AND_ASSIGN(const cv::Mat1b mask, DecodeMask(bytes));
    EXPECT_EQ(MeanError(mask, truth), 0);
  }
}

TEST(DecodeMask, TakesBitmapsInWhichOneIsBlack) {
  for (const std::string& bytes : {"P1 3 1 010"s, "P4 3 1 \x40"s}) {
    ASSERT_OK_AND_ASSIGN(const cv::Mat1b mask, DecodeMask(bytes));
    EXPECT_EQ(Bytes(mask), "\xFF\0\xFF"s);
  }
}

TEST(DecodeDepth, AgreesInMillimetresMetresAndAStatedScale) {
  const cv::Mat1f truth({1, 4}, {1.25F, 0, 0, 0});
  const cv::Mat1w millimetres({1, 4}, {1250, 0, 0, 0});
  for (const absl::StatusOr<cv::Mat1f>& depth :
       {DecodeDepth(*EncodePng(millimetres)), DecodeDepth(Tiff(millimetres)),
        DecodeDepth("P5 4 1 4095 \x04\xE2\0\0\0\0\0\0"s),
        DecodeDepth(*EncodePng(millimetres * 5), 0.0002),
        DecodeDepth(Tiff(cv::Mat1f({1, 4}, {1.25F, NAN, INFINITY, -1})))}) {
    ASSERT_OK(depth);
    EXPECT_LT(MeanError(*depth, truth), 1e-6);
  }
}

TEST(DecodeDepth, RefusesAPictureOfDepthAndABadScale) {
  EXPECT_THAT(DecodeDepth(*EncodePng(Ramp())), FailsWith(kInvalid, "in colour"));
  EXPECT_THAT(DecodeDepth(*EncodePng(cv::Mat1b::ones(2, 2))), FailsWith(kInvalid, "8 bits"));
  EXPECT_THAT(DecodeDepth(*EncodePng(cv::Mat1w::ones(2, 2)), 0), FailsWith(kInvalid, "scale"));
}

TEST(Encode, TakesPartOfALargerPicture) {
  const cv::Mat3b part = Ramp()(cv::Rect(5, 7, 33, 21));
  EXPECT_EQ(MeanError(DecodePicture(*EncodePng(part))->rgb, part), 0);
  EXPECT_LE(MeanError(DecodePicture(*EncodeJpeg(part, 95))->rgb, part), 2);
}

TEST(Encode, RefusesWhatItCannotStore) {
  EXPECT_THAT(EncodePng(cv::Mat1f::ones(2, 2)), FailsWith(kInvalid, "16-bit grey"));
  EXPECT_THAT(EncodeJpeg({}, 90), FailsWith(kInvalid, "no pixels"));
}

}  // namespace
}  // namespace whatsit
