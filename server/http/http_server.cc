#include "server/http/http_server.h"

#include <algorithm>
#include <future>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "proto/security.h"
#include "server/convert/exceptions.h"
#include "server/http/json.h"
#include "server/http/same_origin.h"
#include "server/http/wire.h"

namespace whatsit::server {
namespace {

// A browser opens six connections at once, and each has a thread.
constexpr int kThreads = 32;
constexpr int64_t kBodyBytes = 512 << 20;
// A silent peer holds a thread, and delays the server's stop, for this long: before its request,
// and in the middle of one, which a phone's network may interrupt.
constexpr std::chrono::seconds kIdleTimeout(2);
constexpr std::chrono::seconds kStallTimeout(10);

Provenance ProvenanceOf(const httplib::Request& request) {
  return {.encrypted = request.ssl != nullptr,
          .host = request.get_header_value("Host"),
          .origin = request.get_header_value("Origin"),
          .fetch_site = request.get_header_value("Sec-Fetch-Site")};
}

// cpp-httplib has no setting for either. Its Brotli takes far longer than sending the bytes, and
// ranges would let a short request ask for a reply many times over.
void ForgoRangesAndCompression(const httplib::Request& request) {
  auto& changeable = const_cast<httplib::Request&>(request);
  changeable.ranges.clear();
  changeable.headers.erase("Accept-Encoding");
}

HttpReply Listing(const std::vector<Route>& routes) {
  HttpReply reply{.content_type = "text/plain; charset=utf-8"};
  for (const Route& route : routes) {
    const char* role = !route.role ? "anyone" : route.role == Role::kRobot ? "robot" : "operator";
    absl::StrAppendFormat(&reply.body, "%-4s %-32s %s\n", route.method, route.path, role);
  }
  return reply;
}

class RunningHttpServer final : public HttpServer {
 public:
  RunningHttpServer(std::unique_ptr<httplib::Server> http, HttpOptions options, Authorise authorise,
                    std::vector<Route> routes)
      : http_(std::move(http)),
        options_(std::move(options)),
        authorise_(std::move(authorise)),
        routes_(std::move(routes)) {
    options_.host_names.insert(options_.host_names.end(), {"localhost", options_.listen.host});
    routes_.push_back(
        {"GET", "/routes", Role::kRobot, [this](const HttpRequest&) { return Listing(routes_); }});
    ConfigureConnections();
    ConfigureRouting();
  }

  ~RunningHttpServer() override { http_->stop(); }

  absl::Status Listen() {
    RETURN_IF_ERROR(Bind());
    // stop() does nothing until the server runs, which it does from when it asks for its threads.
    http_->new_task_queue = [this] {
      running_.set_value();
      return new httplib::ThreadPool(kThreads);
    };
    thread_ = std::jthread([this] { http_->listen_after_bind(); });
    running_.get_future().wait();
    return absl::OkStatus();
  }

  std::string address() const override { return options_.listen.ToString(); }

 private:
  void ConfigureConnections() {
    http_->set_socket_options([this](socket_t socket) {
      // The default is SO_REUSEPORT, with which a second server could take the same port.
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
      socket_ = socket;
    });
    // One request each, or the unread body of a refused one would be taken for the next.
    http_->set_keep_alive_max_count(1)
        .set_keep_alive_timeout(kIdleTimeout.count())
        .set_read_timeout(kStallTimeout)
        .set_write_timeout(kStallTimeout)
        .set_tcp_nodelay(true)
        .set_default_headers(ProtectiveHeaders());
  }

  // In neither handler has cpp-httplib read a body.
  void ConfigureRouting() {
    using Outcome = httplib::Server::HandlerResponse;
    http_->set_pre_routing_handler([this](const httplib::Request& request, auto& response) {
      ForgoRangesAndCompression(request);
      if (request.method == "POST" && Find(request).ok()) return Outcome::Unhandled;
      Serve(request, nullptr, response);
      return Outcome::Handled;
    });
    http_->Post(".*",
                [this](const httplib::Request& request, httplib::Response& response,
                       const httplib::ContentReader& body) { Serve(request, &body, response); });
  }

