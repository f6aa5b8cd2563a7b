#include "server/rpc/listener.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>

#include <chrono>
#include <mutex>
#include <utility>

#include "absl/strings/str_format.h"
#include "proto/transport.h"
#include "server/rpc/guards.h"
#include "server/rpc/service.h"

namespace whatsit::server {
namespace {

// Enough for a recognition or a batch of views to end, and well within a supervisor's patience.
constexpr std::chrono::seconds kShutdownGrace(2);

// For the messages that are still arriving. Near it gRPC slows the senders; past it, it fails
// calls.
constexpr size_t kReceivingBytes = 3 * size_t{v1::kMaxMessageBytes};

// Beyond the seats, for sending replies and refusals. A burst that takes all of them is refused by
// gRPC, whatever the kind of call.
constexpr int kSpareThreads = 512;

void ConfigureConnections(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(v1::kMaxMessageBytes);
  // By default a second server could take the same port, and half of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, v1::kPingIntervalMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, v1::kPingTimeoutMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             v1::kPingIntervalMilliseconds / 2);
}

void ConfigureResources(grpc::ServerBuilder& builder, int threads, const Admission& admission) {
  // gRPC ends an idle thread beyond this many, and under load would start a new one for each call.
  const int idle_threads = 2 * threads + 16;
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, idle_threads);
  grpc::ResourceQuota quota;
  quota.Resize(kReceivingBytes).SetMaxThreads(admission.SeatCount() + idle_threads + kSpareThreads);
  builder.SetResourceQuota(quota);
}

void EnableHealthAndReflection() {
  static std::once_flag once;
  std::call_once(once, [] {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  });
}

std::shared_ptr<grpc::ServerCredentials> Credentials(const std::optional<TlsPems>& tls,
                                                     Doorkeeper* doorkeeper) {
  if (!tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options(
      tls->client_ca.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                             : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = tls->client_ca;
  options.pem_key_cert_pairs = {{tls->key, tls->certificate}};
  auto credentials = grpc::SslServerCredentials(options);
  credentials->SetAuthMetadataProcessor(MakeEarlyGuard(doorkeeper));
  return credentials;
}

class GrpcListener final : public Listener {
 public:
  GrpcListener(ListenAddress address, const Backend& backend, Doorkeeper* doorkeeper)
      : address_(std::move(address)),
        backend_(backend),
        doorkeeper_(doorkeeper),
        service_(backend, doorkeeper, DirectSender) {}

  ~GrpcListener() override {
    if (grpc_ == nullptr) return;
    grpc_->GetHealthCheckService()->Shutdown();
    backend_.trainer->Stop();
    grpc_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
  }

  absl::Status Listen(const std::optional<TlsPems>& tls, int threads) {
    const std::string wanted = address();
    grpc::ServerBuilder builder;
    ConfigureConnections(builder);
    ConfigureResources(builder, threads, *backend_.admission);
    GuardReflection(builder, doorkeeper_, backend_.admission);
    builder.AddListeningPort(wanted, Credentials(tls, doorkeeper_), &address_.port);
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

  std::string address() const override { return address_.ToString(); }

 private:
  ListenAddress address_;
  Backend backend_;
  Doorkeeper* doorkeeper_;
  ObjectDatabaseService service_;
  std::unique_ptr<grpc::Server> grpc_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> Listener::Start(const ListenAddress& address,
                                                          const std::optional<TlsPems>& tls,
                                                          int threads, const Backend& backend,
                                                          Doorkeeper* doorkeeper) {
  v1::KeepGrpcRunningUntilExit();
  EnableHealthAndReflection();
  auto listener = std::make_unique<GrpcListener>(address, backend, doorkeeper);
  RETURN_IF_ERROR(listener->Listen(tls, threads));
  return listener;
}

}  // namespace whatsit::server
