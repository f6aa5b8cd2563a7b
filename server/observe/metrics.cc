#include "server/observe/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>

namespace whatsit::server {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Histogram;

// Finest around one crop's millisecond, and up to a training's minutes.
Histogram::BucketBoundaries Buckets() {
  return {0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.025,
          0.05,   0.1,     0.25,   1,     5,     30,    300};
}

template <typename Builder>
auto& Declare(Builder builder, prometheus::Registry& registry, const char* name, const char* help) {
  return builder.Name(std::string("whatsit_") + name).Help(help).Register(registry);
}

void SetGauge(prometheus::Registry& registry, const char* name, const char* help, double value,
              const prometheus::Labels& labels = {}) {
  Declare(prometheus::BuildGauge(), registry, name, help).Add(labels).Set(value);
}

void Describe(const v1::ServerStatus& status, prometheus::Registry& now) {
  SetGauge(now, "build_info", "Always 1.", 1, {{"version", status.server_version()}});
  SetGauge(now, "active_model_version", "The model that serves, or 0.", status.model_version());
  SetGauge(now, "objects", "Stored objects.", status.object_count());
  SetGauge(now, "views", "Stored views.", status.view_count());
  SetGauge(now, "models", "Stored models.", status.model_count());
  SetGauge(now, "warnings", "Warnings in the server's status.", status.warnings_size());
  SetGauge(now, "training_needed", "Whether there are untrained changes.", status.needs_training());
  SetGauge(now, "training_running", "Whether a training or a refit runs.", status.has_training());
  SetGauge(now, "training_progress_ratio", "How much of the running training is done.",
           status.training().fraction_done());
}

void Describe(const Admission& admission, prometheus::Registry& now) {
  const Gate::Load load = admission.recognitions.load();
  SetGauge(now, "queue_length", "Frames that wait for a thread.",
           load.waiting + admission.watch_turns.load().waiting);
  SetGauge(now, "busy_threads", "Threads that are recognising.", load.working);
  SetGauge(now, "decoded_pixels", "Pixels being recognised or checked.",
           load.pixels + admission.uploads.load().pixels);
  SetGauge(now, "held_message_bytes", "Bytes of messages that calls hold.",
           admission.recognition_bytes.taken() + admission.stream_bytes.taken());
  for (size_t lane = 0; lane < kLaneNames.size(); ++lane) {
    const prometheus::Labels kind = {{"kind", kLaneNames[lane]}};
    SetGauge(now, "open_calls", "Calls in progress.", admission.lanes[lane].taken(), kind);
    SetGauge(now, "open_calls_limit", "How many may be.", admission.lanes[lane].capacity(), kind);
  }
}

}  // namespace

struct Metrics::Series {
  Family<Counter>& Counters(const char* name, const char* help) {
    return Declare(prometheus::BuildCounter(), registry, name, help);
  }
  Family<Histogram>& Histograms(const char* name, const char* help) {
    return Declare(prometheus::BuildHistogram(), registry, name, help);
  }
  Histogram* OfStage(const char* stage) {
    return &Histograms("stage_seconds", "The stages of recognising a frame.")
                .Add({{"stage", stage}}, Buckets());
  }
  Counter& OfResult(const char* result) {
    return Counters("answers_total", "Objects answered, by how much was known.")
        .Add({{"result", result}});
  }

  prometheus::Registry registry;
  Family<Counter>& calls = Counters("calls_total", "Calls that have ended.");
  Family<Histogram>& call_seconds = Histograms("call_seconds", "The time of calls that succeeded.");
  std::array<Histogram*, 3> stages = {OfStage("queue"), OfStage("decode"), OfStage("recognize")};
  Counter& named = OfResult("instance");
  Counter& categorised = OfResult("category");
  Counter& unknown = OfResult("unknown");
  Counter& backbone =
      Counters("backbone_answers_total", "Answers that asked the backbone.").Add({});
  Counter& dropped = Counters("dropped_frames_total", "Watched frames that were stale.").Add({});
  Counter& denials = Counters("denials_total", "Calls without the right credentials.").Add({});
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {}
Metrics::~Metrics() = default;

void Metrics::CountCall(const char* method, absl::StatusCode code, Seconds duration) {
  series_->calls.Add({{"method", method}, {"code", absl::StatusCodeToString(code)}}).Increment();
  // Refusals are quick, and would make an overloaded server look fast.
  if (code != absl::StatusCode::kOk) return;
  series_->call_seconds.Add({{"method", method}}, Buckets()).Observe(duration.count());
}

void Metrics::CountStage(Stage stage, Seconds duration) {
  series_->stages[static_cast<int>(stage)]->Observe(duration.count());
}

void Metrics::CountAnswers(const v1::RecognizeResponse& response) {
  for (const v1::RecognizedObject& object : response.objects()) {
    if (object.has_failure()) continue;
    Counter& unnamed = object.has_category() ? series_->categorised : series_->unknown;
    (object.has_instance() ? series_->named : unnamed).Increment();
    if (object.used_backbone()) series_->backbone.Increment();
  }
}

void Metrics::CountDroppedFrames(int64_t count) { series_->dropped.Increment(count); }

void Metrics::CountDenial() { series_->denials.Increment(); }

std::string Metrics::Text(const v1::ServerStatus& status, const Admission& admission) const {
  prometheus::Registry now;
  Describe(status, now);
  Describe(admission, now);
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(series_->registry.Collect()) + serializer.Serialize(now.Collect());
}

}  // namespace whatsit::server
