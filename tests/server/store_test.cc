#include <fstream>
#include <stdexcept>

#include "tests/server/fake_engine.h"
#include "tests/server/store_fixture.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;
using testing::AllOf;
using testing::HasSubstr;

using Sqlite = StoreFixture;
using Views = StoreFixture;
using Models = StoreFixture;

TEST_F(Sqlite, WritesThroughASyncedLogWithForeignKeys) {
  ASSERT_OK(database->Write([](SqlTransaction& sql) {
    EXPECT_EQ(sql.Query("PRAGMA journal_mode", {}).value()[0][0].bytes, "wal");
    EXPECT_EQ(sql.Query("PRAGMA synchronous", {}).value()[0][0].integer, 2);  // FULL.
    return absl::OkStatus();
  }));
  EXPECT_THAT(models->Activate(9, /*pinned=*/true),
              FailsWith(StatusCode::kInternal, "FOREIGN KEY"));
}

TEST_F(Sqlite, BindsParametersByNumberAndKeepsZeroBytes) {
  const std::string bytes("a\0b", 3);
  ASSERT_OK_AND_ASSIGN(
      const SqlRows rows,
      database->Query("SELECT $3, $2, $1", {int64_t{1} << 40, "';", SqlBytes{bytes}}));
  EXPECT_EQ(rows[0][0].bytes, bytes);
  EXPECT_EQ(rows[0][1].bytes, "';");
  EXPECT_EQ(rows[0][2].integer, int64_t{1} << 40);
}

TEST_F(Sqlite, AWriteThatFailsOrThrowsLeavesNothing) {
  const auto insert = [](SqlTransaction& sql) {
    EXPECT_OK(sql.Execute("INSERT INTO chunks VALUES (1, 'a', 'b')", {}));
  };
  const auto fail = [&](SqlTransaction& sql) { return insert(sql), absl::AbortedError("no"); };
  const auto raise = [&](SqlTransaction& sql) -> absl::Status {
    insert(sql);
    throw std::runtime_error("no");
  };
  EXPECT_THAT(database->Write(fail), FailsWith(StatusCode::kAborted, "no"));
  EXPECT_THROW(database->Write(raise).IgnoreError(), std::runtime_error);
  EXPECT_EQ(Add(GreyView("mug", 1)).outcome(), v1::ViewResult::ADDED);
  EXPECT_EQ(RowCount("chunks"), 0);
}

TEST_F(Sqlite, AFullDiskIsNamedAndLosesNothing) {
  Add(GreyView("mug", 1));
  Tamper("PRAGMA max_page_count = 1");
  const std::vector chunks = {Chunk::Of(std::string(1 << 20, 'x'))};
  EXPECT_THAT(models->Add({}, chunks), FailsWith(StatusCode::kResourceExhausted, "disk is full"));
  EXPECT_EQ(RowCount("views"), 1);
  EXPECT_EQ(RowCount("models"), 0);
}

TEST_F(Sqlite, RefusesAFolderThatIsInUse) {
  EXPECT_THAT(OpenSqlite(folder.path()),
              FailsWith(StatusCode::kFailedPrecondition, "another whatsit-server"));
}

TEST_F(Sqlite, RefusesAFileThatIsNoDatabase) {
  const TemporaryFolder other;
  std::ofstream(other / "whatsit.db") << std::string(4096, 'x');
  EXPECT_THAT(OpenSqlite(other.path()), FailsWith(StatusCode::kDataLoss, "damaged"));
}

TEST_F(Sqlite, RefusesANewerSchema) {
  Tamper("INSERT INTO migrations VALUES (99)");
  EXPECT_THAT(Migrate(*database), FailsWith(StatusCode::kFailedPrecondition, "version 99"));
}

TEST_F(Views, ComeBackAsTheyWereSentAfterReopening) {
  v1::AddObjectsRequest sent = GreyView("tasse à café", 1, "cup");
  sent.set_angle_degrees(0);
  sent.set_elevation_degrees(-30);
  sent.mutable_frame()->mutable_depth()->set_encoded("depth");
  sent.mutable_frame()->set_depth_scale(0.25);
  sent.mutable_frame()->mutable_camera()->set_fx(500);
  sent.mutable_frame()->mutable_up()->set_y(-1);
  sent.mutable_region()->mutable_box()->set_x(-3);
  sent.mutable_region()->mutable_mask()->set_encoded("mask");
  const std::string id = Add(sent).view_id();
  EXPECT_THAT(id,
              testing::MatchesRegex("[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f-]{16}"));

  Reopen();
  ASSERT_OK_AND_ASSIGN(const v1::View view, objects->GetView(id));
  EXPECT_EQ(view.instance(), "tasse à café");
  EXPECT_EQ(view.category(), "cup");
  EXPECT_TRUE(view.has_angle_degrees());
  EXPECT_EQ(view.elevation_degrees(), -30);
  EXPECT_EQ(view.frame().DebugString(), sent.frame().DebugString());
  EXPECT_EQ(view.region().DebugString(), sent.region().DebugString());
  EXPECT_THAT(objects->GetView("other"), FailsWith(StatusCode::kNotFound, "no view"));
}

