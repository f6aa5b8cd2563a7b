#include <algorithm>
#include <latch>
#include <thread>

#include "server/training/settings.h"
#include "tests/server/training_fixture.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;

using Training = TrainingFixture;
using Versions = TrainingFixture;

constexpr char kDamageNewestChunk[] =
    "UPDATE chunks SET bytes = 'junk' WHERE number = (SELECT MAX(number) FROM chunks)";

TEST_F(Training, RecordsWhatTheModelCameFrom) {
  Train();
  Add(GreyView("mug", 11));
  Add(GreyView("bowl", 20));
  const v1::Model model = Train(Seeded(5)).model();
  EXPECT_EQ(model.version(), 2);
  EXPECT_EQ(model.parent_version(), 1);
  EXPECT_EQ(model.settings().method(), v1::TrainingSettings::TREE);
  EXPECT_EQ(model.settings().seed(), 5);
  EXPECT_EQ(model.object_count(), 2);
  EXPECT_EQ(model.view_count(), 3);
  EXPECT_EQ(model.origin(), v1::Model::WARM);
  EXPECT_EQ(models->Get(1)->record.iteration_count(), 7);
  EXPECT_EQ(models->Get(1)->record.validation_accuracy(), 0.75);
  EXPECT_EQ(models->Get(2)->record.DebugString(), model.DebugString());
}

TEST_F(Training, NothingNewMakesNoVersionUnlessFull) {
  EXPECT_FALSE(Train().unchanged());
  Add(GreyView("mug", 10));
  v1::TrainRequest request;
  request.mutable_settings()->set_method(v1::TrainingSettings::TREE);
  const v1::TrainResponse again = Train(request);
  EXPECT_TRUE(again.unchanged());
  EXPECT_EQ(again.model_version(), 1);
  request.set_full(true);
  EXPECT_EQ(Train(request).model_version(), 2);
  EXPECT_EQ(Train(Seeded(1)).model_version(), 3);
}

TEST_F(Training, AModelThatWasNotActivatedServesAfterAPlainTrain) {
  Train();
  v1::TrainRequest request = Seeded(1);
  request.set_no_activate(true);
  EXPECT_FALSE(Train(request).model().active());
  EXPECT_EQ(registry->ActiveVersion(), 1);
  EXPECT_TRUE(Train(Seeded(1)).unchanged());
  EXPECT_EQ(registry->ActiveVersion(), 2);
  Restart();
  EXPECT_EQ(registry->ActiveVersion(), 2);
}

TEST_F(Training, EqualCallsShareAJobButNeverOneThatMissesTheirViews) {
  const Job running = SubmitAndHold();
  EXPECT_EQ(Submit(), running);
  Add(GreyView("bowl", 20));
  const Job waiting = Submit();
  EXPECT_EQ(waiting->LatestEvent()->phase(), v1::TrainResponse::QUEUED);
  Add(GreyView("pot", 30));
  EXPECT_EQ(Submit(), waiting);
  EXPECT_NE(Submit(Seeded(1)), waiting);
  fake.Release();
  EXPECT_EQ(Await(running)->model().object_count(), 1);
  EXPECT_EQ(Await(waiting)->model().object_count(), 3);
}

TEST_F(Training, GoesOnWhenItsCallerLeaves) {
  const Job job = SubmitAndHold();
  EXPECT_THAT(job->Follow([](const v1::TrainResponse&) {}, [] { return true; }),
              FailsWith(StatusCode::kCancelled, "goes on"));
  fake.Release();
  EXPECT_EQ(Await(job)->model_version(), 1);
}

TEST_F(Training, DoesNotWaitForASlowReaderWhichStillGetsTheLastEvent) {
  const Job job = SubmitAndHold();
  std::vector<v1::TrainResponse::Phase> phases;
  const auto read_slowly = [&](const v1::TrainResponse& event) {
    phases.push_back(event.phase());
    fake.Release();
    EXPECT_OK(Await(job));
  };
  EXPECT_OK(job->Follow(read_slowly, [] { return false; }));
  EXPECT_THAT(phases, testing::ElementsAre(v1::TrainResponse::TREE, v1::TrainResponse::DONE));
}

TEST_F(Training, StoppingEndsEveryJobAndMakesNoModel) {
  const Job running = SubmitAndHold();
  const Job waiting = Submit(Seeded(1));
  trainer->Stop();
  EXPECT_THAT(Await(running), FailsWith(StatusCode::kUnavailable, "shut down"));
  EXPECT_THAT(Await(waiting), FailsWith(StatusCode::kUnavailable, "shut down"));
  EXPECT_THAT(trainer->Submit({}), FailsWith(StatusCode::kUnavailable, "shut down"));
  EXPECT_EQ(RowCount("models"), 0);
}

TEST_F(Training, TheQueueIsBounded) {
  SubmitAndHold();
  for (int seed = 0; seed < Trainer::kMaxJobs; ++seed) Submit(Seeded(100 + seed));
  EXPECT_THAT(trainer->Submit(Seeded(1)), FailsWith(StatusCode::kResourceExhausted, "too many"));
}

