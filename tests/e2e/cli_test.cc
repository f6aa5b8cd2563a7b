// The real command line against the real server. Trainings are slow, so each test asks much of one.

#include <algorithm>
#include <filesystem>

#include "client/cli/sources/source.h"
#include "core/base/angles.h"
#include "core/codec/decode.h"
#include "core/codec/encode.h"
#include "tests/e2e/server_test_fixture.h"
#include "tests/support/rendered_files.h"

namespace whatsit {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

// Two objects, taught every 30 degrees and asked about between those.
constexpr int kTestViews = 8;

class Cli : public ServerTest {
 protected:
  void SetUp() override {
    RenderedSet set{.category_count = 2, .instances_per_category = 1};
    ASSERT_OK(WriteRenderedSet(set, train_));
    set.angle_count = kTestViews / 2;
    set.first_angle_degrees = 10;
    ASSERT_OK(WriteRenderedSet(set, test_));
    ServerTest::SetUp();
    picture_ = cli::ReadSource(test_)->inputs[0].image;
  }

  void ExpectFailure(const std::vector<std::string>& arguments, int exit_status,
                     const std::string& words) const {
    const ProgramResult result = server_->Cli(arguments);
    EXPECT_EQ(result.exit_status, exit_status) << words;
    EXPECT_THAT(result.err, HasSubstr(words));
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result.err;
    EXPECT_EQ(result.out, "");
  }

  const std::string train_ = folder_ / "train.csv";
  const std::string test_ = folder_ / "test.csv";
  std::string picture_;
};

TEST_F(Cli, TeachesRecognisesAndGivesTheSameAnswersAfterARestart) {
  EXPECT_THAT(Succeed({"add", train_}), HasSubstr("Stored 24 views of 2 objects."));
  EXPECT_EQ(Json::LastLine(Succeed({"--json", "train"}))["model_version"].number(), 1);

  const std::string answers = Succeed({"recognize", test_, "--json"});
  const std::vector<Json> lines = Json::Lines(answers);
  ASSERT_THAT(lines, SizeIs(kTestViews));
  ASSERT_OK_AND_ASSIGN(const cli::Source truth, cli::ReadSource(test_));
  for (int i = 0; i < kTestViews; ++i) {
    const cli::Input& input = truth.inputs[i];
    const Json object = lines[i]["objects"][0];
    EXPECT_EQ(lines[i]["image"].text(), input.name);
    EXPECT_EQ(lines[i]["model_version"].number(), 1);
    EXPECT_EQ(object["instance"].text(), input.instance);
    EXPECT_EQ(object["category"].text(), input.category);
    EXPECT_EQ(object["candidates"][0]["instance"].text(), input.instance);
    EXPECT_GE(object["box"]["x"].number(), 0);
    EXPECT_LT(DegreesBetween(object["angle_degrees"].number(), *input.viewpoint.angle_degrees), 15);
  }

  EXPECT_EQ(server_->Stop().exit_status, 0);
  ASSERT_NO_FATAL_FAILURE(StartServer());
  EXPECT_EQ(Succeed({"recognize", test_, "--json"}), answers);
  EXPECT_THAT(Succeed({"recognize", picture_}), HasSubstr(truth.inputs[0].instance + "  "));
  EXPECT_THAT(Succeed({"train"}), HasSubstr("Nothing is new"));
}

TEST_F(Cli, LeavesOutWhatIsNotKnownAndGoesOnPastABadPicture) {
  // By folders, and so without angles.
  Succeed({"add", folder_ / "train", "--train"});
  const std::string blank = Write("blank.png", *EncodePng(cv::Mat1b(64, 64, 128)));
  const std::string cut = Write("cut.png", cli::ReadFile(picture_)->substr(0, 500));

  const ProgramResult result =
      server_->Cli({"recognize", "--json", blank, cut, folder_ / "none\xFF.png", picture_});
  EXPECT_EQ(result.exit_status, 1);
  const std::vector<Json> lines = Json::Lines(result.out);
  ASSERT_THAT(lines, SizeIs(4));
  EXPECT_FALSE(lines[0]["objects"][0].Has("instance"));
  EXPECT_GT(lines[0]["objects"][0]["candidates"].size(), 0);
  EXPECT_EQ(lines[1]["image"].text(), cut);
  EXPECT_THAT(lines[1]["error"].text(), HasSubstr("truncated; copy or export the file again"));
  EXPECT_THAT(lines[2]["error"].text(), HasSubstr("none\uFFFD.png: No such file"));
  EXPECT_TRUE(lines[3]["objects"][0].Has("instance"));
  EXPECT_FALSE(lines[3]["objects"][0].Has("angle_degrees"));

  const Json bold = Json::LastLine(
      Succeed({"recognize", blank, "--json", "--min-confidence", "0", "--candidates", "1"}));
  EXPECT_TRUE(bold["objects"][0].Has("instance"));
  EXPECT_EQ(bold["objects"][0]["candidates"].size(), 1);
}

TEST_F(Cli, DrawsReportsAndCountsUntrainedObjectsAsStrangers) {
  Succeed({"add", train_, "--train"});
  Succeed({"recognize", test_, "--draw", folder_ / "drawn"});
  int drawings = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder_ / "drawn")) {
    EXPECT_OK(DecodePicture(*cli::ReadFile(file)));
    ++drawings;
  }
  EXPECT_EQ(drawings, kTestViews);

  const std::string more = folder_ / "more.csv";
  ASSERT_OK(WriteRenderedSet({.instances_per_category = 1, .angle_count = 2}, more));
  Succeed({"add", more});
  const Json scores =
      Json::LastLine(Succeed({"eval", more, "--json", "--report", folder_ / "r.html"}));
  EXPECT_EQ(scores["view_count"].number(), 6);
  EXPECT_EQ(scores["stranger_count"].number(), 2);
  EXPECT_EQ(scores["instance_accuracy"].number(), 1);
  EXPECT_THAT(cli::ReadFile(folder_ / "r.html").value_or(""), HasSubstr("<svg"));
  EXPECT_THAT(Succeed({"eval", test_}), HasSubstr("Instance accuracy"));
}

