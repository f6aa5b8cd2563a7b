#include <sys/resource.h>
#include <tiff.h>
#include <unistd.h>
#include <zlib.h>

#include <fstream>
#include <map>
#include <string>

#include "core/codec/decode.h"
#include "core/codec/encode.h"
#include "tests/core/codec/writers.h"
#include "tests/support/status_matchers.h"

namespace whatsit::writers {
namespace {

using std::string_literals::operator""s;
constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

// While it lives, an allocation fails if it takes the process 100 MB past its size at the start.
class MemoryCap {
 public:
  MemoryCap() {
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    getrlimit(RLIMIT_AS, &before_);
    const rlimit cap{.rlim_cur = pages * getpagesize() + 100'000'000, .rlim_max = before_.rlim_max};
    EXPECT_EQ(setrlimit(RLIMIT_AS, &cap), 0);
  }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

std::string Overwritten(std::string bytes, const std::string& mark, size_t distance,
                        const std::string& patch) {
  return bytes.replace(bytes.find(mark) + distance, patch.size(), patch);
}

// Sets the number in a tag that holds one short.
std::string WithTag(const std::string& tiff, int tag, int value) {
  const auto two = [](int number) {
    return std::string{static_cast<char>(number >> 8), static_cast<char>(number)};
  };
  return Overwritten(tiff, two(tag) + "\0\3\0\0\0\1"s, 8, two(value));
}

std::string SmallTiledTiff() {
  return Tiff(cv::Mat1w(16, 16, 7), {{TIFFTAG_TILEWIDTH, 16},
                                     {TIFFTAG_TILELENGTH, 16},
                                     {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE}});
}

TEST(PictureLimits, AFiftyMegapixelPhotoWorks) {
  const cv::Mat3b photo(6144, 8192, cv::Vec3b(9, 9, 9));
  ASSERT_OK_AND_ASSIGN(const Picture picture, DecodePicture(*EncodeJpeg(photo, 80)));
  EXPECT_EQ(picture.rgb.size(), photo.size());
}

TEST(PictureLimits, AHugeImageIsRefusedFromItsHeader) {
  const std::string side = "\x3E\x80";  // 16,000
  const std::string heic = Heic(Ramp());
  const std::map<std::string, std::string> files = {
      {"JPEG", Overwritten(Jpeg(Ramp()), "\xFF\xC0", 5, side + side)},
      {"progressive", Overwritten(Jpeg(Ramp(), true), "\xFF\xC2", 5, side + side)},
      {"PNG", PngHeader(16000, 16000) + PngChunk("IDAT", "")},
      {"wide PNG", PngHeader(2'000'000'000, 1) + PngChunk("IDAT", "")},
      {"WebP", Overwritten(Webp(Ramp()), "VP8L", 9, "\xFF\xFF\xFF\x0F")},
      {"HEIC", heic.empty() ? "" : Overwritten(heic, "ispe", 10, side + "\0\0"s + side)},
      {"TIFF",
       WithTag(WithTag(Tiff(Ramp()), TIFFTAG_IMAGEWIDTH, 16000), TIFFTAG_IMAGELENGTH, 16000)},
      {"BMP", BmpHeader(16000, 16000, 8, 1) + "\0\1"s},
      {"PNM", "P5 16000 16000 255 "}};
  const MemoryCap cap;
  for (const auto& [format, bytes] : files) {
    if (bytes.empty()) continue;
    EXPECT_THAT(DecodePicture(bytes), FailsWith(kInvalid, "is too large")) << format;
    EXPECT_THAT(CountPixels(bytes), FailsWith(kInvalid, "is too large")) << format;
  }
}

TEST(PictureLimits, CountingPixelsStoresNone) {
  const std::string jpeg = Overwritten(Jpeg(Ramp(), true), "\xFF\xC2", 5, "\x1F\x40\x1F\x40");
  const MemoryCap cap;
  EXPECT_EQ(CountPixels(jpeg).value_or(0), 8000 * 8000);
}

TEST(PictureLimits, ASmallTiffMayNotHaveHugeTiles) {
  const std::string bytes =
      WithTag(WithTag(SmallTiledTiff(), TIFFTAG_TILEWIDTH, 8000), TIFFTAG_TILELENGTH, 8000);
  const MemoryCap cap;
  EXPECT_THAT(DecodePicture(bytes), FailsWith(kInvalid, "out of all proportion"));
}

TEST(PictureLimits, ATiffMayNotHaveARareCompression) {
  EXPECT_THAT(DecodePicture(WithTag(SmallTiledTiff(), TIFFTAG_COMPRESSION, COMPRESSION_JBIG)),
              FailsWith(kInvalid, "compression"));
}

TEST(PictureLimits, AJpegMayNotHaveHundredsOfScans) {
  std::string bytes = Jpeg(Ramp(), true);
  // The first scan, of the blocks' means, is the one that can be repeated without other damage.
  const size_t first = bytes.find("\xFF\xC4");
  const std::string scan =
      bytes.substr(first, bytes.find("\xFF\xC4", bytes.find("\xFF\xDA")) - first);
  for (int i = 0; i < 300; ++i) bytes.insert(first, scan);
  EXPECT_THAT(DecodePicture(bytes), FailsWith(kInvalid, "too many scans"));
}

// Were their cost quadratic, this would take minutes.
TEST(PictureLimits, AJpegMayHaveAMillionEmptyMarkers) {
  std::string markers;
  for (int i = 0; i < 1'000'000; ++i) markers += "\xFF\xE1\0\2"s;
  ASSERT_OK_AND_ASSIGN(const Picture picture,
                       DecodePicture(JpegWithExif(Ramp(), Exif(6)).insert(2, markers)));
  EXPECT_EQ(picture.rgb.size(), cv::Size(64, 96));
}

// Only AddressSanitizer makes the failure of such an allocation show.
TEST(PictureLimits, APngChunkGetsNoMemoryForTheLengthThatItClaims) {
  const MemoryCap cap;
  for (const char* type : {"eXIf", "iCCP", "tEXt", "sPLT"}) {
    EXPECT_THAT(DecodePicture(PngHeader(2, 2) + "\x7F\0\0\0"s + type + "MM"),
                FailsWith(kInvalid, "truncated"))
        << type;
  }
}

TEST(PictureLimits, APngMayNotInflateFarPastItsPixels) {
  const std::string zeros(1 << 20, '\0');
  std::string stream(compressBound(zeros.size()), '\0');
  uLongf size = stream.size();
  ASSERT_EQ(compress2(reinterpret_cast<Bytef*>(stream.data()), &size,
                      reinterpret_cast<const Bytef*>(zeros.data()), zeros.size(), Z_NO_COMPRESSION),
            Z_OK);
  EXPECT_THAT(DecodePicture(PngHeader(2, 2) + PngChunk("IDAT", stream.substr(0, size)) +
                            PngChunk("IEND", "")),
              FailsWith(kInvalid, "more data than pixels"));
}

}  // namespace
}  // namespace whatsit::writers
