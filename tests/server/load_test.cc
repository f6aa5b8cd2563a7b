// Overload and Watch, with a server of one thread whose recognitions the tests can hold up.

#include <httplib.h>

#include <future>
#include <list>
#include <thread>

#include "absl/strings/match.h"
#include "tests/server/plain_client.h"
#include "tests/server/server_fixture.h"
#include "tests/server/turnstile.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;
using std::chrono::milliseconds;
using testing::HasSubstr;

class Loaded : public ServerFixture {
 protected:
  void SetUp() override {
    options.threads = 1;
    options.limits = {.queue = 2, .megapixels = 1, .stall_timeout = milliseconds(300)};
    options.http = {.listen = {.port = 0}};
    turnstile.Attach(engine);
    ServerFixture::SetUp();
    Teach({GreyView("mug", 10), GreyView("rock", 100)});
  }

  void TearDown() override {
    turnstile.Open();
    server.reset();
  }

  std::string Metrics() const {
    return httplib::Client(server->http_address()).Get("/metrics")->body;
  }

  // Returns once the metrics have this line.
  void Await(const std::string& line) const {
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(15);
    while (!absl::StrContains(Metrics(), "\nwhatsit_" + line + "\n")) {
      ASSERT_LT(std::chrono::steady_clock::now(), give_up) << line << " is not in\n" << Metrics();
      std::this_thread::yield();
    }
  }

  std::future<absl::Status> AskInBackground(const client::Client& asker) const {
    return std::async(std::launch::async, [asker] { return asker.Recognize(Ask(10)).status(); });
  }

  // Takes the one thread, until the turnstile opens.
  std::future<absl::Status> Occupy() {
    turnstile.Close();
    auto call = AskInBackground(*client);
    turnstile.WaitForCount(1);
    return call;
  }

  Turnstile turnstile;
};

TEST_F(Loaded, ExcessIsRefusedAtOnceAndAPatientClientComesBack) {
  std::list<std::future<absl::Status>> calls;
  calls.push_back(Occupy());
  for (int place = 0; place < 2; ++place) calls.push_back(AskInBackground(*client));
  Await("queue_length 2");
  EXPECT_THAT(client->Recognize(Ask(10)), FailsWith(StatusCode::kResourceExhausted, "busy"));
  EXPECT_OK(client->GetStatus());

  calls.push_back(AskInBackground(client::Client(server->address())));
  const std::string only_refusal = R"({code="RESOURCE_EXHAUSTED",method="Recognize"} 1)";
  while (absl::StrContains(Metrics(), only_refusal + "\n")) std::this_thread::yield();
  turnstile.Open();
  for (auto& call : calls) EXPECT_OK(call.get());
}

TEST_F(Loaded, ExpiredAndCancelledCallsLeaveTheQueueAndCostNothing) {
  auto running = Occupy();
  const PlainClient plain(server->address());
  grpc::ClientContext context;
  std::jthread cancelled([&] {
    v1::RecognizeResponse response;
    plain.stub().Recognize(&context, Ask(10), &response);
  });
  Await("queue_length 1");
  const client::Client hasty(server->address(), {.call_timeout = milliseconds(200)});
  EXPECT_THAT(hasty.Recognize(Ask(10)), FailsWith(StatusCode::kDeadlineExceeded, ""));
  context.TryCancel();
  Await(R"(open_calls{kind="recognize"} 1)");
  turnstile.Open();
  EXPECT_OK(running.get());
  EXPECT_EQ(turnstile.count(), 1);
}

TEST_F(Loaded, ACallThatExpiresWhileItRunsStopsAtTheNextRegion) {
  v1::RecognizeRequest request = Ask(10);
  for (int region = 0; region < 50; ++region) request.add_regions();
  turnstile.Close();
  const client::Client hasty(server->address(), {.call_timeout = milliseconds(300)});
  EXPECT_THAT(hasty.Recognize(request), FailsWith(StatusCode::kDeadlineExceeded, ""));
  // It follows the first call's cancellation on the same connection.
  hasty.GetStatus().IgnoreError();
  turnstile.Open();
  Await("busy_threads 0");
  EXPECT_LT(turnstile.count(), 50);
}

