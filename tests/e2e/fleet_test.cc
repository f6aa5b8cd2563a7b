// Running a fleet: its backups and its credentials.

#include <filesystem>

#include "client/cli/sources/files.h"
#include "tests/e2e/taught_server.h"

namespace whatsit {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Fleet : public TaughtServer {
 protected:
  void SetUp() override {
    EXPECT_EQ(Succeed({"backup", backup_}).at(0)["object_count"].number(), 4);
  }

  // With the flags that `credentials` prints.
  std::vector<std::string> As(const std::string& name, std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(),
                     {"--ca", keys_ + "ca.pem", "--cert", keys_ + name + ".pem", "--key",
                      keys_ + name + ".key", "--token-file", keys_ + name + ".token"});
    return arguments;
  }

  const std::string backup_ = folder_ / "backups/monday";
  const std::string keys_ = folder_ / "keys/";
  const std::string photo_ = WritePng("photo.png", Photo("théière", 100));
};

TEST_F(Fleet, ARestoredServerGivesTheSameAnswers) {
  ASSERT_OK_AND_ASSIGN(const auto spare, ServerProcess::Start(folder_ / "spare"));
  Succeed({"restore", backup_}, *spare);
  for (const std::vector<std::string>& question :
       {std::vector<std::string>{"--json", "recognize", photo_},
        {"--json", "objects", "show", "car"}}) {
    EXPECT_THAT(spare->Cli(question).out, AllOf(HasSubstr("instance"), Server().Cli(question).out));
  }
}

TEST_F(Fleet, RestoringOverDataNeedsAYesAndAWholeFile) {
  ASSERT_OK_AND_ASSIGN(const auto spare, ServerProcess::Start(folder_ / "spare"));
  Succeed({"add", photo_, "--instance", "newcomer"}, *spare);
  const ProgramResult unasked = spare->Cli({"restore", backup_});
  EXPECT_EQ(unasked.exit_status, 2);
  EXPECT_THAT(unasked.err, AllOf(HasSubstr("--yes"), HasSubstr("1 object, 1 view")));
  const std::string bytes = *cli::ReadFile(backup_);
  EXPECT_EQ(
      spare->Cli({"restore", "--yes", Write("cut", bytes.substr(0, bytes.size() / 2))}).exit_status,
      1);
  EXPECT_THAT(spare->Cli({"objects", "list"}).out, HasSubstr("newcomer"));

  Succeed({"restore", "--yes", backup_}, *spare);
  EXPECT_THAT(spare->Cli({"objects", "list"}).out,
              AllOf(HasSubstr("duck"), Not(HasSubstr("newcomer"))));
}

TEST_F(Fleet, AFailedBackupLeavesTheLastGoodOneAlone) {
  const std::string good = *cli::ReadFile(backup_);
  ASSERT_OK_AND_ASSIGN(const auto stopped, ServerProcess::Start(folder_ / "stopped"));
  stopped->Stop();
  EXPECT_EQ(stopped->Cli({"backup", backup_}).exit_status, 1);
  EXPECT_TRUE(*cli::ReadFile(backup_) == good);
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder_ / "backups")), 1);
}

TEST_F(Fleet, CredentialsLetAnOperatorDoAllAndARobotAddedLaterOnlyAsk) {
  const ProgramResult made =
      Server().Cli({"credentials", keys_, "--host", "localhost", "--operator", "desk"});
  EXPECT_THAT(made.out, AllOf(HasSubstr("--tokens " + keys_ + "tokens"),
                              HasSubstr("--token-file " + keys_ + "desk.token"),
                              Not(HasSubstr(cli::ReadFile(keys_ + "desk.token")->substr(0, 8)))));
  Succeed({"credentials", keys_, "--robot", "arm"});
  ASSERT_OK_AND_ASSIGN(
      const auto guarded,
      ServerProcess::Start(folder_ / "guarded",
                           {"--cert", keys_ + "server.pem", "--key", keys_ + "server.key",
                            "--client-ca", keys_ + "ca.pem", "--tokens", keys_ + "tokens"}));

  Succeed(As("desk", {"restore", backup_}), *guarded);
  for (const char* command : {"recognize", "watch"}) {
    EXPECT_EQ(
        Succeed(As("arm", {command, photo_}), *guarded).at(0)["objects"][0]["instance"].text(),
        "théière");
  }
  const ProgramResult refused = guarded->Cli(As("arm", {"objects", "delete", "car", "--yes"}));
  EXPECT_EQ(refused.exit_status, 1);
  EXPECT_THAT(refused.err, HasSubstr("operator"));
  EXPECT_EQ(guarded->Cli({"status"}).exit_status, 1);
  EXPECT_EQ(guarded->Cli({"status", "--ca", keys_ + "ca.pem", "--token-file", keys_ + "desk.token"})
                .exit_status,
            1);
  Succeed(As("desk", {"objects", "delete", "car", "--yes"}), *guarded);
}

}  // namespace
}  // namespace whatsit