TEST_F(Views, RepeatingOneChangesNothing) {
  const v1::ViewResult first = Add(GreyView("mug", 1));
  const int64_t revision = objects->Revision().value();
  const v1::ViewResult second = Add(GreyView("mug", 1));
  EXPECT_EQ(second.outcome(), v1::ViewResult::UPDATED);
  EXPECT_EQ(second.view_id(), first.view_id());
  EXPECT_EQ(objects->Revision().value(), revision);
  EXPECT_EQ(objects->Count()->views, 1);
}

TEST_F(Views, AnUpdateReplacesWhatItSetsAndKeepsTheRest) {
  v1::AddObjectsRequest first = GreyView("mug", 1);
  first.set_angle_degrees(10);
  first.set_elevation_degrees(20);
  first.mutable_frame()->mutable_camera()->set_cx(5);
  first.mutable_frame()->mutable_up()->set_y(-1);
  first.mutable_frame()->mutable_depth()->set_encoded("old");
  first.mutable_frame()->set_depth_scale(2);
  const std::string id = Add(first).view_id();
  const int64_t revision = objects->Revision().value();

  v1::AddObjectsRequest second = GreyView("mug", 1);
  second.set_angle_degrees(0);
  second.mutable_frame()->mutable_camera()->set_cy(6);
  second.mutable_frame()->mutable_up()->set_x(1);
  second.mutable_frame()->mutable_depth()->set_encoded("new");
  Add(second);
  Add(GreyView("mug", 1));

  ASSERT_OK_AND_ASSIGN(const v1::View view, objects->GetView(id));
  EXPECT_EQ(view.angle_degrees(), 0);
  EXPECT_EQ(view.elevation_degrees(), 20);
  EXPECT_EQ(view.frame().DebugString(), second.frame().DebugString());
  EXPECT_GT(objects->Revision().value(), revision);
  EXPECT_EQ(RowCount("images"), 2) << "the old depth is gone";
}

TEST_F(Views, TwoRegionsOfOnePictureShareItsBytes) {
  EXPECT_EQ(Add(GreyView("left", 1), {0, 0, 16, 16}).outcome(), v1::ViewResult::ADDED);
  EXPECT_EQ(Add(GreyView("right", 1), {16, 0, 16, 16}).outcome(), v1::ViewResult::ADDED);
  EXPECT_EQ(RowCount("images"), 1);
}

TEST_F(Views, ConflictsAreRejectedNamingBothSidesAndLeaveNothing) {
  Add(GreyView("mug", 1, "cup"));
  EXPECT_THAT(Add(GreyView("bowl", 1)).reason(), AllOf(HasSubstr("mug"), HasSubstr("bowl")));
  EXPECT_THAT(Add(GreyView("mug", 2, "pot")).reason(), AllOf(HasSubstr("cup"), HasSubstr("pot")));
  EXPECT_EQ(RowCount("objects"), 1);
  EXPECT_EQ(RowCount("images"), 1);
}

TEST_F(Views, AnObjectKeepsTheFirstCategoryThatItIsGiven) {
  Add(GreyView("mug", 1));
  Add(GreyView("mug", 2, "cup"));
  Add(GreyView("mug", 3));
  ASSERT_OK_AND_ASSIGN(const auto page, objects->ListObjects({}));
  ASSERT_EQ(page.items.size(), 1);
  EXPECT_EQ(page.items[0].category(), "cup");
  EXPECT_EQ(page.items[0].view_count(), 3);
}

TEST_F(Views, PagesNeitherSkipNorRepeat) {
  std::vector<std::string> expected;
  for (int grey = 0; grey < 12; ++grey) {
    const std::string id = Add(GreyView(grey % 2 == 0 ? "even" : "odd", grey)).view_id();
    if (grey % 2 == 1) expected.push_back(id);
  }
  std::vector<std::string> listed;
  int pages = 0;
  for (std::optional<int64_t> after = 0; after; ++pages) {
    ASSERT_OK_AND_ASSIGN(const auto page, objects->ListViews("odd", {.after = *after, .size = 3}));
    for (const v1::View& view : page.items) listed.push_back(view.id());
    after = page.next_after;
  }
  EXPECT_EQ(listed, expected);
  EXPECT_EQ(pages, 2);
  EXPECT_EQ(objects->ListViews("", {})->items.size(), 12);
  EXPECT_THAT(objects->ListViews("Odd", {}), FailsWith(StatusCode::kNotFound, "Odd"));
}

