#include "server/rpc/watcher.h"

#include <utility>

#include "server/convert/exceptions.h"
#include "server/convert/failure_text.h"
#include "server/rpc/recognizer.h"

namespace whatsit::server {

v1::WatchResponse Watcher::Look(int64_t frame_index,
                                const absl::StatusOr<v1::WatchRequest>& request,
                                const Patience& patience) {
  const int64_t dropped = frame_index - std::exchange(next_index_, frame_index + 1);
  dropped_count_ += dropped;
  backend_.metrics->CountDroppedFrames(dropped);

  v1::WatchResponse response;
  response.set_frame_index(frame_index);
  response.set_dropped_frame_count(dropped_count_);
  const absl::Status status = CatchExceptions(
      [&] { return request.ok() ? Answer(*request, patience, response) : request.status(); });
  if (!status.ok()) {
    response.mutable_failure()->set_code(static_cast<int>(status.code()));
    response.mutable_failure()->set_message(FailureText(status));
  }
  return response;
}

absl::Status Watcher::Answer(const v1::WatchRequest& request, const Patience& patience,
                             v1::WatchResponse& response) {
  std::optional<v1::WatchResponse::Waiting> waiting;
  Knowledge knowledge;
  const auto wanted = [&](const Frame& frame, const Snapshot& snapshot) {
    knowledge = {snapshot.version, snapshot.names};
    if (request.when_still()) waiting = ReasonToWait(frame, snapshot);
    return !waiting;
  };
  RETURN_IF_ERROR(
      RecognizeIf(wanted, backend_, request.request(), patience, *response.mutable_answer()));
  if (waiting) {
    response.set_waiting(*waiting);
  } else if (request.when_still()) {
    answered_with_ = std::move(knowledge);
  }
  return absl::OkStatus();
}

std::optional<v1::WatchResponse::Waiting> Watcher::ReasonToWait(const Frame& frame,
                                                                const Snapshot& snapshot) {
  const ChangeDetector::State state = detector_.Observe(frame);
  if (state == ChangeDetector::State::kChanging) return v1::WatchResponse::MOVING;
  if (state == ChangeDetector::State::kSettled) answered_with_.reset();
  // A scene at rest is recognised again after a failure, and when the answer may have changed.
  if (answered_with_ == Knowledge(snapshot.version, snapshot.names))
    return v1::WatchResponse::UNCHANGED;
  return std::nullopt;
}

}  // namespace whatsit::server
