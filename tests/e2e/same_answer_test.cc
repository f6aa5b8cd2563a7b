// One sighting, saved in the many ways that cameras and editors save it, has one answer.

#include <cmath>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/codec/encode.h"
#include "core/render/turntable.h"
#include "tests/core/codec/writers.h"
#include "tests/e2e/server_test_fixture.h"

namespace whatsit {
namespace {

Sighting Shoot(int object, float angle_degrees, cv::Size size = {160, 120}) {
  return RenderOnTurntable(MakeSyntheticObject(1, object, 0),
                           {.angle_degrees = angle_degrees, .size = size});
}

// What a camera stores for an upright picture when it notes this EXIF orientation.
cv::Mat Stored(const cv::Mat& upright, int orientation) {
  cv::Mat stored = upright.clone();
  if (orientation % 4 == 2 || orientation % 4 == 3) cv::flip(stored, stored, /*left to right*/ 1);
  if (orientation % 4 == 3 || orientation % 4 == 0) cv::flip(stored, stored, /*top to bottom*/ 0);
  return orientation >= 5 ? cv::Mat(stored.t()) : stored;
}

template <typename Sample>
cv::Mat_<Sample> Scaled(const cv::Mat& samples, double factor) {
  cv::Mat_<Sample> scaled;
  samples.convertTo(scaled, scaled.depth(), factor);
  return scaled;
}

class SameAnswer : public ServerTest {
 protected:
  // The name of a new file. Its extension tells nothing.
  std::string File(const std::string& bytes) {
    std::string name = absl::StrCat("photo ", ++file_count_, " é.JPG");
    Write(name, bytes);
    return name;
  }

  std::string Png(const cv::Mat& samples) { return File(EncodePng(samples).value()); }

  void Teach() {
    std::string rows = "image,mask,depth,instance,angle\n";
    for (int object = 0; object < 2; ++object) {
      for (int angle = 0; angle < 360; angle += 45) {
        const auto [frame, region] = Shoot(object, angle);
        absl::StrAppend(&rows, Png(frame.rgb), ",", Png(region.mask), ",",
                        Png(Scaled<uint16_t>(frame.depth_metres, 1000)), ",", object, ",", angle,
                        "\n");
      }
    }
    Succeed({"add", Write("teach.csv", rows), "--train"});
  }

  // The answer for each row of a manifest.
  std::vector<Json> Ask(const std::string& manifest) {
    std::vector<Json> answers =
        Json::Lines(Succeed({"recognize", Write("ask.csv", manifest), "--json"}));
    EXPECT_EQ(std::ssize(answers), std::ranges::count(manifest, '\n') - 1);
    for (Json& answer : answers) answer = answer["objects"][0];
    return answers;
  }

  void ExpectAllAlike(const std::string& manifest) {
    SCOPED_TRACE(manifest);
    const std::vector<Json> answers = Ask(manifest);
    for (const Json& answer : answers) {
      EXPECT_EQ(answer["candidates"][0]["instance"].text(), "0");
      EXPECT_NEAR(answer["confidence"].number(), answers[0]["confidence"].number(), 1e-4);
      EXPECT_NEAR(answer["candidates"][0]["angle_degrees"].number(),
                  answers[0]["candidates"][0]["angle_degrees"].number(), 0.01);
      for (const char* key : {"x", "y", "width", "height"}) {
        EXPECT_EQ(answer["box"][key].number(), answers[0]["box"][key].number()) << key;
      }
    }
  }

  void ExpectBoxesAndMasksOfTheUprightPicture() {
    const std::string mask = Png(asked_.region.mask);
    std::string rows = "image,mask,x,y,width,height\n";
    for (int orientation = 1; orientation <= 8; ++orientation) {
      const std::string picture =
          writers::PngWithExif(Stored(asked_.frame.rgb, orientation), writers::Exif(orientation));
      absl::StrAppend(&rows, File(picture), ",", mask, ",10,0,140,110\n");
    }
    ExpectAllAlike(rows);
  }

  void ExpectAnyFormOfPictureAndMask() {
    const cv::Mat3b& rgb = asked_.frame.rgb;
    const cv::Mat1b& mask = asked_.region.mask;
    cv::Mat rgba;
    cv::merge(std::vector<cv::Mat>{rgb, mask}, rgba);
    std::string rows = "image,mask\n";
    absl::StrAppend(&rows, Png(rgb), ",", Png(mask), "\n", Png(rgba), "\n");
    absl::StrAppend(&rows, File(writers::Bmp(rgb)), ",", Png(mask / 255), "\n");
    absl::StrAppend(&rows, File(writers::Webp(rgb)), ",", Png(Scaled<uint16_t>(mask, 1)), "\n");
    absl::StrAppend(&rows, File(writers::Tiff(Scaled<cv::Vec4w>(rgba, 257))), "\n");
    ExpectAllAlike(rows);
  }

  void ExpectAnyUnitOfDepth() {
    const cv::Mat1w millimetres = Scaled<uint16_t>(asked_.frame.depth_metres, 1000);
    cv::Mat1f metres = Scaled<float>(millimetres, 0.001);
    metres.setTo(NAN, millimetres == 0);
    const std::string start = Png(asked_.frame.rgb) + "," + Png(asked_.region.mask) + ",";
    std::string rows = "image,mask,depth,depth_scale\n";
    absl::StrAppend(&rows, start, Png(millimetres), "\n", start, File(writers::Tiff(metres)), "\n");
    absl::StrAppend(&rows, start, Png(millimetres * 4), ",0.00025\n");
    ExpectAllAlike(rows);
  }

  void ExpectAnyAspectRatio() {
    std::string rows = "image\n";
    for (const cv::Size size : {cv::Size(640, 128), cv::Size(128, 640)}) {
      absl::StrAppend(&rows, Png(Shoot(1, 45, size).frame.rgb), "\n");
    }
    for (const Json& answer : Ask(rows)) EXPECT_EQ(answer["instance"].text(), "1");
  }

  const Sighting asked_ = Shoot(0, 55);
  int file_count_ = 0;
};

// One test, so that there is one training.
TEST_F(SameAnswer, InAnyOrientationFormatUnitAndShape) {
  Teach();
  ExpectBoxesAndMasksOfTheUprightPicture();
  ExpectAnyFormOfPictureAndMask();
  ExpectAnyUnitOfDepth();
  ExpectAnyAspectRatio();
}

}  // namespace
}  // namespace whatsit
