#include "server/rpc/guards.h"

#include <grpcpp/support/server_interceptor.h>

#include <string_view>
#include <utility>
#include <vector>

#include "server/rpc/call.h"
#include "server/rpc/methods.h"

namespace whatsit::server {
namespace {

namespace hooks = grpc::experimental;

class EarlyGuard final : public grpc::AuthMetadataProcessor {
 public:
  explicit EarlyGuard(Doorkeeper* doorkeeper) : doorkeeper_(doorkeeper) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& metadata, grpc::AuthContext* connection,
                       OutputMetadata* /*consumed*/, OutputMetadata* /*response*/) override {
    const auto path = metadata.find(":path");
    if (path != metadata.end() && path->second.starts_with("/grpc.health.v1.Health/")) return {};
    return ToGrpc(doorkeeper_->Admit(ProofOf(metadata, connection), Role::kRobot, "").status());
  }

 private:
  Doorkeeper* doorkeeper_;
};

// Lives as long as its call.
class ReflectionGuard final : public hooks::Interceptor {
 public:
  ReflectionGuard(grpc::ServerContext* context, Doorkeeper* doorkeeper, Admission* admission)
      : context_(context), doorkeeper_(doorkeeper), admission_(admission) {}

  void Intercept(hooks::InterceptorBatchMethods* step) override {
    if (step->QueryInterceptionHookPoint(
            hooks::InterceptionHookPoints::POST_RECV_INITIAL_METADATA)) {
      call_ = Call::Admit(kReflectionMethod, context_, DirectSender(*context_), doorkeeper_,
                          *admission_);
      if (!call_.ok()) Abort(*context_, call_.status());
    }
    step->Proceed();
  }

 private:
  grpc::ServerContext* context_;
  Doorkeeper* doorkeeper_;
  Admission* admission_;
  absl::StatusOr<Call> call_;
};

class ReflectionGuards final : public hooks::ServerInterceptorFactoryInterface {
 public:
  ReflectionGuards(Doorkeeper* doorkeeper, Admission* admission)
      : doorkeeper_(doorkeeper), admission_(admission) {}

  hooks::Interceptor* CreateServerInterceptor(hooks::ServerRpcInfo* call) override {
    const std::string_view method = call->method() == nullptr ? "" : call->method();
    if (!method.starts_with("/grpc.reflection.")) return nullptr;
    auto* context = dynamic_cast<grpc::ServerContext*>(call->server_context());
    return context == nullptr ? nullptr : new ReflectionGuard(context, doorkeeper_, admission_);
  }

 private:
  Doorkeeper* doorkeeper_;
  Admission* admission_;
};

}  // namespace

std::shared_ptr<grpc::AuthMetadataProcessor> MakeEarlyGuard(Doorkeeper* doorkeeper) {
  return std::make_shared<EarlyGuard>(doorkeeper);
}

void GuardReflection(grpc::ServerBuilder& builder, Doorkeeper* doorkeeper, Admission* admission) {
  std::vector<std::unique_ptr<hooks::ServerInterceptorFactoryInterface>> factories;
  factories.push_back(std::make_unique<ReflectionGuards>(doorkeeper, admission));
  builder.experimental().SetInterceptorCreators(std::move(factories));
}

}  // namespace whatsit::server