TEST_F(Views, DeletingFreesThePicturesThatNoOtherViewHas) {
  Add(GreyView("left", 1), {0, 0, 16, 16});
  Add(GreyView("right", 1), {16, 0, 16, 16});
  v1::AddObjectsRequest large = GreyView("left", 2);
  large.mutable_frame()->mutable_depth()->set_encoded(std::string(4 << 20, 'x'));
  Add(large);
  ASSERT_OK(objects->DeleteView(Add(GreyView("left", 3)).view_id()));
  EXPECT_EQ(RowCount("images"), 3);
  ASSERT_OK(objects->DeleteObject("left"));
  EXPECT_EQ(RowCount("images"), 1);
  EXPECT_EQ(objects->Count()->views, 1);
  EXPECT_LT(std::filesystem::file_size(folder / "whatsit.db"), 1 << 20);
}

TEST_F(Models, ShareChunksAndKeepTheirOrder) {
  const Chunk a = Chunk::Of("a");
  const Chunk b = Chunk::Of("bb");
  ASSERT_OK(models->Add({}, {{a, b}}));
  ASSERT_OK_AND_ASSIGN(const v1::Model second, models->Add({}, {{b, Chunk::Of("c"), a, b}}));
  EXPECT_EQ(second.size_bytes(), 6);
  EXPECT_EQ(RowCount("chunks"), 3);

  Reopen();
  ASSERT_OK_AND_ASSIGN(const std::vector<Chunk> chunks, models->ReadChunks(second.version()));
  std::string joined;
  for (const Chunk& chunk : chunks) joined += chunk.bytes + ",";
  EXPECT_EQ(joined, "bb,c,a,bb,");
  EXPECT_THAT(models->ReadChunks(3), FailsWith(StatusCode::kNotFound, "no model 3"));
}

TEST_F(Models, NeverReuseAVersion) {
  EXPECT_EQ(models->Add({}, {})->version(), 1);
  Tamper("DELETE FROM models");
  EXPECT_EQ(models->Add({}, {})->version(), 2);
}

TEST_F(Models, OnlyOneIsActive) {
  ModelEntry active;
  active.record.set_active(true);
  for (const ModelEntry& entry : {active, active, ModelEntry()}) ASSERT_OK(models->Add(entry, {}));
  ASSERT_OK_AND_ASSIGN(const auto page, models->List({}));
  std::vector<bool> flags;
  flags.reserve(page.items.size());
  for (const v1::Model& model : page.items) flags.push_back(model.active());
  EXPECT_THAT(flags, testing::ElementsAre(false, true, false));
  EXPECT_EQ(models->List({.size = 2})->next_after, 2);
  EXPECT_EQ(models->List({.after = 2})->items.size(), 1);
}

TEST_F(Models, TakeAStoredChunkByItsChecksumAlone) {
  const Chunk chunk = Chunk::Of("abc");
  const std::vector<Chunk> reference = {{.checksum = chunk.checksum}};
  EXPECT_THAT(models->Add({}, reference), FailsWith(StatusCode::kAborted, "no longer stored"));
  ASSERT_OK(models->Add({}, {{chunk}}));
  EXPECT_EQ(models->Add({}, reference)->size_bytes(), 3);
  ASSERT_OK(models->Delete(1));
  EXPECT_EQ(models->ReadChunks(2)->at(0).bytes, "abc");
  ASSERT_OK(models->Delete(2));
  EXPECT_EQ(RowCount("chunks"), 0);
}

TEST_F(Models, PruningSparesTheActiveTheLabelledAndThoseSetAside) {
  const auto add = [&](int number, bool set_aside) {
    const std::vector chunks = {Chunk::Of("shared"), Chunk::Of(std::to_string(number))};
    ASSERT_OK(models->Add({.set_aside = set_aside}, chunks));
  };
  for (int version = 1; version <= 4; ++version) add(version, version == 4);
  ASSERT_OK(models->Activate(1, /*pinned=*/true));
  ASSERT_OK(models->SetLabel("stable", 3));
  for (int version = 5; version <= 30; ++version) add(version, false);

  std::vector<int> kept;
  ASSERT_OK_AND_ASSIGN(const auto page, models->List({}));
  kept.reserve(page.items.size());
  for (const v1::Model& model : page.items) kept.push_back(model.version());
  EXPECT_THAT(kept, testing::ElementsAre(1, 3, 4, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30));
  EXPECT_EQ(RowCount("chunks"), kept.size() + 1);
}

}  // namespace
}  // namespace whatsit::server