TEST_F(Training, AnExceptionFailsOneJobOnly) {
  EXPECT_THAT(Await(Submit(Seeded(FakeEngine::kPoisonSeed))),
              FailsWith(StatusCode::kInternal, "poison"));
  EXPECT_EQ(Train().model_version(), 1);
}

TEST_F(Training, ADamagedViewIsNamedAndAddingItAgainMendsIt) {
  Tamper("UPDATE images SET bytes = ''");
  EXPECT_THAT(Await(Submit()), FailsWith(StatusCode::kDataLoss, "of \"mug\""));
  Add(GreyView("mug", 10));
  EXPECT_EQ(Train().model_version(), 1);
}

TEST(Settings, ReachTheEngine) {
  v1::TrainingSettings settings;
  EXPECT_EQ(ToFitOptions(settings).method, Method::kTree);
  EXPECT_FALSE(ToFitOptions(settings).lambda || ToFitOptions(settings).iterations);
  settings.set_method(v1::TrainingSettings::EIGENSPACE);
  EXPECT_EQ(ToFitOptions(settings).method, Method::kEigenspace);
  settings.set_method(v1::TrainingSettings::LAI);
  settings.set_lambda(0.5);
  settings.set_iterations(9);
  settings.set_greedy(true);
  const FitOptions options = ToFitOptions(settings);
  EXPECT_EQ(options.method, Method::kLai);
  EXPECT_EQ(options.lambda, 0.5);
  EXPECT_EQ(options.iterations, 9);
  EXPECT_TRUE(options.greedy);
}

TEST_F(Versions, ASnapshotOutlastsASwapAndIsThenFreed) {
  Train();
  Snapshot held = registry->Get("").value();
  const std::weak_ptr<const Model> first = held.model;
  Add(GreyView("bowl", 20));
  Train();
  EXPECT_EQ(held.model->ToChunks().size(), 1);
  EXPECT_EQ(registry->Get("")->model->ToChunks().size(), 2);
  held = {};
  EXPECT_TRUE(first.expired());
}

TEST_F(Versions, OnlyTheLastUsedStayInMemory) {
  for (int seed = 1; seed <= 5; ++seed) Train(Seeded(seed));
  Restart();
  const int loads = fake.load_count();
  const std::weak_ptr<const Model> first = registry->Get("1")->model;
  const std::weak_ptr<const Model> second = registry->Get("2")->model;
  for (const int version : {1, 5, 4, 3, 1}) {
    EXPECT_EQ(registry->Get(std::to_string(version))->version, version);
  }
  EXPECT_EQ(fake.load_count(), loads + 4);
  EXPECT_FALSE(first.expired());
  EXPECT_TRUE(second.expired());
  EXPECT_THAT(registry->Get("6"), FailsWith(StatusCode::kNotFound, "no model 6"));
}

TEST_F(Versions, MemoryAndDiskStayFlatOverManySwaps) {
  std::vector<std::weak_ptr<const Model>> served;
  for (int swap = 0; swap < 3 * ModelStore::kKeptVersions; ++swap) {
    Add(GreyView("mug", 20 + swap));
    Train();
    served.push_back(registry->Get("")->stored);
  }
  const auto is_held = [](const std::weak_ptr<const Model>& model) { return !model.expired(); };
  EXPECT_LE(std::ranges::count_if(served, is_held), 1 + LoadedModels::kMaxInactive);
  EXPECT_EQ(RowCount("chunks"), ModelStore::kKeptVersions);
}

TEST_F(Versions, AModelIsStoredWholeIfItsBaseHasGone) {
  Train();
  const std::shared_ptr<const Model> model = registry->Get("1")->stored;
  Tamper("DELETE FROM chunks");
  ASSERT_OK(registry->Publish({}, model, model.get()));
  EXPECT_EQ(models->ReadChunks(2)->at(0).bytes, model->ToChunks()[0].bytes);
}

TEST_F(Versions, TheParentOfADamagedModelServesUntilTheNextTraining) {
  Train();
  Add(GreyView("bowl", 20));
  Train();
  Tamper(kDamageNewestChunk);
  Restart();
  EXPECT_EQ(registry->ActiveVersion(), 1);
  EXPECT_THAT(registry->Get("2"), FailsWith(StatusCode::kDataLoss, "model 2 was refused"));
  EXPECT_THAT(registry->Warnings(), testing::ElementsAre(testing::HasSubstr("model 2")));

  EXPECT_EQ(Train().model_version(), 3);
  EXPECT_THAT(registry->Warnings(), testing::IsEmpty());
  Restart();
  EXPECT_EQ(registry->ActiveVersion(), 3) << "the shared chunk was mended";
}

TEST_F(Versions, ADamagedOnlyModelIsNamedAsTheCause) {
  Train();
  Tamper(kDamageNewestChunk);
  Restart();
  EXPECT_THAT(registry->Get(""), FailsWith(StatusCode::kFailedPrecondition, "model 1 was refused"));
}

}  // namespace
}  // namespace whatsit::server
