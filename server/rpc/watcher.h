#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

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
  // A model's version, and the names: a new set of them comes with each rename, move and deletion.
  using Knowledge = std::pair<int, std::shared_ptr<const ObjectNames>>;

  absl::Status Answer(const v1::WatchRequest& request, const Patience& patience,
                      v1::WatchResponse& response);
  // Nothing if the frame is to be recognised.
  std::optional<v1::WatchResponse::Waiting> ReasonToWait(const Frame& frame,
                                                         const Snapshot& snapshot);

  Backend backend_;
  int64_t next_index_ = 0;
  int64_t dropped_count_ = 0;
  ChangeDetector detector_;
  // What answered for the scene as it last came to rest.
  std::optional<Knowledge> answered_with_;
};

}  // namespace whatsit::server
