// Floors under the accuracy of the default settings, so that it cannot slip unnoticed.

#include <filesystem>
#include <functional>
#include <iostream>
#include <map>

#include "absl/strings/str_cat.h"
#include "client/cli/sources/source.h"
#include "tests/e2e/server_test_fixture.h"
#include "tests/support/rendered_files.h"

namespace whatsit {
namespace {

std::string Cell(const std::optional<float>& value) { return value ? absl::StrCat(*value) : ""; }

class Accuracy : public ServerTest {
 protected:
  // Decides by the instance's place among those of its manifest, counting from 0.
  using Choice = std::function<bool(int instance_index)>;

  // A manifest of every `stride`th row of the chosen instances.
  std::string Subset(const std::filesystem::path& manifest, const Choice& keep, int stride = 1) {
    const absl::StatusOr<cli::Source> source = cli::ReadSource(manifest);
    EXPECT_OK(source);
    std::map<std::string, int> indices;
    std::string text = "image,mask,category,instance,angle,elevation\n";
    int row = 0;
    for (const cli::Input& input : source.value_or(cli::Source()).inputs) {
      if (!keep(indices.emplace(input.instance, indices.size()).first->second)) continue;
      if (row++ % stride != 0) continue;
      absl::StrAppend(&text, "\"", input.image, "\",\"", input.mask, "\",", input.category, ",",
                      input.instance, ",", Cell(input.viewpoint.angle_degrees), ",",
                      Cell(input.viewpoint.elevation_degrees), "\n");
    }
    return Write(manifest.filename(), text);
  }

  Json Measure(const std::string& train, const std::string& test) {
    Succeed({"add", train, "--train"});
    const std::string scores = Succeed({"eval", test, "--json"});
    std::cout << scores;
    return Json::LastLine(scores);
  }
};

class AccuracyOnPhotos : public Accuracy {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(data_)) GTEST_SKIP() << "there are no data sets at " << data_;
    Accuracy::SetUp();
  }

  const std::filesystem::path data_ = WHATSIT_DATA_FOLDER;
};

TEST_F(Accuracy, RenderedLookAlikesAmongStrangers) {
  ASSERT_OK(WriteRenderedSet({.category_count = 6, .instances_per_category = 3, .angle_count = 12},
                             folder_ / "train.csv"));
  ASSERT_OK(WriteRenderedSet({.category_count = 9,
                              .instances_per_category = 3,
                              .angle_count = 9,
                              .first_angle_degrees = 13},
                             folder_ / "test.csv"));
  const Json scores = Measure(folder_ / "train.csv", folder_ / "test.csv");
  EXPECT_GE(scores["instance_accuracy"].number(), 0.99);
  EXPECT_LE(scores["angle_error_median_degrees"].number(), 1.2);
  EXPECT_GE(scores["known_named_rate"].number(), 0.91);
  EXPECT_LE(scores["wrong_name_rate"].number(), 0.01);
  EXPECT_LE(scores["stranger_named_rate"].number(), 0.02);
}

TEST_F(AccuracyOnPhotos, ThirtyCoilObjectsFromEightViewsAmongStrangers) {
  const Json scores =
      Measure(Subset(data_ / "coil-100/views8-train.csv", [](int i) { return i < 30; }),
              Subset(data_ / "coil-100/views8-test.csv", [](int i) { return i < 45; }, 3));
  EXPECT_GE(scores["instance_accuracy"].number(), 0.995);
  EXPECT_LE(scores["angle_error_mean_degrees"].number(), 3);
  EXPECT_GE(scores["known_named_rate"].number(), 0.98);
  EXPECT_LE(scores["wrong_name_rate"].number(), 0.005);
  EXPECT_LE(scores["stranger_named_rate"].number(), 0.02);
}

TEST_F(AccuracyOnPhotos, ThreeOfEachEthCategoryFromAnUntaughtHeight) {
  const Choice keep = [](int i) { return i % 10 < 3; };
  const Json scores = Measure(Subset(data_ / "eth-80/height-train.csv", keep),
                              Subset(data_ / "eth-80/height-test.csv", keep));
  EXPECT_GE(scores["category_accuracy"].number(), 0.995);
  EXPECT_GE(scores["instance_accuracy"].number(), 0.99);
  EXPECT_GE(scores["pose_mean_given_instance"].number(), 0.94);
  EXPECT_GE(scores["known_named_rate"].number(), 0.8);
  EXPECT_LE(scores["wrong_name_rate"].number(), 0.005);
}

}  // namespace
}  // namespace whatsit
