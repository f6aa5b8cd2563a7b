#include "server/rpc/call.h"

#include <grpc/grpc_security_constants.h>

#include <functional>
#include <memory>
#include <mutex>
#include <utility>

#include "core/base/status.h"
#include "proto/security.h"
#include "server/convert/failure_text.h"
#include "server/rpc/methods.h"

namespace whatsit::server {
namespace {

std::string ToString(const grpc::string_ref& text) { return {text.begin(), text.end()}; }

// To tell whether a call is cancelled, gRPC polls the network and does the work that it finds there
// for other calls. A thread that is recognising should seldom be put to that.
class Departure {
 public:
  explicit Departure(const grpc::ServerContext* context) : context_(context) {}

  bool HasHappened() {
    const std::lock_guard lock(mutex_);
    if (const auto now = Patience::Clock::now(); !left_ && now >= next_look_) {
      next_look_ = now + kLookInterval;
      left_ = context_->IsCancelled();
    }
    return left_;
  }

 private:
  static constexpr std::chrono::milliseconds kLookInterval{10};

  const grpc::ServerContext* context_;
  std::mutex mutex_;
  Patience::Clock::time_point next_look_ = Patience::Clock::now() + kLookInterval;
  bool left_ = false;
};

Patience PatienceOf(const grpc::ServerContext* context) {
  Patience patience{
      .has_left = std::bind_front(&Departure::HasHappened, std::make_shared<Departure>(context))};
  // A call without a deadline has one at the end of time, which would overflow.
  const auto left = context->deadline() - std::chrono::system_clock::now();
  if (left < std::chrono::years(1)) patience.deadline = Patience::Clock::now() + left;
  return patience;
}

}  // namespace

Sender DirectSender(const grpc::ServerContext& context) {
  return {ProofOf(context.client_metadata(), context.auth_context().get()), context.peer()};
}

absl::StatusOr<Call> Call::Admit(const char* method, grpc::ServerContext* context, Sender sender,
                                 Doorkeeper* doorkeeper, Admission& admission) {
  const MethodRule rule = RuleOf(method);
  Call call;
  call.method_ = method;
  call.context_ = context;
  call.doorkeeper_ = doorkeeper;
  call.proof_ = std::move(sender.proof);
  call.peer_ = std::move(sender.peer);
  ASSIGN_OR_RETURN(call.caller_, doorkeeper->Admit(call.proof_, rule.role, call.peer_));
  ASSIGN_OR_RETURN(call.seat_, admission.seats(rule.lane).Take());
  call.patience_ = PatienceOf(context);
  return call;
}

absl::Status Call::Reauthorise() const {
  return doorkeeper_->Admit(proof_, RuleOf(method_).role, peer_).status();
}

void Call::Record(const char* change, LogFields fields) const {
  fields.insert(fields.end(), {{"call", method_}, {"caller", caller_.name}, {"peer", peer_}});
  if (!proof_.subject.empty()) fields.push_back({"certificate", proof_.subject});
  Log(Severity::kInfo, change, fields);
}

void Call::Abort(const absl::Status& cause) const { server::Abort(*context_, cause); }

Proof ProofOf(const std::multimap<grpc::string_ref, grpc::string_ref>& metadata,
              const grpc::AuthContext* connection) {
  Proof proof;
  if (const auto entry = metadata.find(v1::kAuthorizationKey); entry != metadata.end()) {
    proof.authorization = ToString(entry->second);
  }
  if (connection == nullptr) return proof;
  const auto subjects = connection->FindPropertyValues(GRPC_X509_SUBJECT_PROPERTY_NAME);
  if (!subjects.empty()) proof.subject = ToString(subjects.front());
  return proof;
}

grpc::Status ToGrpc(const absl::Status& status) {
  // The two libraries number their codes alike.
  return {static_cast<grpc::StatusCode>(status.code()), FailureText(status)};
}

void Abort(grpc::ServerContextBase& context, const absl::Status& cause) {
  // TryCancel could only tell the caller "cancelled".
  grpc_call_cancel_with_status(context.c_call(), static_cast<grpc_status_code>(cause.code()),
                               FailureText(cause).c_str(), nullptr);
}

}  // namespace whatsit::server
