#include "server/rpc/view_intake.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "core/base/parallel.h"
#include "core/image/region.h"
#include "server/convert/exceptions.h"
#include "server/convert/sighting.h"
#include "server/store/names.h"
#include "server/store/view_writer.h"

namespace whatsit::server {
namespace {

constexpr size_t kBatchViews = 256;
constexpr size_t kBatchBytes = 32 << 20;

absl::Status CheckLabels(const v1::AddObjectsRequest& view) {
  RETURN_IF_ERROR(CheckName("instance", view.instance()));
  if (!view.category().empty()) RETURN_IF_ERROR(CheckName("category", view.category()));
  if (!std::isfinite(view.angle_degrees())) {
    return absl::InvalidArgumentError("the angle must be a finite number of degrees");
  }
  // In this form, NaN fails too.
  if (!(std::abs(view.elevation_degrees()) <= 90)) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the elevation is %g; it must be from -90 to 90 degrees", view.elevation_degrees()));
  }
  return absl::OkStatus();
}

// Refuses now whatever would make a training fail later.
absl::Status CheckAndPack(absl::StatusOr<v1::AddObjectsRequest> received, PackedView& packed) {
  ASSIGN_OR_RETURN(v1::AddObjectsRequest view, std::move(received));
  RETURN_IF_ERROR(CheckLabels(view));
  ASSIGN_OR_RETURN(const Sighting sighting, DecodeSighting(view.frame(), view.region()));
  ASSIGN_OR_RETURN(const cv::Rect bounds, RegionBounds(sighting));
  if (view.has_angle_degrees()) view.set_angle_degrees(WrapDegrees(view.angle_degrees()));
  packed = PackedView::Of(view, bounds);
  return absl::OkStatus();
}

}  // namespace

absl::Status ViewIntake::Add(absl::StatusOr<v1::AddObjectsRequest> view) {
  if (view.ok()) batch_bytes_ += view->ByteSizeLong();
  batch_.push_back(std::move(view));
  if (batch_.size() < kBatchViews && batch_bytes_ < kBatchBytes) return absl::OkStatus();
  return StoreBatch();
}

absl::StatusOr<v1::AddObjectsResponse> ViewIntake::Finish() && {
  if (!batch_.empty()) RETURN_IF_ERROR(StoreBatch());
  return std::move(response_);
}

absl::Status ViewIntake::StoreBatch() {
  std::vector<absl::Status> checks(batch_.size());
  std::vector<PackedView> packed(batch_.size());
  ParallelFor(batch_.size(), [&](int index) {
    checks[index] =
        CatchExceptions([&] { return CheckAndPack(std::move(batch_[index]), packed[index]); });
  });
  batch_.clear();
  batch_bytes_ = 0;

  std::erase_if(packed, [](const PackedView& view) { return view.instance.empty(); });
  ASSIGN_OR_RETURN(AddedViews added, objects_->AddViews(packed));
  auto stored = added.results.begin();
  for (const absl::Status& check : checks) {
    *response_.add_results() =
        check.ok() ? std::move(*stored++) : Rejection(std::string(check.message()));
  }
  return added.names_changed ? registry_->RefreshNames() : absl::OkStatus();
}

}  // namespace whatsit::server
