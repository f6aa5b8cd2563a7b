#include <list>

#include "tests/server/loaded_fixture.h"
#include "tests/server/plain_client.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;
using std::chrono::milliseconds;
using testing::HasSubstr;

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
              FailsWith(StatusCode::kInvalidArgument, "1.1 megapixels"));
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

}  // namespace
}  // namespace whatsit::server
