#include <future>
#include <latch>
#include <utility>

#include "server/backup/backup_file.h"
#include "tests/server/site_fixture.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Records = std::vector<backup::Record>;

absl::StatusOr<BackupSummary> Check(std::string_view file) {
  return CheckBackup([&] { return std::exchange(file, {}); });
}

// The same file, soundly sealed, after `edit` has been at its records.
std::string Edited(std::string_view file, absl::FunctionRef<void(Records&)> edit) {
  Records records;
  const auto keep = [&](const backup::Record& r) { return records.push_back(r), absl::OkStatus(); };
  EXPECT_OK(ReadRecords([&] { return std::exchange(file, {}); }, keep));
  edit(records);
  std::string edited;
  const auto append = [&](std::string_view piece) { return edited += piece, absl::OkStatus(); };
  BackupWriter writer(append);
  for (const backup::Record& record : records) EXPECT_OK(writer.Add(record));
  EXPECT_OK(writer.Finish());
  return edited;
}

class Backing : public SiteFixture {
 protected:
  TemporaryFolder other_folder;
  std::unique_ptr<Site> other = Site::Open(other_folder.path(), engine).value();
};

using Restoring = Backing;

TEST_F(Backing, EveryTableComesBackInAnEmptyDatabase) {
  v1::AddObjectsRequest view = GreyView("tasse à café", 50);
  view.set_angle_degrees(45);
  *view.mutable_region()->mutable_mask() = GreyImage(1);
  v1::RawImage& depth = *(*view.mutable_frame()->mutable_depth() = GreyImage(2)).mutable_raw();
  depth.set_encoding("16UC1");
  depth.mutable_data()->append(depth.data().size(), 2);
  Teach(view);
  view.mutable_frame()->mutable_up()->set_y(-1);
  Teach(view);
  const TemporaryFolder third_folder;
  const auto third = Site::Open(third_folder.path(), engine).value();
  ASSERT_OK(third->Add({GreyView("mug", 11), GreyView("pan", 12)}));
  ASSERT_OK(third->Train());
  ASSERT_OK(site->registry.Import(third->registry.Export("").value()));
  ASSERT_OK(site->DeleteObject("bowl"));
  ASSERT_OK(site->registry.Label("2", "stable"));
  ASSERT_OK(site->registry.Activate("3"));

  ASSERT_OK_AND_ASSIGN(const BackupSummary summary, other->Restore(*site->Backup(), false));
  EXPECT_EQ(other->Describe().value(), State());
  EXPECT_EQ(std::tuple(summary.object_count, summary.view_count, summary.model_count),
            std::tuple(3, 2, 5));
  EXPECT_EQ(summary.active_version, 3);
  EXPECT_THAT(summary.warnings, IsEmpty());

  // Whatever table or column a migration adds, the backup must carry it.
  const auto rows_of = [](Site& of, const std::string& table) {
    std::multiset<std::string> rows;
    const SqlRows found = of.database->Query("SELECT * FROM " + table, {}).value();
    for (const SqlRow& row : found) {
      std::string text;
      for (const SqlValue& value : row) text += std::to_string(value.integer) + value.bytes + "|";
      rows.insert(text);
    }
    return rows;
  };
  const SqlRows tables =
      site->database->Query("SELECT name FROM sqlite_master WHERE type = 'table'", {}).value();
  for (const SqlRow& table : tables) {
    EXPECT_THAT(rows_of(*site, table[0].bytes), testing::Not(IsEmpty())) << table[0].bytes;
    EXPECT_EQ(rows_of(*other, table[0].bytes), rows_of(*site, table[0].bytes)) << table[0].bytes;
  }
}

