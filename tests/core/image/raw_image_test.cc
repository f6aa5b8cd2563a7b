#include "core/image/raw_image.h"

#include <limits>
#include <vector>

#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

using std::string_view_literals::operator""sv;
using testing::ElementsAre;
using testing::FloatEq;
constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

template <typename T>
std::vector<T> Values(const cv::Mat_<T>& image) {
  return {image.begin(), image.end()};
}

TEST(RawImage, EveryColourEncodingAndPaddingGivesTheSamePicture) {
  for (const RawImage& image : {RawImage{"rgb8", 1, 2, 0, false, "\1\2\3\4\5\6"},
                                RawImage{"bgr8", 1, 2, 3, true, "\3\2\1\6\5\4"},
                                RawImage{"rgb8", 1, 2, 5, false, "\1\2\3..\4\5\6.."},
                                RawImage{"rgb8", 1, 2, 5, false, "\1\2\3..\4\5\6"},
                                RawImage{"rgba8", 1, 2, 4, false, "\1\2\3\xFF\4\5\6\xFF"},
                                RawImage{"bgra8", 1, 2, 4, false, "\3\2\1\0\6\5\4\0"sv}}) {
    ASSERT_OK_AND_ASSIGN(const Picture picture, PictureFromRaw(image));
    EXPECT_THAT(Values(picture.rgb), ElementsAre(cv::Vec3b(1, 2, 3), cv::Vec3b(4, 5, 6)));
    EXPECT_TRUE(picture.mask.empty());
  }
}

TEST(RawImage, GreyFillsAllThreeChannels) {
  ASSERT_OK_AND_ASSIGN(const Picture picture, PictureFromRaw({"mono8", 1, 1, 0, false, "\7"}));
  EXPECT_EQ(picture.rgb(0, 0), cv::Vec3b::all(7));
}

TEST(RawImage, TransparencyIsTheMask) {
  ASSERT_OK_AND_ASSIGN(const Picture picture,
                       PictureFromRaw({"rgba8", 2, 1, 0, false, "abc\x10xyz\xF0"}));
  EXPECT_THAT(Values(picture.mask), ElementsAre(0, 255));
}

TEST(RawImage, AnyValueButZeroMarksAMask) {
  ASSERT_OK_AND_ASSIGN(const cv::Mat1b mask, MaskFromRaw({"mono8", 3, 1, 0, false, "\0\1\xFF"sv}));
  EXPECT_THAT(Values(mask), ElementsAre(0, 255, 255));
}

TEST(RawImage, DepthAgreesInEitherByteOrderAndUnit) {
  for (const RawImage& image : {RawImage{"16UC1", 1, 2, 3, false, "\xDC\x05.\0\0."sv},
                                RawImage{"16UC1", 1, 2, 0, true, "\x05\xDC\0\0"sv},
                                RawImage{"32FC1", 1, 2, 0, false, "\0\0\xC0\x3F\0\0\xC0\x7F"sv},
                                RawImage{"32FC1", 1, 2, 0, true, "\x3F\xC0\0\0\x7F\x80\0\0"sv}}) {
    ASSERT_OK_AND_ASSIGN(const cv::Mat1f metres, DepthFromRaw(image));
    EXPECT_THAT(Values(metres), ElementsAre(FloatEq(1.5), 0));
  }
}

TEST(RawImage, NamesWhatIsWrong) {
  const auto refuses = [](const RawImage& image, const char* words) {
    EXPECT_THAT(PictureFromRaw(image), FailsWith(kInvalid, words));
  };
  refuses({"yuv422", 1, 1, 0, false, "ab"}, "use rgb8, bgr8");
  refuses({"16UC1", 1, 1, 0, false, "ab"}, "encoding of depth");
  refuses({"rgb8", 0, 1, 0, false, ""}, "no pixels");
  refuses({"rgb8", 30000, 30000, 0, false, "abc"}, "too large");
  refuses({"rgb8", 2, 1, 5, false, "abcdef"}, "the step is 5");
  refuses({"rgb8", 1, 2, 0, false, "abcde"}, "has 5 bytes");
  refuses({"mono8", 1, 1, 0, false, "abc"}, "has 3 bytes");
  refuses({"mono8", 1, 3, std::numeric_limits<int64_t>::max(), false, "abc"}, "has 3 bytes");
}

}  // namespace
}  // namespace whatsit
