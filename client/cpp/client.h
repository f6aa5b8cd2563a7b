#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cpp/credentials.h"
#include "client/cpp/images.h"
#include "client/cpp/upload.h"
#include "client/cpp/watch.h"
#include "whatsit/v1/backup.pb.h"
#include "whatsit/v1/models.pb.h"
#include "whatsit/v1/objects.pb.h"
#include "whatsit/v1/recognition.pb.h"
#include "whatsit/v1/status.pb.h"
#include "whatsit/v1/training.pb.h"

namespace whatsit::client {

struct ClientOptions {
  // How long a call waits for a server that neither accepts nor refuses the connection.
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(5);
  // The deadline of every call but the streams, which last as long as the server answers pings. It
  // includes any retries. The default leaves time for a large photo on a poor link.
  std::chrono::milliseconds call_timeout = std::chrono::seconds(60);
  // For how long of an outage calls wait for the server to come back. If this client has never
  // reached it, they fail at once, since the address is then the likelier fault.
  std::chrono::milliseconds restart_patience = std::chrono::seconds(15);
  // How long a call that the server was too busy to take is offered again. Zero suits a caller who
  // would rather send a newer frame.
  std::chrono::milliseconds busy_patience = std::chrono::seconds(5);
  Credentials credentials;
  // Without this, a token goes to another machine only over TLS.
  bool allow_token_in_clear = false;
};

// A whatsit server, as seen from a robot. Safe to share between threads; copies share one
// connection, which the first call opens and later calls reopen if need be.
//
// Failures have the server's code and message (see object_database.proto). A server that cannot be
// reached gives Unavailable, naming the address, the cause and the next step. A call that may have
// reached the server is repeated only if repeating it can do no harm.
class Client {
 public:
  using ProgressHandler = std::function<void(const v1::TrainResponse&)>;
  // These take and give a file piece by piece. The reader's last is empty. A failure ends the call.
  using PieceWriter = std::function<absl::Status(std::string_view)>;
  using PieceReader = std::function<absl::StatusOr<std::string>()>;

  // `address` is HOST:PORT.
  explicit Client(const std::string& address, const ClientOptions& options = {});

  absl::StatusOr<v1::RecognizeResponse> Recognize(const v1::RecognizeRequest& request) const;
  // For a picture that shows one object.
  absl::StatusOr<v1::RecognizeResponse> Recognize(v1::Image image) const;
  absl::StatusOr<v1::RecognizeResponse> Recognize(const cv::Mat& pixels, ChannelOrder order) const;

  Watch StartWatch() const;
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

  absl::Status ExportModel(const std::string& model, const PieceWriter& write) const;
  absl::StatusOr<v1::ModelDetails> ImportModel(const PieceReader& read) const;

  // The file is whole only if this succeeds.
  absl::StatusOr<v1::BackupSummary> Backup(const PieceWriter& write) const;
  // FailedPrecondition if the server has data, unless `replace` is set.
  absl::StatusOr<v1::BackupSummary> Restore(const PieceReader& read, bool replace) const;

  absl::StatusOr<v1::ServerStatus> GetStatus() const;

 private:
  std::shared_ptr<const Connection> connection_;
};

}  // namespace whatsit::client