  absl::Status Bind() {
    const std::string wanted = address();
    std::string host = options_.listen.host;
    if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
    int& port = options_.listen.port;
    const bool takes_any = port == 0;
    if (takes_any) port = http_->bind_to_any_port(host);
    if (takes_any ? port > 0 : http_->bind_to_port(host, port)) {
      // cpp-httplib lets five connections wait, and a sixth would lose a second.
      listen(socket_, SOMAXCONN);
      return absl::OkStatus();
    }
    return absl::FailedPreconditionError(absl::StrFormat(
        "cannot serve the console and metrics on %s: the port is in use or not allowed, or the "
        "host is not this machine; choose another address with --http, or --http off",
        wanted));
  }

  absl::StatusOr<const Route*> Find(const httplib::Request& request) const {
    const auto route = std::ranges::find(routes_, request.path, &Route::path);
    if (route == routes_.end()) {
      return absl::NotFoundError("there is no such route; GET /routes lists them");
    }
    if (route->method == (request.method == "HEAD" ? "GET" : request.method)) return &*route;
    return absl::InvalidArgumentError(absl::StrCat(route->path, " takes ", route->method));
  }

  // Fills in all of `admitted` but the body.
  absl::StatusOr<const Route*> Admit(const httplib::Request& request, HttpRequest& admitted) const {
    const Provenance provenance = ProvenanceOf(request);
    RETURN_IF_ERROR(CheckHost(provenance, options_.host_names));
    // Any site may link to the console.
    if (request.path != "/") RETURN_IF_ERROR(CheckOrigin(provenance));
    ASSIGN_OR_RETURN(const Route* route, Find(request));
    ASSIGN_OR_RETURN(admitted.query, ReadQuery(request));
    admitted.proof = {.authorization = request.get_header_value(v1::kAuthorizationKey),
                      .subject = request.ssl == nullptr ? "" : PeerSubject(*request.ssl)};
    admitted.peer = absl::StrCat(request.remote_addr, ":", request.remote_port);
    if (route->role) {
      ASSIGN_OR_RETURN(admitted.caller, authorise_(admitted.proof, *route->role, admitted.peer));
    }
    return route;
  }

  // `body` is null unless the request is a POST.
  absl::Status Answer(const httplib::Request& request, const httplib::ContentReader* body,
                      httplib::Response& response) {
    HttpRequest admitted;
    const absl::StatusOr<const Route*> route = Admit(request, admitted);
    if (!route.ok() && body != nullptr) DiscardBody(request, *body);
    RETURN_IF_ERROR(route.status());
    std::vector<Allowance::Share> held;
    if (body != nullptr) {
      ASSIGN_OR_RETURN(held, ReadBody(request, *body, body_bytes_, admitted.body));
    }
    ASSIGN_OR_RETURN(HttpReply reply, (*route)->serve(std::move(admitted)));
    WriteReply(std::move(reply), response);
    return absl::OkStatus();
  }

  void Serve(const httplib::Request& request, const httplib::ContentReader* body,
             httplib::Response& response) {
    const absl::Status status = CatchExceptions([&] { return Answer(request, body, response); });
    if (!status.ok()) WriteFailure(status, response);
  }

  std::unique_ptr<httplib::Server> http_;
  HttpOptions options_;
  Authorise authorise_;
  std::vector<Route> routes_;
  Allowance body_bytes_{kBodyBytes, "bytes of HTTP requests"};
  socket_t socket_ = INVALID_SOCKET;
  std::promise<void> running_;
  // Last, so that it ends before what it uses.
  std::jthread thread_;
};

absl::StatusOr<std::unique_ptr<httplib::Server>> MakeListener(const TlsFiles& tls) {
  if (!tls.enabled()) return std::make_unique<httplib::Server>();
  absl::Status configured = absl::InternalError("cannot set up TLS");
  auto listener = std::make_unique<httplib::SSLServer>([&](SSL_CTX& context) {
    configured = ConfigureTls(tls, context);
    return configured.ok();
  });
  RETURN_IF_ERROR(configured);
  return listener;
}

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(HttpOptions options,
                                                              const TlsFiles& tls,
                                                              Authorise authorise,
                                                              std::vector<Route> routes) {
  ASSIGN_OR_RETURN(std::unique_ptr<httplib::Server> listener, MakeListener(tls));
  auto server = std::make_unique<RunningHttpServer>(std::move(listener), std::move(options),
                                                    std::move(authorise), std::move(routes));
  RETURN_IF_ERROR(server->Listen());
  return server;
}

}  // namespace whatsit::server
