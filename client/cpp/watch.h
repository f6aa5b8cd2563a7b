#pragma once

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "whatsit/v1/watch.pb.h"

namespace whatsit::client {

class Connection;

// A stream of frames to the server, and of what became of them; Client::StartWatch makes one. One
// thread may send while another receives. To lose no frame, receive after each Send. A stream ends
// with its server: start another, which waits for the server to come back.
class Watch {
 public:
  explicit Watch(std::shared_ptr<const Connection> connection);
  Watch(Watch&&) noexcept;
  Watch& operator=(Watch&&) noexcept;
  // Cancels the stream, if it has not ended.
  ~Watch();

  // False if the stream has ended; Receive says why.
  bool Send(const v1::WatchRequest& frame);
  // Says that no more frames follow. The last one is still answered. For the thread that sends.
  void Close();

  // Waits for the next response. Nothing, once all have come after Close.
  absl::StatusOr<std::optional<v1::WatchResponse>> Receive();

  // Ends the stream at once, from any thread. Receive then gives Cancelled.
  void Cancel();

 private:
  struct Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace whatsit::client