TEST_F(Cli, TrainsByEachMethodAndAsksAnyVersion) {
  Succeed({"add", train_});
  Succeed({"train", "--method", "eigenspace"});
  Succeed(
      {"train", "--method", "lai", "--lambda", "0.001", "--iterations", "300", "--no-activate"});
  Succeed({"train", "--greedy", "--seed", "7", "--no-activate"});

  const std::vector<Json> models = Json::Lines(Succeed({"models", "list", "--json"}));
  ASSERT_THAT(models, SizeIs(3));
  const char* methods[] = {"EIGENSPACE", "LAI", "TREE"};
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(models[i]["version"].number(), i + 1);
    EXPECT_TRUE(models[i]["active"].Is(i == 0));
    EXPECT_EQ(models[i]["settings"]["method"].text(), methods[i]);
    const Json scores =
        Json::LastLine(Succeed({"eval", test_, "--json", "--model", std::to_string(i + 1)}));
    EXPECT_EQ(scores["model_version"].number(), i + 1);
    EXPECT_EQ(scores["instance_accuracy"].number(), 1) << methods[i];
  }
  EXPECT_EQ(models[1]["iteration_count"].number(), 300);
  EXPECT_THAT(Succeed({"models", "list"}), HasSubstr("yes     eigenspace"));
  ExpectFailure({"recognize", test_, "--model", "9"}, 1, "there is no model 9");
}

TEST_F(Cli, StoresTheGoodViewsAndSaysWhereTheBadOnesAre) {
  Write("text.png", "no picture");
  const std::string manifest =
      Write("mixed.csv", "image;instance;angle\ntext.png;mug;0\n" + picture_ + ";mug;left\n" +
                             picture_ + ";mug;22,5\n");
  for (const char* summary : {"Stored 1 view of 1 object.", "(1 already there)"}) {
    const ProgramResult result = server_->Cli({"add", manifest});
    EXPECT_EQ(result.exit_status, 1);
    EXPECT_THAT(result.out, HasSubstr(summary));
    EXPECT_THAT(result.err, AllOf(HasSubstr("mixed.csv: line 2: text.png"), HasSubstr("use JPEG"),
                                  HasSubstr("line 3"), HasSubstr("column 3 (angle)"),
                                  HasSubstr("2 of 3 inputs failed")));
  }
  const Json object = Json::LastLine(Succeed({"objects", "list", "--json"}));
  EXPECT_EQ(object["instance"].text(), "mug");
  EXPECT_TRUE(object.Has("category"));
  EXPECT_EQ(object["view_count"].number(), 1);
  const Json status = Json::LastLine(Succeed({"status", "--json"}));
  EXPECT_EQ(status["model_count"].number(), 0);
  EXPECT_FALSE(status.Has("model_version"));
}

TEST_F(Cli, FlagsOverridePatternsWhichOverrideFolders) {
  std::filesystem::copy(picture_, Write("shelf/tins/a/x", "") + "-objB__15.png");
  Succeed(
      {"add", folder_ / "shelf", "--pattern", "*obj{instance}__{angle}.png", "--category", "cup"});
  EXPECT_EQ(Succeed({"objects", "list"}),
            "INSTANCE  CATEGORY  VIEWS\n"
            "B         cup           1\n");
}

