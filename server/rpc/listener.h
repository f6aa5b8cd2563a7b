#pragma once

#include <memory>
#include <optional>
#include <string>

#include "server/access/listen_address.h"
#include "server/rpc/backend.h"
#include "server/rpc/doorkeeper.h"

namespace whatsit::server {

// Serves whatsit.v1.ObjectDatabase over gRPC, with gRPC's health and reflection services.
class Listener {
 public:
  // `doorkeeper` outlives the listener. FailedPrecondition if it cannot listen there.
  static absl::StatusOr<std::unique_ptr<Listener>> Start(const ListenAddress& address,
                                                         const std::optional<TlsPems>& tls,
                                                         int threads, const Backend& backend,
                                                         Doorkeeper* doorkeeper);

  // Cancels any training, and gives other calls a moment to end.
  virtual ~Listener() = default;

  // HOST:PORT, with the real port if any was asked for.
  virtual std::string address() const = 0;
};

}  // namespace whatsit::server
