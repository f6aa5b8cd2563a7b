#include <png.h>
#include <tiff.h>

#include <cmath>
#include <map>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "core/codec/decode.h"
#include "core/codec/encode.h"
#include "tests/core/codec/writers.h"
#include "tests/support/status_matchers.h"

namespace whatsit::writers {
namespace {

using std::string_literals::operator""s;
constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

double MeanError(const cv::Mat& a, const cv::Mat& b) {
  if (a.size() != b.size() || a.type() != b.type()) return INFINITY;
  return cv::norm(a, b, cv::NORM_L1) / static_cast<double>(a.total() * a.channels());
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
    testing::Values(Format{"Jpeg", [](const cv::Mat3b& rgb) { return *EncodeJpeg(rgb, 95); }, 2},
                    Format{"Progressive", [](const cv::Mat3b& rgb) { return Jpeg(rgb, true); }, 2},
                    Format{"Png", [](const cv::Mat3b& rgb) { return *EncodePng(rgb); }},
                    Format{"Webp", [](const cv::Mat3b& rgb) { return Webp(rgb); }},
                    Format{"Heic", [](const cv::Mat3b& rgb) { return Heic(rgb); }, 3},
                    Format{"Tiff", [](const cv::Mat3b& rgb) { return Tiff(rgb); }},
                    Format{"TiledTiff",
                           [](const cv::Mat3b& rgb) {
                             return Tiff(rgb, {{TIFFTAG_TILEWIDTH, 64},
                                               {TIFFTAG_TILELENGTH, 48},
                                               {TIFFTAG_COMPRESSION, COMPRESSION_LZW}});
                           }},
                    Format{"Bmp", Bmp},
                    Format{"Pnm",
                           [](const cv::Mat3b& rgb) {
                             return "P6\n# note\n96 64\n255\n" + Bytes(rgb);
                           }}),
    [](const auto& test) { return test.param.name; });

TEST_P(EveryFormat, GivesBackThePixelsAndNoMask) {
  ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(bytes_));
  EXPECT_LE(MeanError(picture.rgb, Ramp()), GetParam().tolerance);
  EXPECT_TRUE(picture.mask.empty());
}

TEST_P(EveryFormat, TellsItsPixelCount) { EXPECT_EQ(CountPixels(bytes_).value_or(0), 96 * 64); }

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
    const std::string exif = Exif(orientation);
    for (const std::string& bytes :
         {JpegWithExif(Ramp(), exif), PngWithExif(Ramp(), exif), Webp(Ramp(), exif),
          Heic(Ramp(), orientation), Tiff(Ramp(), {{TIFFTAG_ORIENTATION, orientation}})}) {
      if (bytes.empty()) continue;
      ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(bytes));
      EXPECT_LE(MeanError(picture.rgb, Upright(Ramp(), orientation)), 3)
          << orientation << " of " << bytes.substr(0, 12);
    }
  }
}

TEST(DecodePicture, TakesGreyOfAnyDepth) {
  const cv::Mat1b grey(8, 8, 102);
  const cv::Mat1w wide(8, 8, 102 * 257);
  for (const std::string& bytes : {*EncodePng(grey), *EncodePng(wide), Tiff(grey), Tiff(wide),
                                   Jpeg(grey), "P2 1 1 1000 400"s}) {
    ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(bytes));
    EXPECT_EQ(picture.rgb(0, 0), cv::Vec3b::all(102));
  }
}

TEST(DecodePicture, TakesCmyk) {
  const cv::Mat4b inverted_inks(8, 8, cv::Vec4b(255, 128, 0, 204));
  const cv::Mat4b inks = ~inverted_inks;
  const cv::Mat4w wide_inks = cv::Mat4w(inks) * 257;
  const std::map<uint32_t, int> separated = {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED}};
  for (const std::string& bytes :
       {Jpeg(inverted_inks), Tiff(inks, separated), Tiff(wide_inks, separated)}) {
    ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(bytes));
    EXPECT_LE(MeanError(picture.rgb, cv::Mat3b(8, 8, cv::Vec3b(204, 102, 0))), 1);
  }
}

TEST(DecodePicture, TakesColourOfSixteenBits) {
  const cv::Mat3w wide(1, 1, cv::Vec3w(0x0A20, 0x1400, 0x1E30));
  for (const std::string& bytes : {Tiff(wide), "P6 1 1 65535 \x0A\x20\x14\0\x1E\x30"s}) {
    ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(bytes));
    EXPECT_EQ(picture.rgb(0, 0), cv::Vec3b(10, 20, 30));
  }
}

