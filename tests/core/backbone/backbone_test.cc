#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
#include "core/backbone/load.h"
#include "core/base/parallel.h"
#include "tests/support/status_matchers.h"
#include "tests/support/tiny_backbone.h"

namespace whatsit {
namespace {

constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
constexpr auto kUnavailable = absl::StatusCode::kFailedPrecondition;

// The tiny backbone, with more keys in its description.
BackboneFiles With(const std::string& keys, const TinyNetwork& network = {}) {
  BackboneFiles files = TinyBackbone(network);
  files.description.insert(1, keys + ", ");
  return files;
}

BackboneFiles Replacing(const std::string& words, const std::string& others) {
  BackboneFiles files = TinyBackbone();
  files.description = absl::StrReplaceAll(files.description, {{words, others}});
  return files;
}

Vector Embedded(const BackboneFiles& files, const Cutout& cutout) {
  return LoadBackbone(files).value()->Embed(cutout).value();
}

Vector Unit(std::initializer_list<float> values) {
  return Eigen::Map<const Vector>(values.begin(), values.size()).normalized();
}

MATCHER_P(IsNear, expected, "") {
  return arg.size() == expected.size() && (arg - expected).norm() < 1e-4;
}

// A box among white, red in its left quarter and cyan elsewhere. To the network these colours are
// {1, -1, -1} and {-1, 1, 1}.
Cutout Flag(cv::Size size = {64, 32}) {
  Cutout flag{.rgb = cv::Mat3b(size + cv::Size(9, 9), cv::Vec3b::all(255)), .box = {{5, 3}, size}};
  flag.rgb(flag.box) = cv::Vec3b(0, 255, 255);
  flag.rgb(flag.box).colRange(0, size.width / 4) = cv::Vec3b(255, 0, 0);
  return flag;
}

// The same, with a mask on the red part alone.
Cutout MaskedFlag() {
  Cutout flag = Flag();
  flag.mask = cv::Mat1b::zeros(flag.rgb.size());
  flag.mask(flag.box).colRange(0, flag.box.width / 4) = 1;
  return flag;
}

// The network's first output for a flag, if its channels are multiplied by these.
Vector FlagCells(const Vector& gains) {
  Vector cells(48);
  for (int i = 0; i < 48; ++i) cells[i] = gains[i / 16] * ((i % 4 == 0) == (i < 16) ? 1 : -1);
  return cells.normalized();
}

class BackboneTest : public testing::Test {
  void SetUp() override { SKIP_WITHOUT_ONNX_RUNTIME(); }
};

TEST_F(BackboneTest, EmbedsTheBoxWhateverItsShape) {
  ASSERT_OK_AND_ASSIGN(const auto backbone, LoadBackbone(TinyBackbone({.seed = 2})));
  EXPECT_EQ(backbone->size(), 48);
  for (const cv::Size size : {cv::Size(16, 16), cv::Size(640, 1), cv::Size(32, 700)}) {
    EXPECT_THAT(backbone->Embed(Flag(size)).value(), IsNear(FlagCells(Unit({3, 1, 1}))))
        << size.width;
  }
}

TEST_F(BackboneTest, FollowsTheDescribedInput) {
  EXPECT_THAT(Embedded(TinyBackbone({.channels_last = true}), Flag()),
              IsNear(FlagCells(Unit({1, 1, 1}))));
  EXPECT_THAT(Embedded(With(R"("channels": "bgr")"), Flag()), IsNear(FlagCells(Unit({-1, 1, -1}))));
  EXPECT_THAT(Embedded(Replacing(R"("stddev": [0.5,)", R"("stddev": [0.25,)"), Flag()),
              IsNear(FlagCells(Unit({2, 1, 1}))));
}

TEST_F(BackboneTest, PaddingKeepsTheAspectRatio) {
  // The box takes the middle two of four columns of cells, and its edges are repeated.
  const Vector red = Embedded(With(R"("fit": "pad")"), Flag({16, 32})).head(4);
  EXPECT_THAT(red.normalized().eval(), IsNear(Unit({1, 0, -1, -1})));
}

TEST_F(BackboneTest, PoolsTokensOverTheMask) {
  const auto pooled = [](const std::string& pooling, const Cutout& cutout) {
    return Embedded(With(R"("output": "tokens", "pooling": ")" + pooling + "\""), cutout);
  };
  EXPECT_THAT(pooled("class_token", Flag()), IsNear(Unit({1, 2, 2})));
  EXPECT_THAT(pooled("patches", Flag()), IsNear(Unit({-1, 1, 1})));
  EXPECT_THAT(pooled("patches", MaskedFlag()), IsNear(Unit({1, -1, -1})));
  const float root = std::sqrt(3.F);
  EXPECT_THAT(pooled("class_token_and_patches", MaskedFlag()),
              IsNear(Unit({1, 2, 2, root, -root, -root})));
}

TEST_F(BackboneTest, PoolsAFeatureMapOverTheMask) {
  for (const bool channels_last : {false, true}) {
    const BackboneFiles files =
        With(R"("output": "map", "pooling": "feature_map")", {.channels_last = channels_last});
    EXPECT_THAT(Embedded(files, Flag()), IsNear(Unit({-1, 1, 1})));
    EXPECT_THAT(Embedded(files, MaskedFlag()), IsNear(Unit({1, -1, -1})));
  }
}

TEST_F(BackboneTest, AMaskThatVanishesCountsAsTheBox) {
  Cutout flag = Flag({1600, 1600});
  flag.mask = cv::Mat1b::zeros(flag.rgb.size());
  flag.mask(flag.box.tl()) = 255;
  EXPECT_THAT(Embedded(With(R"("output": "tokens", "pooling": "patches")"), flag),
              IsNear(Unit({-1, 1, 1})));
}

TEST_F(BackboneTest, ChecksumFollowsWeightsAndMeaningButNotSpelling) {
  const auto checksum = [](const BackboneFiles& files) {
    return LoadBackbone(files).value()->checksum();
  };
  const std::string plain = checksum(TinyBackbone());
  EXPECT_NE(checksum(TinyBackbone({.seed = 1})), plain);
  EXPECT_NE(checksum(With(R"("channels": "bgr")")), plain);
  EXPECT_NE(checksum(Replacing("0.5]", "0.4]")), plain);
  EXPECT_EQ(checksum(With(R"("channels": "RGB")")), plain);
  EXPECT_EQ(checksum(Replacing("{", "\xEF\xBB\xBF{\r\n")), plain);
}

TEST_F(BackboneTest, StartsNoThreadsAndServesMany) {
  const auto thread_count = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  const auto before = thread_count();
  ASSERT_OK_AND_ASSIGN(const auto backbone, LoadBackbone(TinyBackbone()));
  EXPECT_EQ(thread_count(), before);
  ParallelFor(200, [&](int i) {
    EXPECT_THAT(backbone->Embed(Flag({16, 1 + i})).value(), IsNear(FlagCells(Unit({1, 1, 1}))));
  });
}

TEST_F(BackboneTest, RefusesADescriptionThatDoesNotSuitTheNetwork) {
  EXPECT_THAT(LoadBackbone(Replacing("16", "32")), FailsWith(kInvalid, "[1, 3, 32, 32]"));
  EXPECT_THAT(LoadBackbone(With(R"("output": "x")")), FailsWith(kInvalid, "vector, map, tokens"));
  EXPECT_THAT(LoadBackbone(With(R"("output": "map")")), FailsWith(kInvalid, "[1, 3, 4, 4]"));
  EXPECT_THAT(LoadBackbone(With(R"("pooling": "patches")")), FailsWith(kInvalid, "[1, 48]"));
  EXPECT_THAT(LoadBackbone(With(R"("pooling": "feature_map")")), FailsWith(kInvalid, "[1, 48]"));
}

TEST_F(BackboneTest, RefusesANetworkThatOverflows) {
  BackboneFiles files = TinyBackbone({.seed = 1000});
  files.description = Replacing(R"("stddev": [0.5,)", R"("stddev": [1e-37,)").description;
  EXPECT_THAT(LoadBackbone(files), FailsWith(kInvalid, "not finite"));
}

TEST_F(BackboneTest, RefusesAnOperatorThatTheRuntimeLacks) {
  BackboneFiles files = TinyBackbone();
  files.network = absl::StrReplaceAll(files.network, {{"Flatten", "Flitten"}});
  EXPECT_THAT(LoadBackbone(files), FailsWith(kInvalid, "Flitten"));
}

TEST_F(BackboneTest, NeverFallsBackToAnotherProvider) {
  EXPECT_THAT(LoadBackbone(TinyBackbone(), "gpu"), FailsWith(kInvalid, "cpu, cuda"));
  const auto on_openvino = LoadBackbone(TinyBackbone(), "openvino");
  if (on_openvino.ok()) GTEST_SKIP() << "needs a runtime without OpenVINO";
  EXPECT_THAT(on_openvino, FailsWith(kUnavailable, "provider 'openvino'"));
}

// In a process of its own, because the first call decides which library is used.
TEST(BackboneDeathTest, SaysHowToGetAMissingRuntime) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto load_without_library = [] {
    setenv("WHATSIT_ONNX_RUNTIME", "/nowhere/libonnxruntime.so", /*replace=*/1);
    const absl::Status status = LoadBackbone(TinyBackbone()).status();
    std::cerr << status.message();
    std::_Exit(static_cast<int>(status.code()));
  };
  EXPECT_EXIT(load_without_library(), testing::ExitedWithCode(static_cast<int>(kUnavailable)),
              "ONNX Runtime.*./run backbone");
}

