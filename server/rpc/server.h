#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "server/admission/admission.h"
#include "server/http/http_server.h"
#include "server/training/engine.h"

namespace whatsit::server {

struct ServerOptions {
  std::filesystem::path data_folder = "whatsit-data";
  ListenAddress listen;
  // How many recognitions run at once, and how many threads a training uses.
  int threads = 1;
  Limits limits;
  AccessOptions access;
  std::optional<HttpOptions> http;
  // Whether to go on without HTTP if its port is taken, as the default one often is.
  bool http_is_optional = false;
};

// A running whatsit server: the object database over gRPC, and its console and metrics over HTTP.
class Server {
 public:
  // Returns once the active model is loaded and calls are answered. It fails, naming the cause and
  // the next step, if the folder, a port or a credential is taken or unusable.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options,
                                                       const Engine& engine);

  // Cancels any training, gives other calls a moment to end, and closes the database.
  virtual ~Server() = default;

  // HOST:PORT, with the real port if any was asked for.
  virtual std::string address() const = 0;
  // The same for HTTP. Empty if there is none.
  virtual std::string http_address() const = 0;

  // Reads the file of tokens again. After a failure, those that it had still hold.
  virtual absl::Status ReloadTokens() = 0;
};

}  // namespace whatsit::server
