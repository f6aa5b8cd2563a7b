// What a server still delivers, and the memory it takes, when far more is asked than it can do.

#include <grpcpp/create_channel.h>

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "client/cli/terminal/table.h"
#include "core/base/status.h"
#include "tests/bench/benchmark.h"
#include "tests/bench/fleet.h"
#include "tests/bench/stopwatch.h"
#include "whatsit/v1/object_database.grpc.pb.h"

namespace whatsit::bench {
namespace {

using Clock = std::chrono::system_clock;
using Seconds = std::chrono::duration<double>;

// An answer that is later than this is of no use to a moving robot.
constexpr std::chrono::milliseconds kDeadline(200);

struct Tally {
  double seconds = 0;
  double server_cpu_seconds = 0;
  int offered = 0;
  int expired = 0;
  std::vector<double> answered_ms;
  std::vector<double> refused_ms;

  double AnswersPerSecond() const { return answered_ms.size() / seconds; }
};

// Makes many calls at once from one thread, with no retries.
class Crowd {
 public:
  Crowd(const Fleet* fleet, v1::RecognizeRequest request)
      : fleet_(fleet), request_(std::move(request)) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
    stub_ = v1::ObjectDatabase::NewStub(
        grpc::CreateCustomChannel(fleet->address(), grpc::InsecureChannelCredentials(), arguments));
  }

  // Always has a few calls open, so that the server is neither idle nor overloaded.
  absl::StatusOr<Tally> Saturate(Seconds duration) {
    constexpr int kOpenCalls = 3;
    const Clock::time_point start = Begin();
    while (Clock::now() < start + duration) {
      while (open_ < kOpenCalls) Call();
      Collect(Clock::time_point::max());
    }
    return Finish(start);
  }

  // Calls at a fixed rate, whatever comes back.
  absl::StatusOr<Tally> Offer(double per_second, Seconds duration) {
    const Clock::time_point start = Begin();
    while (Clock::now() < start + duration) {
      Call();
      const auto due = start + duration_cast<Clock::duration>(Seconds(tally_.offered / per_second));
      while (Collect(due)) continue;
    }
    return Finish(start);
  }

 private:
  struct OpenCall {
    Stopwatch stopwatch;
    grpc::ClientContext context;
    v1::RecognizeResponse response;
    grpc::Status status;
  };

  Clock::time_point Begin() {
    tally_ = {.server_cpu_seconds = -fleet_->CpuSeconds()};
    return Clock::now();
  }

  void Call() {
    auto* call = new OpenCall;  // Collect takes it back from the queue.
    call->context.set_deadline(Clock::now() + kDeadline);
    stub_->AsyncRecognize(&call->context, request_, &queue_)
        ->Finish(&call->response, &call->status, call);
    ++tally_.offered;
    ++open_;
  }

  // False if no call has ended by then.
  bool Collect(Clock::time_point until) {
    void* tag = nullptr;
    bool ok = false;
    if (queue_.AsyncNext(&tag, &ok, until) != grpc::CompletionQueue::GOT_EVENT) return false;
    const std::unique_ptr<OpenCall> call(static_cast<OpenCall*>(tag));
    --open_;
    const double milliseconds = 1000 * call->stopwatch.Seconds();
    if (call->status.ok()) {
      tally_.answered_ms.push_back(milliseconds);
    } else if (call->status.error_code() == grpc::StatusCode::RESOURCE_EXHAUSTED) {
      tally_.refused_ms.push_back(milliseconds);
    } else if (call->status.error_code() == grpc::StatusCode::DEADLINE_EXCEEDED ||
               call->status.error_code() == grpc::StatusCode::CANCELLED) {
      ++tally_.expired;
    } else {
      fault_ = absl::InternalError(call->status.error_message());
    }
    return true;
  }

  absl::StatusOr<Tally> Finish(Clock::time_point start) {
    // Answers that come after the last call was made would flatter the rate.
    Tally tally = tally_;
    tally.seconds = Seconds(Clock::now() - start).count();
    tally.server_cpu_seconds += fleet_->CpuSeconds();
    while (open_ > 0) Collect(Clock::time_point::max());
    RETURN_IF_ERROR(fault_);
    return tally;
  }

  const Fleet* fleet_;
  const v1::RecognizeRequest request_;
  std::unique_ptr<v1::ObjectDatabase::Stub> stub_;
  grpc::CompletionQueue queue_;
  int open_ = 0;
  Tally tally_;
  absl::Status fault_;
};

std::string Median(const std::vector<double>& milliseconds) {
  return milliseconds.empty() ? "-" : absl::StrFormat("%.1f", Percentile(milliseconds, 50));
}

absl::Status Measure(const Fleet& fleet, int regions, Seconds duration, cli::Table& table) {
  v1::RecognizeRequest request = FleetObject(0).Question();
  while (request.regions_size() < regions) request.add_regions();
  Crowd crowd(&fleet, request);
  RETURN_IF_ERROR(crowd.Saturate(duration / 10).status());
  ASSIGN_OR_RETURN(const Tally peak, crowd.Saturate(duration));
  const auto whole = [](double value) { return absl::StrFormat("%.0f", value); };
  const auto add_row = [&](const Tally& tally) {
    table.AddRow(
        {whole(regions),
         absl::StrFormat("%.1f", tally.offered / tally.seconds / peak.AnswersPerSecond()),
         whole(tally.AnswersPerSecond()),
         whole(100 * tally.AnswersPerSecond() / peak.AnswersPerSecond()) + "%",
         Median(tally.answered_ms), whole(tally.refused_ms.size() / tally.seconds),
         Median(tally.refused_ms), whole(tally.expired / tally.seconds),
         absl::StrFormat("%.2f", 1000 * tally.server_cpu_seconds / tally.answered_ms.size()),
         whole(fleet.ResidentMegabytes())});
  };
  add_row(peak);
  for (const int times : {2, 10}) {
    ASSIGN_OR_RETURN(const Tally tally, crowd.Offer(times * peak.AnswersPerSecond(), duration));
    add_row(tally);
  }
  return absl::OkStatus();
}

absl::Status Run(Context& context) {
  const bool quick = context.settings().quick;
  Announce("teaching");
  ASSIGN_OR_RETURN(const std::unique_ptr<Fleet> fleet, Fleet::Start());
  RETURN_IF_ERROR(fleet->UploadObjects(quick ? 2 : 30, 8).status());
  RETURN_IF_ERROR(fleet->client().Train().status());
  RETURN_IF_ERROR(fleet->Restart({"--threads", "1"}));

  Announce("overloading");
  std::vector<cli::Table::Column> columns;
  for (const char* title : {"OBJECTS A CALL", "LOAD", "ANSWERS/s", "OF PEAK", "p50 ms", "REFUSED/s",
                            "p50 ms", "EXPIRED/s", "CPU ms/ANSWER", "SERVER MB"}) {
    columns.push_back({title, cli::Table::Align::kRight});
  }
  cli::Table table(columns);
  for (const int regions : {1, 5, 20}) {
    RETURN_IF_ERROR(Measure(*fleet, regions, Seconds(quick ? 1 : 5), table));
  }
  return context.Publish(absl::StrFormat(
      "A server with one thread, and calls with a deadline of %d ms from the same machine.\n"
      "LOAD is the calls that were made, as a multiple of the peak's answers.\n\n%s",
      kDeadline.count(), table.Text()));
}

const bool kRegistered =
    Register({"overload", "useful throughput and memory at ten times a server's capacity", Run});

}  // namespace
}  // namespace whatsit::bench
