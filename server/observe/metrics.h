#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "server/admission/admission.h"
#include "whatsit/v1/recognition.pb.h"
#include "whatsit/v1/status.pb.h"

namespace whatsit::server {

// What a server tells Prometheus. Safe to share between threads. No label holds a caller's text, so
// the number of series is bounded.
class Metrics {
 public:
  using Seconds = std::chrono::duration<double>;

  // Of one frame's recognition.
  enum class Stage { kQueue, kDecode, kRecognize };

  Metrics();
  ~Metrics();

  // `method` is one of the service's own names.
  void CountCall(const char* method, absl::StatusCode code, Seconds duration);
  void CountStage(Stage stage, Seconds duration);
  void CountAnswers(const v1::RecognizeResponse& response);
  void CountDroppedFrames(int64_t count);
  void CountDenial();

  // All of that and the server's present state, in Prometheus's text format.
  std::string Text(const v1::ServerStatus& status, const Admission& admission) const;

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace whatsit::server
