// An operator's day with the real engine, and an exported model's life without the server.

#include <csignal>

#include "client/cli/sources/source.h"
#include "tests/e2e/server_test_fixture.h"
#include "tests/support/rendered_files.h"

namespace whatsit {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// Five objects are taught, and the pictures of a sixth are at hand.
class Operator : public ServerTest {
 protected:
  void SetUp() override {
    ServerTest::SetUp();
    RenderedSet set{.category_count = 6, .instances_per_category = 1};
    ASSERT_OK(WriteRenderedSet(set, folder_ / "all.csv"));
    set.category_count = 5;
    ASSERT_OK(WriteRenderedSet(set, folder_ / "five.csv"));
    ASSERT_OK_AND_ASSIGN(const cli::Source all, cli::ReadSource(folder_ / "all.csv"));
    old_ = all.inputs.front();
    new_ = all.inputs.back();
    Succeed({"add", folder_ / "five.csv", "--train"});
  }

  Json Ask(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    return Json::LastLine(Succeed(arguments));
  }

  std::string NameOf(const cli::Input& input, const std::string& model) const {
    return Ask({"recognize", input.image, "--model", model})["objects"][0]["instance"].text();
  }

  void ExpectFailure(const std::vector<std::string>& arguments, int exit_status,
                     const std::string& words) const {
    const ProgramResult result = server_->Cli(arguments);
    EXPECT_EQ(result.exit_status, exit_status) << words;
    EXPECT_THAT(result.err, HasSubstr(words));
  }

  cli::Input old_;
  cli::Input new_;
};

void Cmake(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), WHATSIT_CMAKE);
  const ProgramResult result = RunProgram(arguments);
  ASSERT_EQ(result.exit_status, 0) << result.out << result.err;
}

TEST_F(Operator, TeachesWarmRollsBackRenamesDeletesAndSurvivesACrash) {
  Succeed({"models", "label", "1", "stable"});
  EXPECT_EQ(Ask({"add", folder_ / "all.csv", "--train"})["model"]["origin"].text(), "WARM");
  EXPECT_EQ(NameOf(new_, "2"), new_.instance);
  EXPECT_EQ(Ask({"eval", folder_ / "all.csv", "--model", "stable"})["stranger_count"].number(), 12);
  EXPECT_THAT(Succeed({"models", "activate", "stable"}), HasSubstr("Model 1 is active and pinned"));
  EXPECT_THAT(Succeed({"train"}),
              AllOf(HasSubstr("Nothing is new"), HasSubstr("Model 1 is pinned")));
  ExpectFailure({"models", "delete", "1", "--yes"}, 1, "is active");

  Succeed({"objects", "rename", old_.instance, "first"});
  Succeed({"objects", "move", "first", ""});
  EXPECT_EQ(NameOf(old_, "stable"), "first");
  const Json views = Ask({"objects", "show", "first"})["views"];
  ASSERT_EQ(views.size(), 12);
  for (int i = 1; i <= 5; ++i) Succeed({"objects", "delete-view", views[i]["id"].text(), "--yes"});
  EXPECT_THAT(Succeed({"train"}), HasSubstr("\"first\" has no views from 0° round to 180°"));

  ExpectFailure({"objects", "delete", "first"}, 2, "add --yes");
  Succeed({"objects", "delete", "first", "--yes"});
  ASSERT_EQ(kill(server_->pid(), SIGKILL), 0);
  server_.reset();
  ASSERT_NO_FATAL_FAILURE(StartServer());
  EXPECT_THAT(Succeed({"status"}), HasSubstr("1 (pinned)"));
  EXPECT_THAT(Succeed({"models", "show", "2"}),
              AllOf(HasSubstr(new_.instance), Not(HasSubstr("first"))));
  const Json scores = Ask({"eval", folder_ / "all.csv", "--model", "2"});
  EXPECT_EQ(scores["stranger_count"].number(), 12);
  EXPECT_EQ(scores["instance_accuracy"].number(), 1);

  Succeed({"models", "activate", "latest"});
  EXPECT_TRUE(Ask({"train"})["model"]["active"].Is(true));
  Succeed({"models", "unlabel", "stable"});
  Succeed({"models", "delete", "1", "--yes"});
  ExpectFailure({"train", "--cancel", "--full"}, 2, "excludes");
}

TEST_F(Operator, ExportsAModelToAnotherServerAndToAProgramBuiltAgainstTheInstalledCore) {
  const std::string file = folder_ / "shelf.whatsit";
  Succeed({"objects", "rename", old_.instance, "first"});
  Succeed({"models", "export", "1", file});
  const std::string answer = Succeed({"recognize", old_.image, "--json"});

  ASSERT_OK_AND_ASSIGN(server_, ServerProcess::Start(folder_ / "other"));
  ExpectFailure({"models", "import", old_.image}, 1, "not an exported model");
  EXPECT_TRUE(Ask({"models", "import", file})["active"].Is(false));
  EXPECT_EQ(Succeed({"recognize", old_.image, "--json", "--model", "1"}), answer);
  server_.reset();

  const std::string build = WHATSIT_BUILD_FOLDER;
  const std::string source = WHATSIT_SOURCE_FOLDER;
  ASSERT_NO_FATAL_FAILURE(Cmake({"--install", build, "--prefix", folder_ / "installed"}));
  ASSERT_NO_FATAL_FAILURE(
      Cmake({"-S", source + "/examples/offline", "-B", folder_ / "offline", "-G", "Ninja", "-C",
             build + "/example-settings.cmake", "-DCMAKE_PREFIX_PATH=" + folder_ / "installed"}));
  ASSERT_NO_FATAL_FAILURE(Cmake({"--build", folder_ / "offline"}));
  const ProgramResult result = RunProgram({folder_ / "offline/recognize", file, old_.image});
  EXPECT_THAT(result.out, StartsWith("first at ")) << result.err;
}

}  // namespace
}  // namespace whatsit