TEST_F(Backing, AStalledReaderHoldsNothingUpAndGetsTheMomentOfItsStart) {
  v1::AddObjectsRequest large = GreyView("large", 7);
  v1::RawImage& raw = *large.mutable_frame()->mutable_image()->mutable_raw();
  raw.set_height(10'000);
  raw.mutable_data()->resize(32 * 10'000);
  Teach(large);
  const std::string at_start = State();
  std::latch stalled(Backups::kMaxBackups);
  std::latch resume(1);
  const auto back_up = [&] {
    std::string file;
    EXPECT_OK(site->backups.Write([&](std::string_view piece) {
      if (file.empty()) stalled.count_down();
      resume.wait();
      return file += piece, absl::OkStatus();
    }));
    return file;
  };
  auto first = std::async(std::launch::async, back_up);
  auto second = std::async(std::launch::async, back_up);
  stalled.wait();
  EXPECT_THAT(site->Backup(), FailsWith(StatusCode::kResourceExhausted, "other backups"));
  EXPECT_OK(site->DeleteObject("mug"));
  EXPECT_EQ(Teach(GreyView("pot", 200)), 4);
  EXPECT_OK(site->registry.Get("2"));
  resume.count_down();

  const std::string file = first.get();
  EXPECT_TRUE(second.get() == file);
  ASSERT_OK(other->Restore(file, false));
  EXPECT_EQ(other->Describe().value(), at_start);
}

TEST_F(Backing, EndsWithTheFailureOfItsReader) {
  for (int i = 0; i <= Backups::kMaxBackups; ++i) {
    EXPECT_THAT(site->backups.Write([](std::string_view) { return absl::CancelledError("left"); }),
                FailsWith(StatusCode::kCancelled, "left"));
  }
}

TEST_F(Backing, DamageInTheDatabaseIsReportedAndCostsNothingElse) {
  DamageNewestChunk();
  ASSERT_OK_AND_ASSIGN(const BackupSummary summary, other->Restore(*site->Backup(), false));
  EXPECT_THAT(summary.warnings,
              ElementsAre(HasSubstr("1 damaged model part"), HasSubstr("model 2 was refused")));
  EXPECT_EQ(summary.active_version, 1);
  EXPECT_EQ(other->Train()->model().object_count(), 2);
}

TEST_F(Backing, FailsRatherThanWriteWhatCouldNotBeRestored) {
  Tamper("DELETE FROM chunks WHERE number = 2");
  EXPECT_THAT(site->Backup(), FailsWith(StatusCode::kDataLoss, "model 2 lacks a chunk"));
}

TEST_F(Restoring, OverDataNeedsTheFlagAndIsRefusedBeforeTheUpload) {
  const auto unread = []() -> std::string_view {
    ADD_FAILURE();
    return {};
  };
  EXPECT_THAT(site->backups.Restore(unread, false),
              FailsWith(StatusCode::kFailedPrecondition, "--yes"));
}

TEST_F(Restoring, SparesDataThatArrivesDuringTheUploadAndAdmitsNoOtherRestore) {
  const std::string file = site->Backup().value();
  std::string_view rest = file;
  const auto read = [&] {
    EXPECT_OK(other->Add({GreyView("pot", 200)}));
    EXPECT_THAT(other->Restore(file, true), FailsWith(StatusCode::kAborted, "another restore"));
    return std::exchange(rest, {});
  };
  EXPECT_THAT(other->backups.Restore(read, false),
              FailsWith(StatusCode::kFailedPrecondition, "has data"));
  EXPECT_OK(other->objects.GetObject("pot"));
}

TEST_F(Restoring, ServesAtOnceAndNumbersNewVersionsAboveAllBefore) {
  const std::string file = site->Backup().value();
  const std::string before = State();
  EXPECT_EQ(Teach(GreyView("pot", 200)), 3);
  ASSERT_OK(site->DeleteObject("mug"));
  EXPECT_THAT(site->Restore(file, true)->warnings, IsEmpty());
  EXPECT_EQ(State(), before);
  EXPECT_THAT(site->registry.Get("3"), FailsWith(StatusCode::kNotFound, "no model 3"));
  EXPECT_TRUE(site->Train()->unchanged());
  EXPECT_EQ(Teach(GreyView("pan", 210)), 4);

  ASSERT_OK(site->registry.Activate("1"));
  ASSERT_OK(site->registry.Delete("4"));
  ASSERT_OK(other->Restore(*site->Backup(), false));
  EXPECT_EQ(other->Train()->model_version(), 5);
}

TEST_F(Restoring, AnotherDatabasesVersionReplacesTheOneInMemoryWithAWarning) {
  ASSERT_OK(other->Add({GreyView("pot", 200), GreyView("pan", 210)}));
  ASSERT_OK(other->Train());
  EXPECT_THAT(other->Restore(*site->Backup(), true)->warnings,
              ElementsAre(HasSubstr("version 1 is now another model")));
  EXPECT_EQ(other->Describe().value(), State());
}

TEST_F(Restoring, CancelsTrainingsButOnlyForASoundBackup) {
  const std::string file = site->Backup().value();
  const std::string before = State();
  ASSERT_OK(site->Add({GreyView("pot", 200)}));
  v1::TrainRequest full;
  full.set_full(true);
  fake.Hold();
  const auto running = site->trainer.Submit(full).value();
  const auto waiting = site->trainer.Submit({}).value();
  fake.WaitForFits(2);
  EXPECT_FALSE(site->Restore(file + "x", true).ok());
  EXPECT_FALSE(running->cancelled());

  EXPECT_OK(site->Restore(file, true));
  for (const auto& job : {running, waiting}) {
    EXPECT_THAT(Await(job), FailsWith(StatusCode::kCancelled, "by a restore"));
  }
  EXPECT_EQ(State(), before);
}

TEST_F(Restoring, TakesPiecesOfAnySize) {
  const std::string file = site->Backup().value();
  size_t next = 0;
  const auto read = [&] { return std::string_view(file).substr(next++, 1); };
  ASSERT_OK(other->backups.Restore(read, false));
  EXPECT_EQ(other->Describe().value(), State());
}

TEST_F(Restoring, NoticesAnyChangedByteAndAnyCut) {
  const std::string file = site->Backup().value();
  for (size_t i = 0; i < file.size(); ++i) {
    std::string changed = file;
    changed[i] ^= 1 << (i % 8);
    ASSERT_FALSE(Check(changed).ok()) << "byte " << i;
    ASSERT_FALSE(Check(file.substr(0, i)).ok()) << "length " << i;
  }
  const std::string before = State();
  EXPECT_THAT(site->Restore(file.substr(0, file.size() - 1), true),
              FailsWith(StatusCode::kInvalidArgument, "cut short"));
  EXPECT_THAT(site->Restore(file + file, true),
              FailsWith(StatusCode::kInvalidArgument, "after its end"));
  EXPECT_THAT(site->Restore("", true), FailsWith(StatusCode::kInvalidArgument, "not a backup"));
  EXPECT_EQ(State(), before);
}

TEST_F(Restoring, RefusesRecordsThatDisagree) {
  // Two each of objects, images, views and models, then the state, then two chunks.
  const std::vector<std::pair<const char*, void (*)(Records&)>> faults = {
      {"out of order", [](Records& r) { std::swap(r[0], r[1]); }},
      {"out of order", [](Records& r) { std::swap(r[8], r[9]); }},
      {"instance name appears twice",
       [](Records& r) { r[1].mutable_object()->set_instance("mug"); }},
      {"object id appears twice",
       [](Records& r) { r[1].mutable_object()->add_aliases(r[0].object().id()); }},
      {"control character", [](Records& r) { r[0].mutable_object()->set_category("\x1b[2J"); }},
      {"not printable", [](Records& r) { r[4].mutable_view()->set_id("\n"); }},
      {"lacks its object", [](Records& r) { r.erase(r.begin()); }},
      {"or a picture", [](Records& r) { r[4].mutable_view()->set_mask(9); }},
      {"region appears twice", [](Records& r) { r[5].mutable_view()->set_image(1); }},
      {"bad details", [](Records& r) { r[4].mutable_view()->set_details("\xff"); }},
      {"bad record", [](Records& r) { r[6].mutable_model()->set_record(r[7].model().record()); }},
      {"label", [](Records& r) { r[6].mutable_model()->add_labels("latest"); }},
      {"lacks an object", [](Records& r) { r[6].mutable_model()->add_imported_objects(9); }},
      {"model 2 lacks a chunk", [](Records& r) { r.pop_back(); }},
      {"no state", [](Records& r) { r.erase(r.begin() + 8); }},
      {"counter", [](Records& r) { r[8].mutable_state()->set_last_version(1); }},
      {"counter", [](Records& r) { r[8].mutable_state()->set_data_revision(1); }},
      {"active model", [](Records& r) { r[8].mutable_state()->set_active_version(3); }},
  };
  const std::string file = site->Backup().value();
  const std::string before = State();
  for (const auto& [words, fault] : faults) {
    EXPECT_THAT(site->Restore(Edited(file, fault), true),
                FailsWith(StatusCode::kInvalidArgument, words));
  }
  EXPECT_EQ(State(), before);
}

}  // namespace
}  // namespace whatsit::server