TEST(BackboneFilesTest, ABadDescriptionNamesItsKey) {
  const std::pair<BackboneFiles, std::string> cases[] = {
      {Replacing(R"("version": 1)", R"("version": 2)"), "version"},
      {Replacing("16", "100000"), "side"},
      {Replacing(R"("mean": [0.5,)", R"("mean": [)"), "mean"},
      {Replacing(R"("stddev": [0.5,)", R"("stddev": [0,)"), "stddev"},
      {With(R"("size": 16)"), "size"},
      {With(R"("pooling": "max")"), "pooling"},
      {With(R"("pooling": 9)"), "pooling"},
      {Replacing("}", ""), "backbone.json"}};
  for (const auto& [files, key] : cases) EXPECT_THAT(LoadBackbone(files), FailsWith(kInvalid, key));
}

TEST(BackboneFilesTest, RefusesANetworkThatIsNotWhole) {
  EXPECT_THAT(LoadBackbone(TinyBackbone({.external_weights = true})),
              FailsWith(kInvalid, "external data"));
  BackboneFiles files = TinyBackbone();
  for (const std::string& network :
       {files.network.substr(0, 300), std::string(), std::string("<!doctype html>")}) {
    files.network = network;
    EXPECT_THAT(LoadBackbone(files), FailsWith(kInvalid, "not an ONNX model"));
  }
}

}  // namespace
}  // namespace whatsit
