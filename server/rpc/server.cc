#include "server/rpc/server.h"

#include <functional>
#include <utility>

#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "server/console/console.h"
#include "server/observe/log.h"
#include "server/rpc/listener.h"
#include "server/rpc/local_link.h"
#include "server/store/schema.h"
#include "server/store/sqlite.h"

namespace whatsit::server {
namespace {

absl::StatusOr<std::unique_ptr<SqlDatabase>> OpenDatabase(const std::filesystem::path& folder) {
  ASSIGN_OR_RETURN(std::unique_ptr<SqlDatabase> database, OpenSqlite(folder));
  RETURN_IF_ERROR(Migrate(*database));
  return database;
}

absl::Status Unusable(const std::filesystem::path& folder, const absl::Status& cause) {
  return {cause.code(),
          absl::StrFormat("cannot use the data folder %s: %s (--data chooses another folder)",
                          folder.string(), cause.message())};
}

class RunningServer final : public Server {
 public:
  RunningServer(std::unique_ptr<Authoriser> authoriser, std::unique_ptr<SqlDatabase> database,
                const ServerOptions& options, const Engine& engine)
      : options_(options),
        authoriser_(std::move(authoriser)),
        doorkeeper_(authoriser_.get(), &metrics_),
        admission_(options.threads, options.limits),
        database_(std::move(database)),
        objects_(database_.get()),
        models_(database_.get()),
        registry_(&objects_, &models_, engine.load),
        builder_(&objects_, &models_, &registry_, engine),
        trainer_(&objects_, &builder_, options.threads),
        backups_(database_.get(), &registry_, &trainer_, options.data_folder) {}

  absl::Status Run(const std::optional<TlsPems>& tls) {
    RETURN_IF_ERROR(LoadActiveModel());
    ASSIGN_OR_RETURN(
        grpc_, Listener::Start(options_.listen, tls, options_.threads, backend(), &doorkeeper_));
    if (options_.http) RETURN_IF_ERROR(StartHttp(*options_.http));
    return trainer_.ResumeRefit();
  }

  std::string address() const override { return grpc_->address(); }
  std::string http_address() const override { return http_ == nullptr ? "" : http_->address(); }
  absl::Status ReloadTokens() override { return authoriser_->LoadTokens(); }

 private:
  Backend backend() {
    return {&objects_, &models_, &registry_, &trainer_, &backups_, &admission_, &metrics_};
  }

  absl::Status LoadActiveModel() {
    if (const absl::Status status = registry_.Start(); !status.ok()) {
      return Unusable(options_.data_folder, status);
    }
    for (const std::string& warning : registry_.Warnings()) Log(Severity::kError, warning);
    if (const std::optional<int> active = registry_.ActiveVersion()) {
      Log(Severity::kInfo, "loaded the active model", {{"version", *active}});
    }
    return absl::OkStatus();
  }

  absl::StatusOr<HttpReply> Scrape() {
    ASSIGN_OR_RETURN(const v1::ServerStatus status, ReadStatus(backend()));
    return HttpReply{"text/plain; version=0.0.4; charset=utf-8", metrics_.Text(status, admission_)};
  }

  absl::Status StartHttp(const HttpOptions& options) {
    ASSIGN_OR_RETURN(link_, StartLocalLink(backend(), &doorkeeper_));
    std::vector<Route> routes = ConsoleRoutes(link_.get(), &admission_.uploads);
    routes.push_back(
        {"GET", "/metrics", Role::kRobot, [this](const HttpRequest&) { return Scrape(); }});
    absl::StatusOr<std::unique_ptr<HttpServer>> http =
        HttpServer::Start(options, options_.access.tls,
                          std::bind_front(&Doorkeeper::Admit, &doorkeeper_), std::move(routes));
    if (http.ok()) {
      http_ = *std::move(http);
    } else if (options_.http_is_optional) {
      Log(Severity::kWarning, std::string(http.status().message()));
    } else {
      return http.status();
    }
    return absl::OkStatus();
  }

  // Each uses those before it, and is destroyed before them.
  const ServerOptions options_;
  Metrics metrics_;
  std::unique_ptr<Authoriser> authoriser_;
  Doorkeeper doorkeeper_;
  Admission admission_;
  std::unique_ptr<SqlDatabase> database_;
  ObjectStore objects_;
  ModelStore models_;
  Registry registry_;
  ModelBuilder builder_;
  Trainer trainer_;
  Backups backups_;
  std::unique_ptr<ServiceLink> link_;
  std::unique_ptr<HttpServer> http_;
  std::unique_ptr<Listener> grpc_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options,
                                                      const Engine& engine) {
  // First, so that a mistake in them leaves no folder behind.
  auto authoriser = std::make_unique<Authoriser>(options.access);
  RETURN_IF_ERROR(authoriser->LoadTokens());
  std::optional<TlsPems> tls;
  if (options.access.tls.enabled()) {
    ASSIGN_OR_RETURN(tls, ReadTls(options.access.tls));
  }
  absl::StatusOr<std::unique_ptr<SqlDatabase>> database = OpenDatabase(options.data_folder);
  if (!database.ok()) return Unusable(options.data_folder, database.status());
  auto server =
      std::make_unique<RunningServer>(std::move(authoriser), *std::move(database), options, engine);
  RETURN_IF_ERROR(server->Run(tls));
  return server;
}

}  // namespace whatsit::server