TEST(DecodePicture, MakesTheMaskOfAlphaInEveryFormat) {
  cv::Mat1b truth = cv::Mat1b::zeros(64, 64);
  truth(cv::Rect(8, 16, 24, 32)) = 255;
  const auto with_alpha = [&](int colours) {
    std::vector<cv::Mat> channels(colours, cv::Mat1b(truth.size(), 50));
    channels.push_back(truth);
    cv::Mat samples;
    cv::merge(channels, samples);
    return samples;
  };
  const cv::Mat rgba = with_alpha(3);
  for (const std::string& bytes :
       {*EncodePng(rgba), Webp(rgba), Heic(rgba), Tiff(rgba), BmpHeader(64, -64, 32) + Bytes(rgba),
        Tiff(cv::Mat_<cv::Vec2w>(with_alpha(1)) * 257),
        Tiff(with_alpha(1), {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}}),
        Tiff(with_alpha(4), {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED}})}) {
    if (bytes.empty()) continue;
    ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(bytes));
    EXPECT_EQ(MeanError(picture.mask, truth), 0) << bytes.size();
  }
}

TEST(DecodePicture, RefusesATiffThatIsCutOffInItsPalette) {
  const std::string bytes = Tiff(cv::Mat1b(4, 4, 10), {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}});
  ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(bytes));
  EXPECT_EQ(picture.rgb(0, 0), cv::Vec3b(10, 20, 30));
  EXPECT_THAT(DecodePicture(bytes.substr(0, bytes.size() - 1)),
              FailsWith(kInvalid, "is truncated;"));
}

TEST(DecodePicture, TakesEveryKindOfBmp) {
  const cv::Vec3b red(255, 0, 0);
  const cv::Vec3b blue(0, 0, 255);
  const cv::Mat3b truth({2, 4}, {red, red, blue, blue, blue, red, blue, red});
  const std::vector<int> palette = {0xFF0000, 0x0000FF};
  for (const std::string& bytes : {
           BmpHeader(4, 2, 1, 0, palette) + "\xA0...\x30...",
           BmpHeader(4, -2, 4, 0, palette) + "\0\x11..\x10\x10.."s,
           BmpHeader(4, 2, 8, 0, palette) + "\1\0\1\0\0\0\1\1"s,
           // Three literal pixels, a run, a new row, a skip, and a run past the row's end.
           BmpHeader(4, 2, 8, 1, palette) + "\0\3\1\0\1.\1\0\0\0\0\2\2\0\x09\1\0\1"s,
           BmpHeader(4, 2, 4, 2, palette) + "\4\x10\0\0\0\4\0\x11\0\1"s,
           BmpHeader(4, 2, 16) + "\x1F\0\0\x7C\x1F\0\0\x7C\0\x7C\0\x7C\x1F\0\x1F\0"s,
           BmpHeader(4, 2, 16, 3, {0xF800, 0x7E0, 0x1F}) +
               "\x1F\0\0\xF8\x1F\0\0\xF8\0\xF8\0\xF8\x1F\0\x1F\0"s,
           // OS/2's short header and palette.
           "BM........\x20\0\0\0\x0C\0\0\0\4\0\2\0\1\0\1\0\0\0\xFF\xFF\0\0\xA0...\x30..."s,
       }) {
    ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(bytes));
    EXPECT_EQ(MeanError(picture.rgb, truth), 0) << bytes.size();
    for (size_t size = 2; size < bytes.size(); ++size) {
      EXPECT_THAT(DecodePicture(bytes.substr(0, size)), FailsWith(kInvalid, "truncated")) << size;
    }
  }
}

TEST(DecodePicture, TakesAPnmWhoseHeaderHasWindowsLineEnds) {
  ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture("P6\r\n1 1\r\n255\r\nabc"));
  EXPECT_EQ(Bytes(picture.rgb), "abc");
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
  for (const std::string& bytes : {*EncodePng(opaque), BmpHeader(1, 1, 32) + "abc\0"s}) {
    ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(bytes));
    EXPECT_TRUE(picture.mask.empty());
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
        *EncodePng(cut_out), Tiff(ones), Jpeg(truth)}) {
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
}  // namespace whatsit::writers
