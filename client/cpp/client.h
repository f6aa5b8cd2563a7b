#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cpp/images.h"
#include "client/cpp/upload.h"
#include "whatsit/v1/models.pb.h"
#include "whatsit/v1/objects.pb.h"
#include "whatsit/v1/recognition.pb.h"
#include "whatsit/v1/status.pb.h"
#include "whatsit/v1/training.pb.h"

namespace whatsit::client {

struct ClientOptions {
  // How long a call waits for a server that neither accepts nor refuses the connection.
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(5);
  // The deadline of every call but the streams (uploads, trainings, exports and imports), which
  // last as long as the server answers pings. The default leaves time for a large photo on a poor
  // link.
  std::chrono::milliseconds call_timeout = std::chrono::seconds(60);
};

// A whatsit server, as seen from a robot. Safe to share between threads; copies share one
// connection, which the first call opens and later calls reopen if need be.
//
// Failures have the server's code and message (see object_database.proto). A server that cannot be
// reached gives Unavailable, naming the address, the cause and the next step.
class Client {
 public:
  using ProgressHandler = std::function<void(const v1::TrainResponse&)>;

  // `address` is HOST:PORT.
  explicit Client(const std::string& address, const ClientOptions& options = {});

  absl::StatusOr<v1::RecognizeResponse> Recognize(const v1::RecognizeRequest& request) const;
  // For a picture that shows one object.
  absl::StatusOr<v1::RecognizeResponse> Recognize(v1::Image image) const;
  absl::StatusOr<v1::RecognizeResponse> Recognize(const cv::Mat& pixels, ChannelOrder order) const;

  Upload StartUpload() const;

  // Waits for the model and returns the last event, which has its version. `on_progress` gets every
  // event, the last included, on the calling thread.
  absl::StatusOr<v1::TrainResponse> Train(const v1::TrainRequest& request = {},
                                          const ProgressHandler& on_progress = {}) const;

  // The same for a training or a refit that is running already. Nothing, if none is.
  absl::StatusOr<std::optional<v1::TrainResponse>> FollowTraining(
      const ProgressHandler& on_progress = {}) const;
  // Whether there was one to cancel.
  absl::StatusOr<bool> CancelTraining() const;

  // These fetch every page. Oldest first.
  absl::StatusOr<std::vector<v1::Object>> ListObjects() const;
  absl::StatusOr<std::vector<v1::Model>> ListModels() const;
  // Without their pixels. An empty `instance` stands for every object.
  absl::StatusOr<std::vector<v1::View>> ListViews(const std::string& instance = "") const;

  // With its pixels, as they were sent.
  absl::StatusOr<v1::View> GetView(const std::string& id) const;
  absl::Status DeleteView(const std::string& id) const;

  absl::StatusOr<v1::Object> GetObject(const std::string& instance) const;
  absl::StatusOr<v1::Object> RenameObject(const std::string& instance,
                                          const std::string& new_instance) const;
  // An empty `category` leaves it standing alone.
  absl::StatusOr<v1::Object> MoveObject(const std::string& instance,
                                        const std::string& category) const;
  absl::Status DeleteObject(const std::string& instance) const;

  // A `model` is a version in decimal, a label or "latest". To read the active one, leave it empty.
  absl::StatusOr<v1::ModelDetails> GetModel(const std::string& model = "") const;
  // Pins it, unless it is "latest".
  absl::StatusOr<v1::Model> ActivateModel(const std::string& model) const;
  absl::StatusOr<v1::Model> LabelModel(const std::string& model, const std::string& label) const;
  absl::Status DeleteLabel(const std::string& label) const;
  absl::Status DeleteModel(const std::string& model) const;

  // Hands a model's file to `write` piece by piece. A failure of that ends the call.
  absl::Status ExportModel(const std::string& model,
                           const std::function<absl::Status(std::string_view)>& write) const;
  // Takes such a file from `read` piece by piece, up to an empty one. A failure of that ends the
  // call.
  absl::StatusOr<v1::ModelDetails> ImportModel(
      const std::function<absl::StatusOr<std::string>()>& read) const;

  absl::StatusOr<v1::ServerStatus> GetStatus() const;

 private:
  std::shared_ptr<const Connection> connection_;
};

}  // namespace whatsit::client