TEST_F(Loaded, IdleStreamsOfEveryKindCannotStarveRecognize) {
  const PlainClient plain(server->address());
  std::vector<std::shared_ptr<void>> idle;
  for (int stream = 0; stream < 260; ++stream) {
    for (const char* method : {"Watch", "AddObjects", "Recognize", "Restore"}) {
      idle.push_back(plain.OpenIdle(PathOf(method)));
    }
    idle.push_back(plain.OpenIdle(kReflection));
  }
  Await(R"(open_calls{kind="watch"} 256)");
  Await(R"(open_calls{kind="teach"} 128)");
  Await(R"(open_calls{kind="follow"} 128)");
  EXPECT_THAT(client->StartWatch().Receive(),
              FailsWith(StatusCode::kResourceExhausted, "256 Watch"));
  EXPECT_OK(plain.Call(PathOf("Recognize"), Ask(10).SerializeAsString()));
  EXPECT_OK(client->GetStatus());
  idle.clear();
  for (const char* kind : {"watch", "teach", "follow"}) {
    Await(std::string(R"(open_calls{kind=")") + kind + R"("} 0)");
  }
}

TEST_F(Loaded, ATransferThatStallsIsEnded) {
  const PlainClient plain(server->address());
  grpc::ClientContext context;
  v1::BackupSummary summary;
  EXPECT_THAT(plain.stub().Restore(&context, &summary)->Finish().error_message(),
              HasSubstr("stalled"));
}

TEST_F(Loaded, PixelsPastTheLimitAreRefusedBeforeTheyAreDecoded) {
  v1::AddObjectsRequest view = GreyView("wall", 1);
  view.mutable_frame()->mutable_image()->set_encoded("P5 1100 1000 255 and no pixels");
  EXPECT_THAT(client->Recognize(view.frame().image()),
              FailsWith(StatusCode::kResourceExhausted, "1.1 megapixels"));
  EXPECT_THAT(Upload({view, GreyView("wall", 2)})[0].reason(), HasSubstr("1.1 megapixels"));
}

TEST_F(Loaded, MetricsCountCallsStagesAndAnswers) {
  for (const int grey : {10, 10, 50}) ASSERT_OK(client->Recognize(Ask(grey)));
  EXPECT_FALSE(client->GetObject("nobody").ok());
  const std::string metrics = Metrics();
  for (const char* line :
       {R"(calls_total{code="OK",method="Recognize"} 3)",
        R"(calls_total{code="NOT_FOUND",method="GetObject"} 1)",
        R"(call_seconds_count{method="Train"} 1)", R"(stage_seconds_count{stage="decode"} 3)",
        R"(answers_total{result="instance"} 2)", R"(answers_total{result="unknown"} 1)",
        "active_model_version 1", "training_running 0", "held_message_bytes 0", "views 2"}) {
    EXPECT_THAT(metrics, HasSubstr(std::string("\nwhatsit_") + line + "\n"));
  }
}

class Watching : public Loaded {
 protected:
  static v1::WatchRequest Frame(int grey) {
    v1::WatchRequest frame;
    *frame.mutable_request() = Ask(grey);
    return frame;
  }

  // Shows a still frame several times, and says what became of each in a word.
  static std::vector<std::string> Show(client::Watch& watch, int grey, int times) {
    std::vector<std::string> words(times);
    for (std::string& word : words) {
      v1::WatchRequest frame = Frame(grey);
      frame.set_when_still(true);
      // The object fills the middle of a frame that otherwise stays the same.
      std::string& pixels =
          *frame.mutable_request()->mutable_frame()->mutable_image()->mutable_raw()->mutable_data();
      for (size_t index = 0; index < pixels.size(); ++index) {
        if (index % 32 < 12 || index % 32 >= 20) pixels[index] = 100;
      }
      watch.Send(frame);
      const v1::WatchResponse response = watch.Receive().value().value();
      word = response.has_answer() ? response.answer().objects(0).instance()
                                   : v1::WatchResponse::Waiting_Name(response.waiting());
    }
    return words;
  }
};

TEST_F(Watching, AnswersEveryFrameAndOutlivesBadOnes) {
  client::Watch watch = client->StartWatch();
  const auto look = [&](const v1::WatchRequest& frame) {
    watch.Send(frame);
    return watch.Receive().value().value();
  };
  EXPECT_EQ(look(Frame(10)).answer().objects().at(0).instance(), "mug");
  EXPECT_THAT(look({}).failure().message(), HasSubstr("frame.image"));
  EXPECT_EQ(look(Frame(FakeEngine::kPoison)).failure().code(), grpc::StatusCode::INTERNAL);
  v1::WatchRequest unreadable = Frame(10);
  unreadable.mutable_request()->mutable_frame()->set_frame_id("caf\xe9");
  EXPECT_THAT(look(unreadable).failure().message(), HasSubstr("UTF-8"));
  const v1::WatchResponse last = look(Frame(100));
  EXPECT_EQ(last.answer().objects().at(0).instance(), "rock");
  EXPECT_EQ(last.frame_index(), 4);
  EXPECT_EQ(last.dropped_frame_count(), 0);
  watch.Close();
  EXPECT_EQ(watch.Receive().value(), std::nullopt);
}

TEST_F(Watching, ASlowServerTakesTheNewestFrame) {
  client::Watch watch = client->StartWatch();
  turnstile.Close();
  const v1::WatchRequest first = Frame(10);
  watch.Send(first);
  turnstile.WaitForCount(1);
  for (int stale = 0; stale < 20; ++stale) watch.Send(first);
  v1::WatchRequest newest = Frame(100);
  newest.mutable_request()->mutable_frame()->set_frame_id("newest");
  watch.Send(newest);
  watch.Close();
  Await("held_message_bytes " + std::to_string(first.ByteSizeLong() + newest.ByteSizeLong()));
  turnstile.Open();
  EXPECT_EQ(watch.Receive().value()->frame_index(), 0);
  const v1::WatchResponse next = watch.Receive().value().value();
  EXPECT_EQ(next.answer().frame_id(), "newest");
  EXPECT_EQ(next.frame_index(), 21);
  EXPECT_EQ(next.dropped_frame_count(), 20);
  EXPECT_EQ(watch.Receive().value(), std::nullopt);
  EXPECT_THAT(Metrics(), HasSubstr("dropped_frames_total 20\n"));
}

TEST_F(Watching, BusyStreamsTakeNoPlaceInTheQueue) {
  turnstile.Close();
  std::list<client::Watch> watches;
  for (int stream = 0; stream < 8; ++stream)
    watches.emplace_back(client->StartWatch()).Send(Frame(10));
  Await("queue_length 7");
  auto call = AskInBackground(*client);
  Await("queue_length 8");
  turnstile.Open();
  EXPECT_OK(call.get());
}

TEST_F(Watching, WhenStillAnswersOncePerChangeAndPerModel) {
  using testing::ElementsAre;
  client::Watch watch = client->StartWatch();
  EXPECT_THAT(Show(watch, 10, 4), ElementsAre("MOVING", "MOVING", "mug", "UNCHANGED"));
  EXPECT_THAT(Show(watch, 200, 4), ElementsAre("MOVING", "MOVING", "", "UNCHANGED"));
  Teach({GreyView("bowl", 200)});
  EXPECT_THAT(Show(watch, 200, 2), ElementsAre("bowl", "UNCHANGED"));
}

TEST_F(Watching, EndsWhenEitherSideStops) {
  client::Watch cancelled = client->StartWatch();
  cancelled.Cancel();
  EXPECT_THAT(cancelled.Receive(), FailsWith(StatusCode::kCancelled, ""));
  client::Watch open = client->StartWatch();
  open.Send(Frame(10));
  EXPECT_OK(open.Receive());
  server.reset();
  EXPECT_THAT(open.Receive(), FailsWith(StatusCode::kUnavailable, ""));
  EXPECT_FALSE(open.Send(Frame(10)));
}

}  // namespace
}  // namespace whatsit::server
