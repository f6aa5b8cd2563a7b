// Races for ThreadSanitizer. They also check what must hold at every moment.

#include <functional>
#include <thread>

#include "server/convert/sighting.h"
#include "tests/server/site_fixture.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;
using testing::AnyOf;

constexpr int kRounds = 20;

class Racing : public SiteFixture {
 protected:
  using Task = std::function<void(int round)>;

  // Each task has a thread, beside two robots that keep asking for the mug.
  void Race(const std::vector<Task>& tasks) {
    const auto ask = [this](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        ExpectTheMug("");
        ExpectTheMug("stable");
        std::this_thread::yield();
      }
    };
    ASSERT_OK(site->registry.Label("1", "stable"));
    const std::jthread robots[] = {std::jthread(ask), std::jthread(ask)};
    std::vector<std::jthread> threads;
    threads.reserve(tasks.size());
    for (const Task& task : tasks) {
      threads.emplace_back([&task] {
        for (int round = 0; round < kRounds; ++round) task(round);
      });
    }
  }

  void ExpectTheMug(const std::string& model) {
    ASSERT_OK_AND_ASSIGN(const Snapshot snapshot, site->registry.Get(model));
    ASSERT_OK_AND_ASSIGN(const Recognition found, snapshot.model->Recognize(mug_, {}));
    EXPECT_EQ(snapshot.names->at(found.candidates.at(0).object_id).instance, "mug");
    for (const Candidate& guess : found.candidates) {
      EXPECT_TRUE(snapshot.names->contains(guess.object_id));
    }
  }

  // What is in memory is what a restart finds.
  void ExpectSettled() {
    fake.plan = UpdatePlan::kWarm;
    v1::TrainRequest full;
    full.set_full(true);
    ASSERT_OK(site->Train(full));
    while (const auto refit = site->trainer.Current()) Await(refit).IgnoreError();
    const std::string before = State();
    Restart();
    EXPECT_EQ(State(), before);
  }

 private:
  const Sighting mug_ = DecodeFrame(GreyView("mug", 10).frame()).value();
};

TEST_F(Racing, TeachingTrainingActivatingAndDeleting) {
  const auto teach = [this](int first_grey) {
    return [this, first_grey](int round) {
      const std::string name = std::to_string(first_grey + round);
      ASSERT_OK(site->Add({GreyView(name, first_grey + round)}));
      ASSERT_OK_AND_ASSIGN(const v1::TrainResponse trained, site->Train());
      EXPECT_GE(trained.model().object_count(), 3 + round / 2);
      if (round % 2 == 0) return;
      EXPECT_OK(site->DeleteObject(name));
    };
  };
  const auto activate = [this](int round) {
    EXPECT_OK(site->registry.Activate(round % 2 == 0 ? "stable" : kLatest));
    fake.plan = round % 3 == 0 ? UpdatePlan::kWarmThenRefit : UpdatePlan::kWarm;
  };
  const auto watch = [this](int) {
    if (const auto job = site->trainer.Current()) job->LatestEvent();
    EXPECT_THAT(site->registry.Warnings(), testing::IsEmpty());
    EXPECT_OK(site->Backup());
  };
  Race({teach(20), teach(120), activate, watch});
  EXPECT_EQ(site->objects.Count()->objects, 2 + kRounds);
  ExpectSettled();
}

TEST_F(Racing, RestoresAndCancellationsAmidTrainings) {
  ASSERT_OK(site->registry.Label("1", "stable"));
  const std::string file = site->Backup().value();
  std::vector<int> versions;
  const auto teach = [&](int round) {
    ASSERT_OK(site->Add({GreyView(std::to_string(round), 20 + round)}));
    const absl::StatusOr<v1::TrainResponse> trained = site->Train();
    EXPECT_THAT(trained, AnyOf(IsOk(), FailsWith(StatusCode::kCancelled, "cancelled")));
    if (trained.ok() && !trained->unchanged()) versions.push_back(trained->model_version());
  };
  const auto restore = [&](int) { EXPECT_OK(site->Restore(file, true)); };
  const auto cancel = [this](int) {
    EXPECT_OK(site->Backup());
    site->trainer.CancelCurrent();
  };
  Race({teach, restore, cancel});
  EXPECT_EQ(std::ranges::adjacent_find(versions, std::greater_equal()), versions.end());
  ExpectSettled();
}

}  // namespace
}  // namespace whatsit::server
