#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cpp/images.h"
#include "client/cpp/upload.h"
#include "whatsit/v1/models.pb.h"
#include "whatsit/v1/objects.pb.h"
#include "whatsit/v1/recognition.pb.h"
#include "whatsit/v1/status.pb.h"

namespace whatsit::client {

struct ClientOptions {
  // How long a call waits for a server that neither accepts nor refuses the connection.
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(5);
  // The deadline of every call but an upload and a training, which last as long as the server
  // answers pings. The default leaves time for a large photo on a poor link.
  std::chrono::milliseconds call_timeout = std::chrono::seconds(60);
};

// A whatsit server, as seen from a robot. Safe to share between threads; copies share one
// connection, which the first call opens and later calls reopen if need be.
//
// Failures have the server's code and message (see object_database.proto). A server that cannot be
// reached gives Unavailable, naming the address, the cause and the next step.
class Client {
 public:
  // `address` is HOST:PORT.
  explicit Client(const std::string& address, const ClientOptions& options = {});

  absl::StatusOr<v1::RecognizeResponse> Recognize(const v1::RecognizeRequest& request) const;
  // For a picture that shows one object.
  absl::StatusOr<v1::RecognizeResponse> Recognize(v1::Image image) const;
  absl::StatusOr<v1::RecognizeResponse> Recognize(const cv::Mat& pixels, ChannelOrder order) const;

  Upload StartUpload() const;

  // Waits for the model and returns the last event, which has its version. `on_progress` gets every
  // event, the last included, on the calling thread.
  absl::StatusOr<v1::TrainResponse> Train(
      const v1::TrainRequest& request = {},
      const std::function<void(const v1::TrainResponse&)>& on_progress = {}) const;

  // These fetch every page. Oldest first.
  absl::StatusOr<std::vector<v1::Object>> ListObjects() const;
  absl::StatusOr<std::vector<v1::Model>> ListModels() const;
  // Without their pixels. An empty `instance` stands for every object.
  absl::StatusOr<std::vector<v1::View>> ListViews(const std::string& instance = "") const;

  // With its pixels, as they were sent.
  absl::StatusOr<v1::View> GetView(const std::string& id) const;

  absl::StatusOr<v1::ServerStatus> GetStatus() const;

 private:
  std::shared_ptr<const Connection> connection_;
};

}  // namespace whatsit::client
