#include <list>

#include "tests/server/loaded_fixture.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;
using testing::HasSubstr;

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
  EXPECT_EQ(look(Frame(FakeEngine::kPoison)).failure().code(),
            static_cast<int>(StatusCode::kInternal));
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
  ASSERT_OK(client->RenameObject("bowl", "dish"));
  EXPECT_THAT(Show(watch, 200, 2), ElementsAre("dish", "UNCHANGED"));
  ASSERT_OK(client->DeleteObject("dish"));
  EXPECT_THAT(Show(watch, 200, 2), ElementsAre("", "UNCHANGED"));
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
