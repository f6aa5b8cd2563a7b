#include "server/rpc/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <mutex>
#include <utility>

#include "absl/strings/str_format.h"
#include "proto/transport.h"
#include "server/rpc/service.h"
#include "server/store/schema.h"
#include "server/store/sqlite.h"

namespace whatsit::server {
namespace {

// Enough for a recognition or a batch of views to end, and well within a supervisor's patience.
constexpr std::chrono::seconds kShutdownGrace(2);

void Configure(grpc::ServerBuilder& builder, int threads) {
  builder.SetMaxReceiveMessageSize(v1::kMaxMessageBytes);
  // By default a second server could take the same port, and half of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, v1::kPingIntervalMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, v1::kPingTimeoutMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             v1::kPingIntervalMilliseconds / 2);
  // gRPC ends an idle thread beyond this many, and under load would start a new one for each call.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 2 * threads + 16);
}

void EnableHealthAndReflection() {
  static std::once_flag once;
  std::call_once(once, [] {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  });
}

absl::StatusOr<std::unique_ptr<SqlDatabase>> OpenDatabase(const std::filesystem::path& folder) {
  ASSIGN_OR_RETURN(std::unique_ptr<SqlDatabase> database, OpenSqlite(folder));
  RETURN_IF_ERROR(Migrate(*database));
  return database;
}

class RunningServer final : public Server {
 public:
  RunningServer(std::unique_ptr<SqlDatabase> database, const ServerOptions& options,
                const Engine& engine)
      : options_(options),
        database_(std::move(database)),
        objects_(database_.get()),
        models_(database_.get()),
        registry_(&objects_, &models_, engine.load),
        builder_(&objects_, &models_, &registry_, engine),
        trainer_(&objects_, &builder_, options.threads),
        service_(&objects_, &models_, &registry_, &trainer_, options.threads) {}

  ~RunningServer() override {
    if (grpc_ == nullptr) return;
    grpc_->GetHealthCheckService()->Shutdown();
    trainer_.Stop();
    grpc_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
  }

  absl::Status LoadActiveModel() {
    RETURN_IF_ERROR(registry_.Start());
    for (const std::string& warning : registry_.Warnings()) spdlog::error("{}", warning);
    if (const std::optional<int> active = registry_.ActiveVersion()) {
      spdlog::info("model {} is active", *active);
    }
    return absl::OkStatus();
  }

  absl::Status ResumeRefit() { return trainer_.ResumeRefit(); }

  absl::Status Listen() {
    v1::KeepGrpcRunningUntilExit();
    EnableHealthAndReflection();
    const std::string wanted = address();
    grpc::ServerBuilder builder;
    Configure(builder, options_.threads);
    builder.AddListeningPort(wanted, grpc::InsecureServerCredentials(), &options_.listen.port);
    builder.RegisterService(&service_);
    grpc_ = builder.BuildAndStart();
    if (grpc_ == nullptr) {
      return absl::FailedPreconditionError(absl::StrFormat(
          "cannot listen on %s: the port is in use or not allowed, or the host is not this "
          "machine; stop the other server, or choose another address with --listen",
          wanted));
    }
    grpc_->GetHealthCheckService()->SetServingStatus(v1::ObjectDatabase::service_full_name(), true);
    return absl::OkStatus();
  }

  std::string address() const override { return options_.listen.ToString(); }

 private:
  // Each uses those before it, and is destroyed before them.
  ServerOptions options_;
  std::unique_ptr<SqlDatabase> database_;
  ObjectStore objects_;
  ModelStore models_;
  Registry registry_;
  ModelBuilder builder_;
  Trainer trainer_;
  ObjectDatabaseService service_;
  std::unique_ptr<grpc::Server> grpc_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options,
                                                      const Engine& engine) {
  const auto unusable = [&](const absl::Status& status) {
    return absl::Status(
        status.code(),
        absl::StrFormat("cannot use the data folder %s: %s (--data chooses another folder)",
                        options.data_folder.string(), status.message()));
  };
  absl::StatusOr<std::unique_ptr<SqlDatabase>> database = OpenDatabase(options.data_folder);
  if (!database.ok()) return unusable(database.status());
  auto server = std::make_unique<RunningServer>(*std::move(database), options, engine);
  if (const absl::Status status = server->LoadActiveModel(); !status.ok()) return unusable(status);
  RETURN_IF_ERROR(server->Listen());
  RETURN_IF_ERROR(server->ResumeRefit());
  return server;
}

}  // namespace whatsit::server
