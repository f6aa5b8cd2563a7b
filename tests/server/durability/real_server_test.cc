// The built server, with the real engine, on the real disk.

#include <sys/resource.h>

#include <chrono>
#include <csignal>
#include <future>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cpp/client.h"
#include "core/base/random.h"
#include "core/render/turntable.h"
#include "tests/support/programs.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

using Clock = std::chrono::steady_clock;

v1::Image Photo(int category, float angle_degrees) {
  const Sighting sighting =
      RenderOnTurntable(MakeSyntheticObject(1, category, 0), {.angle_degrees = angle_degrees});
  return client::ColorImage(sighting.frame.rgb, client::ChannelOrder::kRgb).value();
}

class RealServer : public testing::Test {
 protected:
  void SetUp() override {
    Start();
    ASSERT_OK(Add(0));
    ASSERT_OK(Train());
    ASSERT_OK(client->Backup([this](std::string_view piece) {
      backup_ += piece;
      return absl::OkStatus();
    }));
  }

  void Start() {
    server.reset();
    server = ServerProcess::Start(folder_ / "data").value();
    client.emplace(server->address(), client::ClientOptions{.restart_patience = {}});
  }

  // One view, so that an upload that breaks off has stored all of it or none.
  absl::Status Add(int category) {
    v1::AddObjectsRequest view;
    view.set_instance(absl::StrCat("object ", category));
    *view.mutable_frame()->mutable_image() = photos_.at(category);
    client::Upload upload = client->StartUpload();
    RETURN_IF_ERROR(upload.Add(view));
    return upload.Finish().status();
  }

  absl::Status Train() {
    v1::TrainRequest request;
    request.mutable_settings()->set_method(v1::TrainingSettings::EIGENSPACE);
    return client->Train(request).status();
  }

  absl::Status Restore() {
    return client->Restore([rest = backup_]() mutable { return std::exchange(rest, ""); }, true)
        .status();
  }

  // Versions grow from one round to the next, so the models are told apart by their objects.
  std::string State() {
    const v1::ServerStatus status = client->GetStatus().value();
    std::string state = absl::StrCat(status.view_count(), " views, ", status.model_count(),
                                     " models, ", status.warnings_size(), " warnings;");
    const v1::RecognizeResponse answer = client->Recognize(photos_[0]).value();
    for (const v1::Candidate& guess : answer.objects(0).candidates())
      state += " " + guess.instance();
    return state + (status.pinned() ? ", pinned" : "");
  }

  std::unique_ptr<ServerProcess> server;
  std::optional<client::Client> client;

 private:
  TemporaryFolder folder_;
  std::string backup_;
  const std::vector<v1::Image> photos_ = {Photo(0, 0), Photo(1, 0)};
};

TEST_F(RealServer, KillsLoseNothingAcknowledged) {
  struct Step {
    std::function<absl::Status()> act;
    Clock::duration duration;
    std::string before;
    std::string after;
  };
  // They end where they began.
  std::vector<Step> steps = {{[this] { return Add(1); }},
                             {[this] { return Train(); }},
                             {[this] { return client->ActivateModel("1").status(); }},
                             {[this] { return client->DeleteObject("object 1"); }},
                             {[this] { return Restore(); }}};
  for (Step& step : steps) {
    step.before = State();
    const Clock::time_point start = Clock::now();
    ASSERT_OK(step.act());
    step.duration = Clock::now() - start;
    step.after = State();
    ASSERT_NE(step.before, step.after);
  }

  int struck_count = 0;
  for (size_t seed = 0; seed < 8 * steps.size(); ++seed) {
    const Step& step = steps[seed % steps.size()];
    std::future<absl::Status> call = std::async(std::launch::async, step.act);
    call.wait_for(step.duration * Random(seed).Uniform(0, 1.2F));
    ASSERT_EQ(kill(server->pid(), SIGKILL), 0);
    const bool acknowledged = call.get().ok();
    struck_count += acknowledged ? 0 : 1;
    Start();
    if (!acknowledged && State() == step.before) {
      ASSERT_OK(step.act());
    }
    ASSERT_EQ(State(), step.after) << "seed " << seed;
  }
  EXPECT_GT(struck_count, 0);
  RecordProperty("struck_within_a_step", struck_count);
}

TEST_F(RealServer, GoesOnServingWhenItsFilesCannotGrowAndWritesOnceTheyCan) {
  const std::string before = State();
  rlimit limit{};
  ASSERT_EQ(prlimit(server->pid(), RLIMIT_FSIZE, nullptr, &limit), 0);
  const rlimit tight{.rlim_cur = 16 << 10, .rlim_max = limit.rlim_max};
  ASSERT_EQ(prlimit(server->pid(), RLIMIT_FSIZE, &tight, nullptr), 0);
  EXPECT_THAT(Add(1), FailsWith(absl::StatusCode::kInternal, "has room"));
  EXPECT_THAT(Restore(), FailsWith(absl::StatusCode::kResourceExhausted, "needs room"));
  EXPECT_OK(client->Backup([](std::string_view) { return absl::OkStatus(); }));
  EXPECT_EQ(State(), before);

  ASSERT_EQ(prlimit(server->pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  EXPECT_OK(Add(1));
  EXPECT_OK(Train());
}

}  // namespace
}  // namespace whatsit
