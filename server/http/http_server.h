#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/access/listen_address.h"
#include "server/http/route.h"

namespace whatsit::server {

struct HttpOptions {
  ListenAddress listen = {.port = 8080};
  // Without TLS, the names by which it may be asked for, besides its own host, localhost and any
  // IP address. Otherwise a web page could point a name of its own at it, and read the replies.
  std::vector<std::string> host_names;
};

// Serves routes under the same TLS and roles as the gRPC service, and to no page of another site.
// GET /routes lists them.
class HttpServer {
 public:
  // Called from several threads, before a request's body is read.
  using Authorise =
      std::function<absl::StatusOr<Caller>(const Proof&, Role needed, const std::string& peer)>;

  // FailedPrecondition if it cannot listen there.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(HttpOptions options, const TlsFiles& tls,
                                                           Authorise authorise,
                                                           std::vector<Route> routes);

  // Waits for the requests in progress.
  virtual ~HttpServer() = default;

  // HOST:PORT, with the real port if any was asked for.
  virtual std::string address() const = 0;
};

}  // namespace whatsit::server
