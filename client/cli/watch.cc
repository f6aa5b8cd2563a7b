#include <atomic>
#include <chrono>
#include <csignal>
#include <optional>
#include <thread>

#include "absl/strings/str_format.h"
#include "client/cli/ask.h"
#include "client/cli/connect.h"
#include "client/cli/inputs.h"
#include "client/cli/presenter.h"
#include "client/cli/requests.h"
#include "client/cli/sources/sequence.h"
#include "client/cli/video/reader.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

// A recording's frame is offered to a busy server for five seconds.
constexpr int kBusyRetries = 50;
constexpr std::chrono::milliseconds kBusyPause(100);

std::atomic<bool> interrupted = false;

// The first signal ends the watch after the present frame, and a second the program at once.
void CatchInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

// A Watch in lockstep, so that the server never has a frame to drop. It outlasts a restart.
class Lockstep {
 public:
  explicit Lockstep(client::Client client) : client_(std::move(client)) {}

  // A response that tells of a failure becomes that failure.
  absl::StatusOr<v1::WatchResponse> Exchange(const v1::WatchRequest& request) {
    const bool was_open = watch_.has_value();
    absl::StatusOr<v1::WatchResponse> response = ExchangeOnce(request);
    if (was_open && !response.ok()) response = ExchangeOnce(request);
    if (!response.ok() || !response->has_failure()) return response;
    return absl::Status(static_cast<absl::StatusCode>(response->failure().code()),
                        response->failure().message());
  }

 private:
  absl::StatusOr<v1::WatchResponse> ExchangeOnce(const v1::WatchRequest& request) {
    if (!watch_) watch_ = client_.StartWatch();
    watch_->Send(request);
    absl::StatusOr<std::optional<v1::WatchResponse>> response = watch_->Receive();
    if (response.ok() && response->has_value()) return **std::move(response);
    watch_.reset();
    return response.ok() ? absl::UnavailableError("the server ended the stream")
                         : response.status();
  }

  client::Client client_;
  std::optional<client::Watch> watch_;
};

class Watcher {
 public:
  Watcher(const Context& context, const WatchOptions& options, const client::Client& client,
          bool is_live)
      : console_(context.console),
        when_still_(options.when_still),
        is_live_(is_live),
        stream_(client),
        presenter_(context, options, client),
        tally_(context.console, context.json) {}

  absl::Status Look(Shot shot) {
    if (interrupted || console_.failed()) return absl::CancelledError("the watch was stopped");
    shot.frame_index = frame_count_++;
    const absl::StatusOr<v1::WatchResponse> response = Ask(shot);
    if (!response.ok()) return Fail(shot, response.status());
    tally_.Pass();
    is_moving_ = response->waiting() == v1::WatchResponse::MOVING;
    if (!response->has_answer()) return absl::OkStatus();
    RETURN_IF_ERROR(
        presenter_.Show(shot, response->answer(), absl::StrFormat("%06d", *shot.frame_index)));
    presenter_.Flush();
    return absl::OkStatus();
  }

  absl::Status Finish() const {
    if (is_moving_ && !interrupted) console_.Warn("the frames ended before the scene came to rest");
    return tally_.Summary();
  }

 private:
  absl::StatusOr<v1::WatchResponse> Ask(const Shot& shot) {
    v1::WatchRequest request;
    ASSIGN_OR_RETURN(*request.mutable_request(), MakeRequest(shot, presenter_.question()));
    request.set_when_still(when_still_);
    for (int retries = is_live_ ? 0 : kBusyRetries;; --retries) {
      absl::StatusOr<v1::WatchResponse> response = stream_.Exchange(request);
      if (!absl::IsResourceExhausted(response.status()) || retries == 0 || interrupted) {
        return response;
      }
      std::this_thread::sleep_for(kBusyPause);
    }
  }

  absl::Status Fail(const Shot& shot, const absl::Status& failure) {
    if (!IsTheInputsFault(failure, presenter_.question())) return failure;
    tally_.Fail(shot, failure);
    return absl::OkStatus();
  }

  Console& console_;
  bool when_still_;
  bool is_live_;
  Lockstep stream_;
  Presenter presenter_;
  Tally tally_;
  int64_t frame_count_ = 0;
  bool is_moving_ = false;
};

absl::Status WatchCamera(const std::string& device, const Input& input, Watcher& watcher) {
  const auto look = [&](const VideoFrame& frame) { return watcher.Look({{&input}, frame}); };
  return WithContext(ReadCamera(device, look), device);
}

}  // namespace

absl::Status RunWatch(const Context& context, const WatchOptions& options) {
  CatchInterrupts();
  WatchOptions scenes = options;
  scenes.question.scene = true;
  ASSIGN_OR_RETURN(std::vector<Input> inputs, GatherInputs(options.inputs, context.console));
  SortAsFrames(inputs);
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  RETURN_IF_ERROR(CheckModel(client, scenes.question));

  const std::optional<std::string> camera = CameraDevice(options.inputs.sources.front());
  Watcher watcher(context, scenes, client, camera.has_value());
  const absl::Status status =
      camera ? WatchCamera(*camera, inputs.front(), watcher)
             : ForEachShot(inputs, Sharing::kNone, std::bind_front(&Watcher::Look, &watcher));
  if (!(interrupted && absl::IsCancelled(status))) RETURN_IF_ERROR(status);
  return watcher.Finish();
}

}  // namespace whatsit::cli
