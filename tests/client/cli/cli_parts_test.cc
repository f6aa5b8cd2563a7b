#include <pty.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <latch>
#include <map>

#include "client/cli/in_order.h"
#include "client/cli/issuer/credentials_folder.h"
#include "client/cli/sources/files.h"
#include "client/cli/sources/sequence.h"
#include "client/cli/sources/source.h"
#include "client/cli/terminal/console.h"
#include "client/cli/terminal/printable.h"
#include "client/cli/terminal/table.h"
#include "core/codec/encode.h"
#include "tests/support/programs.h"
#include "tests/support/status_matchers.h"

namespace whatsit::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

TEST(Printable, KeepsTextAndDisarmsEverythingElse) {
  EXPECT_EQ(Printable("Café 杯"), "Café 杯");
  EXPECT_EQ(Printable("a\x1B[2J\n\u009B\u202E\xFF"), R"(a\x1b[2J\x0a\xc2\x9b\xe2\x80\xae\xff)");
}

TEST(Table, AlignsByWidthOnTheScreen) {
  Table table({{"NAME"}, {"VIEWS", Table::Align::kRight}});
  EXPECT_EQ(table.Text(), "");
  table.AddRow({"杯子杯", "7"});
  table.AddRow({"é\t", "12"});
  EXPECT_EQ(table.Text(),
            "NAME    VIEWS\n"
            "杯子杯      7\n"
            "é\\x09      12\n");
}

TEST(Console, WritesProgressToAFileAsAFewPlainLines) {
  const TemporaryFolder folder;
  std::FILE* err = std::fopen((folder / "err").c_str(), "w");
  Console console(stdout, err);
  for (int step = 0; step < 100; ++step) console.ShowProgress("tree", step / 100.0, "");
  console.ShowProgress("saving", 1, "soon");
  std::fclose(err);
  EXPECT_EQ(*ReadFile(folder / "err"), "tree: 0%\nsaving: 100%, soon\n");
}

TEST(Console, DrawsABarOnATerminalAndErasesItBeforeAMessage) {
  int screen = 0;
  int terminal = 0;
  if (openpty(&screen, &terminal, nullptr, nullptr, nullptr) != 0) GTEST_SKIP() << "no terminals";
  std::FILE* err = fdopen(terminal, "w");
  Console console(stdout, err);
  console.ShowProgress("tree", 0.5, "");
  console.Warn("look");
  std::string shown;
  for (char c = 0; c != '\n' && read(screen, &c, 1) == 1;) shown += c;
  std::fclose(err);
  close(screen);
  EXPECT_THAT(shown, HasSubstr("[##########          ]  50%  \r\x1B[Kwhatsit: look"));
}

TEST(Console, AsksOnATerminalAloneAndTakesNothingButYesForYes) {
  int keyboard = 0;
  int terminal = 0;
  if (openpty(&keyboard, &terminal, nullptr, nullptr, nullptr) != 0) GTEST_SKIP() << "no terminals";
  std::FILE* in = fdopen(dup(terminal), "r");
  std::FILE* err = fdopen(terminal, "w");
  std::FILE* file = std::tmpfile();
  const std::string typed = "\nyep\n Yes\n";
  ASSERT_EQ(write(keyboard, typed.data(), typed.size()), typed.size());
  Console console(stdout, err);
  for (const bool agreed : {false, false, true}) EXPECT_EQ(console.Ask("Sure?", in), agreed);
  EXPECT_EQ(console.Ask("Sure?", file), std::nullopt);
  for (std::FILE* stream : {in, err, file}) std::fclose(stream);
  close(keyboard);
}

TEST(WriteInPieces, MakesANewFileForItsOwnerAloneIfAsked) {
  const TemporaryFolder folder;
  const auto produce = [](const PieceWriter& write) { return write("pictures"); };
  ASSERT_OK(WriteInPieces(folder / "backup", produce, Readers::kOwner));
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(folder / "backup").permissions(),
            perms::owner_read | perms::owner_write);
}

TEST(WriteInPieces, LeavesTheOldFileAndNoOtherIfItFails) {
  const TemporaryFolder folder;
  ASSERT_OK(WriteFile(folder / "model", "old"));
  const auto break_off = [](const PieceWriter& write) {
    EXPECT_OK(write("half"));
    return absl::UnavailableError("gone");
  };
  EXPECT_FALSE(WriteInPieces(folder / "model", break_off).ok());
  EXPECT_EQ(*ReadFile(folder / "model"), "old");
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder.path())), 1);
}

