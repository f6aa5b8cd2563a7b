#include "server/http/http_server.h"

#include <arpa/inet.h>
#include <httplib.h>

#include <algorithm>
#include <future>
#include <thread>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "proto/security.h"

namespace whatsit::server {
namespace {

constexpr int kThreads = 4;
// A silent peer holds a thread, and delays the server's stop, for this long.
constexpr std::chrono::seconds kPeerTimeout(2);

std::string WithoutPort(const std::string& authority) {
  return authority.ends_with(']') ? authority : authority.substr(0, authority.rfind(':'));
}

bool IsAddress(const std::string& host) {
  in_addr v4{};
  return host.starts_with('[') || inet_pton(AF_INET, host.c_str(), &v4) == 1;
}

void Refuse(httplib::Response& response, int code, const std::string& cause) {
  response.status = code;
  response.set_content(cause + "\n", "text/plain; charset=utf-8");
}

void Refuse(httplib::Response& response, const absl::Status& status) {
  const bool stranger = absl::IsUnauthenticated(status);
  if (stranger) response.set_header("WWW-Authenticate", v1::kBearerScheme);
  Refuse(response, stranger ? 401 : 500, std::string(status.message()));
}

// cpp-httplib's default is SO_REUSEPORT, with which a second server could take the same port.
void ReuseAddressOnly(socket_t socket) {
  const int yes = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
}

class RunningHttpServer final : public HttpServer {
 public:
  RunningHttpServer(std::unique_ptr<httplib::Server> http, HttpOptions options, Handlers handlers)
      : http_(std::move(http)), options_(std::move(options)), handlers_(std::move(handlers)) {
    options_.host_names.insert(options_.host_names.end(), {"localhost", options_.listen.host});
    http_->set_socket_options(ReuseAddressOnly)
        .set_keep_alive_max_count(1)
        .set_keep_alive_timeout(kPeerTimeout.count())
        .set_read_timeout(kPeerTimeout)
        .set_write_timeout(kPeerTimeout)
        .set_default_headers({{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}})
        // At this stage no body has been read, and none will be.
        .set_pre_routing_handler([this](const auto& request, auto& response) {
          Serve(request, response);
          return httplib::Server::HandlerResponse::Handled;
        });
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
  absl::Status Bind() {
    const std::string wanted = address();
    std::string host = options_.listen.host;
    if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
    int& port = options_.listen.port;
    if (port == 0 ? (port = http_->bind_to_any_port(host)) > 0 : http_->bind_to_port(host, port)) {
      return absl::OkStatus();
    }
    return absl::FailedPreconditionError(absl::StrFormat(
        "cannot serve metrics on %s: the port is in use or not allowed, or the host is not this "
        "machine; choose another address with --http, or --http off",
        wanted));
  }

  // With TLS, the client has checked the name against the certificate.
  bool IsMeantForUs(const httplib::Request& request) const {
    const std::string host = WithoutPort(request.get_header_value("Host"));
    const auto matches = [&](const std::string& name) {
      return absl::EqualsIgnoreCase(name, host);
    };
    return request.ssl != nullptr || IsAddress(host) ||
           std::ranges::any_of(options_.host_names, matches);
  }

  absl::Status Authorise(const httplib::Request& request, Role needed) const {
    const Proof proof{.authorization = request.get_header_value(v1::kAuthorizationKey),
                      .subject = request.ssl == nullptr ? "" : PeerSubject(*request.ssl)};
    return handlers_.authorise(proof, needed,
                               absl::StrCat(request.remote_addr, ":", request.remote_port));
  }

  void Serve(const httplib::Request& request, httplib::Response& response) const {
    if (!IsMeantForUs(request)) {
      return Refuse(response, 403, "this server has another name; add it with --http-name");
    }
    if (const absl::Status access = Authorise(request, Role::kRobot); !access.ok()) {
      return Refuse(response, access);
    }
    if (request.path != "/metrics") return Refuse(response, 404, "only /metrics is served here");
    if (request.method != "GET" && request.method != "HEAD") {
      response.set_header("Allow", "GET, HEAD");
      return Refuse(response, 405, "use GET");
    }
    const absl::StatusOr<std::string> text = handlers_.metrics();
    if (!text.ok()) return Refuse(response, text.status());
    response.set_content(*text, "text/plain; version=0.0.4; charset=utf-8");
  }

  std::unique_ptr<httplib::Server> http_;
  HttpOptions options_;
  Handlers handlers_;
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
                                                              Handlers handlers) {
  ASSIGN_OR_RETURN(std::unique_ptr<httplib::Server> listener, MakeListener(tls));
  auto server = std::make_unique<RunningHttpServer>(std::move(listener), std::move(options),
                                                    std::move(handlers));
  RETURN_IF_ERROR(server->Listen());
  return server;
}

}  // namespace whatsit::server
