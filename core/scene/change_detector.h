#pragma once

#include "core/image/frame.h"

namespace whatsit {

// Nayar's loop (1996, section 5): notice a change, wait until the scene is still, then recognise.
// It ignores sensor noise and a drift of the exposure. One for each stream; not for several
// threads.
class ChangeDetector {
 public:
  enum class State {
    kUnchanged,  // The last answer still holds.
    kChanging,   // Something moves, or has only just stopped.
    kSettled,    // Recognise this frame. Reported once for each change, and once at the start.
  };

  // A scene is still once `still_frames` frames in a row look like the one before them.
  explicit ChangeDetector(int still_frames = 2) : still_frames_(still_frames) {}

  // Takes the stream's next frame, which must have pixels. A change of size is a change.
  State Observe(const Frame& frame);

 private:
  int still_frames_;
  int frames_at_rest_ = 0;
  bool answered_ = false;
  // A thumbnail of the frame at which the present rest began.
  cv::Mat3f resting_;
};

}  // namespace whatsit