TEST(WriteInPieces, ShowsNothingUntilItIsWholeAndKeepsAPrivateFilePrivate) {
  const TemporaryFolder folder;
  ASSERT_OK(CreateFile(folder / "backup", "old", Readers::kOwner));
  EXPECT_OK(WriteInPieces(folder / "backup", [&](const PieceWriter& write) {
    EXPECT_OK(write(std::string(100'000, 'n')));
    EXPECT_EQ(*ReadFile(folder / "backup"), "old");
    return absl::OkStatus();
  }));
  EXPECT_EQ(ReadFile(folder / "backup")->size(), 100'000);
  EXPECT_EQ(std::filesystem::status(folder / "backup").permissions(), std::filesystem::perms(0600));
}

TEST(InOrder, RunsAWindowAtOnceAndDeliversInOrder) {
  std::latch all_started(3);
  std::vector<int> delivered;
  InOrder<int> jobs(3, [&](int result) {
    delivered.push_back(result);
    return absl::OkStatus();
  });
  for (int i = 0; i < 5; ++i) {
    EXPECT_OK(jobs.Start([&, i] {
      if (i < 3) all_started.arrive_and_wait();
      return i * 10;
    }));
  }
  EXPECT_OK(jobs.Finish());
  EXPECT_THAT(delivered, ElementsAre(0, 10, 20, 30, 40));
}

TEST(InOrder, StartsNothingMoreAfterAFailure) {
  std::atomic<int> started = 0;
  absl::Status status;
  {
    InOrder<int> jobs(4, [](int) { return absl::InvalidArgumentError("stop"); });
    while (status.ok()) status = jobs.Start([&] { return ++started; });
  }
  EXPECT_THAT(status, FailsWith(kInvalid, "stop"));
  EXPECT_EQ(started, 4);
}

TEST(SpreadAngles, CountsFramesAsPeopleDoAndLetsNoBadOneShiftTheRest) {
  std::vector<Input> inputs;
  for (const char* image : {"a/f10.png", "a/f11.png", "a/f8.png", "a/f9.png", "b/turn.MOV",
                            "b/cover.png", "c/alone.png"}) {
    inputs.push_back({{.image = image, .instance = "mug"}});
  }
  inputs[3].problem = absl::InvalidArgumentError("bad");
  ASSERT_OK(SpreadAngles(inputs, Turn::kAnticlockwise));
  EXPECT_EQ(inputs[2].viewpoint.angle_degrees, 0);
  EXPECT_EQ(inputs[0].viewpoint.angle_degrees, 180);
  EXPECT_EQ(inputs[1].viewpoint.angle_degrees, 90);
  EXPECT_EQ(inputs[5].viewpoint.angle_degrees, std::nullopt);
  EXPECT_THAT(inputs[6].problem, FailsWith(kInvalid, "at least three"));
  EXPECT_THAT(SpreadAngles(inputs, Turn::kClockwise), FailsWith(kInvalid, "has an angle already"));
}

std::map<std::string, std::string> FilesIn(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    files[file.path().filename()] = *ReadFile(file);
  }
  return files;
}

TEST(IssueCredentials, KeepsSecretsPrivateAndAddsRobotsWithoutTouchingTheRest) {
  const TemporaryFolder folder;
  ASSERT_OK(IssueCredentials(folder.path(), {{"lab.test", "10.0.0.7"}, {{"operator", "desk"}}}));
  auto before = FilesIn(folder.path());
  ASSERT_OK(IssueCredentials(folder.path(), {.members = {{"robot", "arm-1"}}}));
  const auto after = FilesIn(folder.path());
  before["tokens"] += "robot arm-1 " + after.at("arm-1.token");
  EXPECT_THAT(after, testing::IsSupersetOf(before));
  EXPECT_EQ(after.size(), 11);
  EXPECT_NE(after.at("arm-1.token"), after.at("desk.token"));
  for (const auto& [name, text] : after) {
    if (name.ends_with(".pem")) continue;
    EXPECT_EQ(std::filesystem::status(folder / name).permissions(), std::filesystem::perms(0600));
  }
}

TEST(IssueCredentials, ChangesNothingWhenItRefuses) {
  const TemporaryFolder folder;
  EXPECT_THAT(IssueCredentials(folder.path(), {{"lab:50051"}}), FailsWith(kInvalid, "a port"));
  EXPECT_THAT(FilesIn(folder.path()), testing::IsEmpty());
  ASSERT_OK(IssueCredentials(folder.path(), {.members = {{"robot", "arm"}}}));
  ASSERT_OK(WriteFile(folder / "cart.token", "mine"));
  const auto before = FilesIn(folder.path());
  for (const char* name : {"arm", "cart", "server", "../arm", "two words", ""}) {
    EXPECT_FALSE(
        IssueCredentials(folder.path(), {.members = {{"robot", "new"}, {"robot", name}}}).ok())
        << name;
  }
  EXPECT_FALSE(IssueCredentials(folder.path(), {{"other.test"}}).ok());
  EXPECT_EQ(FilesIn(folder.path()), before);
}

TEST(ReadSource, ListsAFolderInOrderWithoutItsClutterOrLoops) {
  const TemporaryFolder folder;
  for (const char* file :
       {"mug/b.JPG", "mug/a b.Png", "mug/._a b.Png", "mug/Thumbs.db", ".DS_Store", "__MACOSX/x.png",
        "thé vert/1.heic", "thé vert/1.MOV", "thé vert/2.Mp4", "notes.pdf"}) {
    ASSERT_OK(WriteFile(folder / file, ""));
  }
  std::filesystem::create_directory_symlink(folder.path(), folder / "mug/loop");
  ASSERT_OK_AND_ASSIGN(const Source source, ReadSource(folder.path()));
  std::vector<std::string> images;
  images.reserve(source.inputs.size());
  for (const Input& input : source.inputs) images.push_back(input.image);
  EXPECT_THAT(images, ElementsAre(folder / "mug/a b.Png", folder / "mug/b.JPG",
                                  folder / "thé vert/1.heic", folder / "thé vert/2.Mp4"));
  EXPECT_THAT(source.notes, ElementsAre(HasSubstr("(2), such as notes.pdf")));
}

TEST(ReadSource, NamesTheInstanceAfterTheFolderHoweverItIsSpelt) {
  const TemporaryFolder folder;
  ASSERT_OK(WriteFile(folder / "mug/a.png", ""));
  for (const char* spelling : {"mug", "mug/", "mug/.", "mug/../mug"}) {
    ASSERT_OK_AND_ASSIGN(const Source source, ReadSource(folder / spelling));
    EXPECT_EQ(source.inputs[0].instance, "mug") << spelling;
    EXPECT_EQ(source.inputs[0].category, "") << spelling;
  }
}

TEST(ReadSource, FindsAManifestsFilesBesideItOrByAbsolutePath) {
  const TemporaryFolder folder;
  ASSERT_OK(WriteFile(folder / "set/pictures/a.png", *EncodePng(cv::Mat1b::ones(3, 4))));
  ASSERT_OK(WriteFile(folder / "d.png", *EncodePng(cv::Mat1w(3, 4, 500))));
  ASSERT_OK(WriteFile(folder / "set/LIST.CSV", "image,depth\npictures\\a.png," + folder / "d.png"));
  ASSERT_OK_AND_ASSIGN(const Source source, ReadSource(folder / "set/LIST.CSV"));
  EXPECT_EQ(source.inputs[0].name, "pictures/a.png");
  ASSERT_OK_AND_ASSIGN(const Sighting sighting, LoadSighting(source.inputs[0]));
  EXPECT_EQ(sighting.frame.rgb.size(), cv::Size(4, 3));
  EXPECT_FLOAT_EQ(sighting.frame.depth_metres(0, 0), 0.5);
}

TEST(ReadSource, NamesASourceThatIsUnusable) {
  const TemporaryFolder folder;
  EXPECT_THAT(ReadSource(folder.path()), FailsWith(kInvalid, "holds no pictures"));
  EXPECT_THAT(ReadSource(folder / "a.csv"), FailsWith(kInvalid, "a.csv: No such file"));
  ASSERT_OK(WriteFile(folder / "a.csv", "image\n"));
  EXPECT_THAT(ReadSource(folder / "a.csv"), FailsWith(kInvalid, "a.csv has no rows"));
}

TEST(ReadFile, RefusesAHugeFileUnread) {
  const TemporaryFolder folder;
  ASSERT_OK(WriteFile(folder / "a.png", ""));
  std::filesystem::resize_file(folder / "a.png", kMaxFileBytes + 1);
  EXPECT_THAT(ReadFile(folder / "a.png"), FailsWith(kInvalid, "too large"));
}

}  // namespace
}  // namespace whatsit::cli
