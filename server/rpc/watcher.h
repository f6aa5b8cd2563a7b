#pragma once

#include <cstdint>
#include <optional>

#include "core/scene/change_detector.h"
#include "server/rpc/backend.h"
#include "whatsit/v1/watch.pb.h"

namespace whatsit::server {

// Answers the frames of one stream. For one thread at a time.
class Watcher {
 public:
  explicit Watcher(const Backend& backend) : backend_(backend) {}

  // What becomes of a frame, or of the reason why there is none. Indices that are skipped count as
  // dropped.
  v1::WatchResponse Look(int64_t frame_index, const absl::StatusOr<v1::WatchRequest>& request,
                         const Patience& patience);

 private:
  absl::Status Answer(const v1::WatchRequest& request, const Patience& patience,
                      v1::WatchResponse& response);
  // Nothing if the frame is to be recognised.
  std::optional<v1::WatchResponse::Waiting> ReasonToWait(const Frame& frame, int model_version);

  Backend backend_;
  int64_t next_index_ = 0;
  int64_t dropped_count_ = 0;
  ChangeDetector detector_;
  // The model that answered for the scene as it last came to rest.
  std::optional<int> answered_version_;
};

}  // namespace whatsit::server
