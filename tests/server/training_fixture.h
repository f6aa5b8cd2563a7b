#pragma once

#include "server/training/trainer.h"
#include "tests/server/fake_engine.h"
#include "tests/server/site.h"
#include "tests/server/store_fixture.h"

namespace whatsit::server {

using Job = std::shared_ptr<const TrainingJob>;

inline v1::TrainRequest Seeded(int seed) {
  v1::TrainRequest request;
  request.mutable_settings()->set_seed(seed);
  return request;
}

// A trainer on the fake engine, with one view of "mug" to learn.
class TrainingFixture : public StoreFixture {
 protected:
  TrainingFixture() {
    Add(GreyView("mug", 10));
    Restart();
  }

  void Restart() {
    trainer.reset();
    registry.emplace(&*objects, &*models, fake.engine().load);
    EXPECT_OK(registry->Start());
    builder.emplace(&*objects, &*models, &*registry, fake.engine());
    trainer.emplace(&*objects, &*builder, 1);
  }

  Job Submit(const v1::TrainRequest& request = {}) { return trainer->Submit(request).value(); }
  v1::TrainResponse Train(const v1::TrainRequest& request = {}) {
    return Await(Submit(request)).value();
  }

  // Returns once the job is running, and it runs until fake.Release.
  Job SubmitAndHold(const v1::TrainRequest& request = {}) {
    const int fits = fake.fit_count();
    fake.Hold();
    Job job = Submit(request);
    fake.WaitForFits(fits + 1);
    return job;
  }

  FakeEngine fake;
  std::optional<Registry> registry;
  std::optional<ModelBuilder> builder;
  std::optional<Trainer> trainer;
};

}  // namespace whatsit::server