TEST_F(Cli, SendsDepthAndMaskWithThePicture) {
  const auto add = [&](const char* flag, const cv::Mat& layer) {
    return server_->Cli({"add", picture_, "--instance", "mug", "--camera", "500,500,64,64",
                         "--depth-scale", "0.0002", flag, Write("layer.png", *EncodePng(layer))});
  };
  EXPECT_EQ(add("--depth", cv::Mat1w(128, 128, 4000)).exit_status, 0);
  EXPECT_THAT(add("--depth", cv::Mat1w(8, 9, 4000)).err,
              AllOf(HasSubstr("9x8"), HasSubstr("128x128")));
  EXPECT_THAT(add("--mask", cv::Mat1b::zeros(128, 128)).err, HasSubstr("the mask is empty"));
}

TEST_F(Cli, KeepsNamesFromSteeringTheTerminalOrBreakingTheUpload) {
  const ProgramResult result =
      server_->Cli({"add", Write("a\x1B[2J.png", ""), picture_, "--instance", "caf\xE9"});
  EXPECT_THAT(result.err, AllOf(HasSubstr(R"(a\x1b[2J.png)"), Not(HasSubstr("\x1B")),
                                HasSubstr(R"("caf\xe9" is not UTF-8)")));
}

TEST_F(Cli, StopsWithOneMessageWithoutAModelOrAServer) {
  ExpectFailure({"recognize", test_, "--json"}, 1, "then run `whatsit train`");
  ExpectFailure({"eval", test_}, 1, "then run `whatsit train`");
  ExpectFailure({"train"}, 1, "`whatsit add`");

  EXPECT_EQ(server_->Stop().exit_status, 0);
  const std::string unreachable = "cannot reach the server at " + server_->address();
  ExpectFailure({"recognize", test_, "--json"}, 1, unreachable);
  ExpectFailure({"add", train_}, 1, unreachable);
  ExpectFailure({"status"}, 1, "start whatsit-server");
}

TEST_F(Cli, TheServerFlagBeatsTheEnvironmentOnEitherSideOfTheCommand) {
  ASSERT_OK_AND_ASSIGN(const auto other, ServerProcess::Start(folder_ / "other"));
  const std::string& address = other->address();
  EXPECT_THAT(Succeed({"--server", address, "status"}), HasSubstr(address));
  EXPECT_THAT(Succeed({"status", "--server", address}), HasSubstr(address));
}

TEST_F(Cli, WrongUsageNamesTheCauseAndTheHelp) {
  ExpectFailure({}, 2, "a command is missing; see `whatsit --help`");
  ExpectFailure({"objects"}, 2, "see `whatsit objects --help`");
  ExpectFailure({"recognise", picture_}, 2, "recognise is not known");
  ExpectFailure({"recognize", "--colour"}, 2, "--colour is not known here; see `whatsit recognize");
  ExpectFailure({"add"}, 2, "SOURCE is required");
  ExpectFailure({"add", picture_, "--instance", ""}, 2, "--instance: it is empty");
  ExpectFailure({"add", train_, "--pattern", "{name}.png"}, 2, "{name} is not a field");
  ExpectFailure({"add", train_, "--depth", picture_}, 2, "--depth belongs to one picture");
  ExpectFailure({"recognize", picture_, "--camera", "1,2,3"}, 2, "four numbers");
  ExpectFailure({"recognize", picture_, "--min-confidence", "nan"}, 2, "from 0 to 1");
  ExpectFailure({"train", "--method", "magic"}, 2, "tree, lai, eigenspace");
  ExpectFailure({"train", "--follow", "--full"}, 2, "excludes");
  ExpectFailure({"add", picture_, "--turntable", "left"}, 2, "cw, ccw");
  ExpectFailure({"add", train_, "--turntable", "cw"}, 2, "has an angle already");
  ExpectFailure({"recognize", picture_, "--up", "0,0,0"}, 2, "three numbers");
  ExpectFailure({"status", "--cert", picture_}, 2, "--cert and --key go together");
  ExpectFailure({"watch"}, 2, "SOURCE is required");
  ExpectFailure({"train", "--seed", "-1"}, 2, "a whole number from 0");
  ExpectFailure({"train", "--method", "eigenspace", "--greedy"}, 2, "has no tree");
  EXPECT_THAT(Succeed({"recognize", "--help"}), HasSubstr("--min-confidence"));
}

}  // namespace
}  // namespace whatsit
