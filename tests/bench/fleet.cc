#include "tests/bench/fleet.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>

#include "absl/strings/str_cat.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/codec/encode.h"
#include "core/render/turntable.h"
#include "tests/bench/stopwatch.h"

namespace whatsit::bench {
namespace {

constexpr int kInstancesPerCategory = 6;
constexpr int kViewsPerRing = 32;
constexpr int kObjectsPerUpload = 10;

SyntheticObject Make(int number) {
  return MakeSyntheticObject(1, number / kInstancesPerCategory, number % kInstancesPerCategory);
}

v1::Image Photo(const SyntheticObject& object, float angle_degrees, float elevation_degrees) {
  const Sighting sighting = RenderOnTurntable(object, {angle_degrees, elevation_degrees, {96, 96}});
  return client::EncodedImage(EncodeJpeg(sighting.frame.rgb, 90).value());
}

// The number after `key` in a file of /proc/PID.
double ProcessFigure(pid_t process, const char* file, const std::string& key) {
  std::ifstream words(absl::StrCat("/proc/", process, "/", file));
  for (std::string word; words >> word;) {
    if (double figure = 0; word == key && words >> figure) return figure;
  }
  return NAN;
}

}  // namespace

std::string FleetObject::Instance() const { return absl::StrCat("object-", number_); }

std::vector<v1::AddObjectsRequest> FleetObject::Views(int count) const {
  const SyntheticObject object = Make(number_);
  const int per_ring = count % kViewsPerRing == 0 ? kViewsPerRing : count;
  return ParallelMap(count, [&](int index) {
    const int ring = index / per_ring;
    v1::AddObjectsRequest view;
    view.set_instance(Instance());
    view.set_category(object.category);
    view.set_angle_degrees(360.0F * (index % per_ring) / per_ring);
    view.set_elevation_degrees(20 + 15 * ring);
    *view.mutable_frame()->mutable_image() =
        Photo(object, view.angle_degrees(), view.elevation_degrees());
    return view;
  });
}

v1::RecognizeRequest FleetObject::Question() const {
  v1::RecognizeRequest request;
  *request.mutable_frame()->mutable_image() = Photo(Make(number_), 5 + 90 * (number_ % 4), 20);
  return request;
}

absl::StatusOr<std::unique_ptr<Fleet>> Fleet::Start() {
  std::unique_ptr<Fleet> fleet(new Fleet);
  RETURN_IF_ERROR(fleet->Restart());
  return fleet;
}

absl::Status Fleet::Restart(const std::vector<std::string>& server_flags) {
  server_.reset();
  ASSIGN_OR_RETURN(server_, ServerProcess::Start(folder_ / "data", server_flags));
  client_.emplace(server_->address());
  return absl::OkStatus();
}

absl::Status Fleet::Upload(const std::vector<v1::AddObjectsRequest>& views) const {
  client::Upload upload = client_->StartUpload();
  for (const v1::AddObjectsRequest& view : views) RETURN_IF_ERROR(upload.Add(view));
  ASSIGN_OR_RETURN(const v1::AddObjectsResponse response, upload.Finish());
  for (const v1::ViewResult& result : response.results()) {
    if (result.outcome() == v1::ViewResult::REJECTED) return absl::InternalError(result.reason());
  }
  return absl::OkStatus();
}

absl::StatusOr<double> Fleet::UploadObjects(int object_count, int views_each) const {
  double seconds = 0;
  std::vector<v1::AddObjectsRequest> views;
  for (int number = 0; number < object_count; ++number) {
    std::ranges::move(FleetObject(number).Views(views_each), std::back_inserter(views));
    if ((object_count - 1 - number) % kObjectsPerUpload != 0) continue;
    const Stopwatch stopwatch;
    RETURN_IF_ERROR(Upload(views));
    seconds += stopwatch.Seconds();
    views.clear();
  }
  return seconds;
}

absl::StatusOr<Lesson> Fleet::Teach(const FleetObject& object, int view_count) const {
  const std::vector<v1::AddObjectsRequest> views = object.Views(view_count);
  const v1::RecognizeRequest question = object.Question();
  const Stopwatch stopwatch;
  RETURN_IF_ERROR(Upload(views));
  RETURN_IF_ERROR(client_->Train().status());
  ASSIGN_OR_RETURN(const v1::RecognizeResponse response, client_->Recognize(question));
  return Lesson{stopwatch.Seconds(), response.objects(0).instance() == object.Instance()};
}

absl::Status Fleet::AwaitRefits() const {
  while (true) {
    ASSIGN_OR_RETURN(const auto last, client_->FollowTraining());
    if (!last) return absl::OkStatus();
  }
}

double Fleet::CpuSeconds() const {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(server_->pid(), &clock) != 0 || clock_gettime(clock, &used) != 0) {
    return NAN;
  }
  return used.tv_sec + 1e-9 * used.tv_nsec;
}

double Fleet::ResidentMegabytes() const {
  return ProcessFigure(server_->pid(), "status", "VmRSS:") * 1024e-6;
}

double Fleet::WrittenMegabytes() const {
  return ProcessFigure(server_->pid(), "io", "wchar:") * 1e-6;
}

double Percentile(std::vector<double> values, int percent) {
  std::ranges::sort(values);
  return values[(values.size() - 1) * percent / 100];
}

}  // namespace whatsit::bench
