#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/rpc/listen_address.h"
#include "server/training/engine.h"

namespace whatsit::server {

struct ServerOptions {
  std::filesystem::path data_folder = "whatsit-data";
  ListenAddress listen;
  // How many recognitions run at once, and how many threads a training uses.
  int threads = 1;
};

// A running whatsit server: the object database, with gRPC's health and reflection services.
class Server {
 public:
  // Returns once the active model is loaded and calls are answered. It fails, naming the cause and
  // the next step, if the folder or the port is taken or unusable.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options,
                                                       const Engine& engine);

  // Cancels any training, gives other calls a moment to end, and closes the database.
  virtual ~Server() = default;

  // HOST:PORT, with the real port if any was asked for.
  virtual std::string address() const = 0;
};

}  // namespace whatsit::server
