#include "server/rpc/view_intake.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/str_format.h"
#include "core/base/parallel.h"
#include "core/image/region.h"
#include "proto/transport.h"
#include "server/convert/exceptions.h"
#include "server/convert/failure_text.h"
#include "server/convert/sighting.h"
#include "server/store/names.h"
#include "server/store/view_writer.h"

namespace whatsit::server {
namespace {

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
absl::Status CheckAndPack(absl::StatusOr<v1::AddObjectsRequest> received, Gate& gate,
                          const Patience& patience, PackedView& packed) {
  ASSIGN_OR_RETURN(v1::AddObjectsRequest view, std::move(received));
  RETURN_IF_ERROR(CheckLabels(view));
  PixelTally pixels(view.frame());
  pixels.Add(view.region());
  ASSIGN_OR_RETURN(const Gate::Pass pass, gate.Enter(pixels.total(), patience));
  ASSIGN_OR_RETURN(const Sighting sighting, DecodeSighting(view.frame(), view.region()));
  ASSIGN_OR_RETURN(const cv::Rect bounds, RegionBounds(sighting));
  if (view.has_angle_degrees()) view.set_angle_degrees(WrapDegrees(view.angle_degrees()));
  packed = PackedView::Of(view, bounds);
  return absl::OkStatus();
}

LogFields Changes(const std::vector<PackedView>& views, const std::vector<v1::ViewResult>& results,
                  int64_t received_count) {
  std::set<std::string> instances;
  for (size_t index = 0; index < views.size(); ++index) {
    if (results[index].outcome() != v1::ViewResult::REJECTED)
      instances.insert(views[index].instance);
  }
  const int64_t added =
      std::ranges::count(results, v1::ViewResult::ADDED, &v1::ViewResult::outcome);
  const int64_t updated =
      std::ranges::count(results, v1::ViewResult::UPDATED, &v1::ViewResult::outcome);
  return {{"instances", std::vector<std::string>(instances.begin(), instances.end())},
          {"added", added},
          {"updated", updated},
          {"rejected", received_count - added - updated}};
}

}  // namespace

absl::Status ViewIntake::Add(absl::StatusOr<v1::AddObjectsRequest> view) {
  const size_t bytes = view.ok() ? view->ByteSizeLong() : 0;
  Allowance& allowance = backend_.admission->stream_bytes;
  ASSIGN_OR_RETURN(held_.emplace_back(), allowance.Take(bytes));
  batch_.push_back(std::move(view));
  batch_bytes_ += bytes;
  // An upload may now go idle with what it holds, so half of the allowance is kept for the others.
  const bool has_room = batch_.size() < v1::kBatchViews && batch_bytes_ < v1::kBatchBytes &&
                        allowance.taken() < allowance.capacity() / 2;
  return has_room ? absl::OkStatus() : StoreBatch();
}

absl::StatusOr<v1::AddObjectsResponse> ViewIntake::Finish() && {
  if (!batch_.empty()) RETURN_IF_ERROR(StoreBatch());
  return std::move(response_);
}

absl::Status ViewIntake::StoreBatch() {
  std::vector<absl::Status> checks(batch_.size());
  std::vector<PackedView> packed(batch_.size());
  ParallelFor(batch_.size(), [&](int index) {
    checks[index] = CatchExceptions([&] {
      return CheckAndPack(std::move(batch_[index]), backend_.admission->uploads, patience_,
                          packed[index]);
    });
  });
  RETURN_IF_ERROR(patience_.Check());
  const std::vector<Allowance::Share> held = std::exchange(held_, {});
  batch_.clear();
  batch_bytes_ = 0;

  std::erase_if(packed, [](const PackedView& view) { return view.instance.empty(); });
  ASSIGN_OR_RETURN(AddedViews added, backend_.objects->AddViews(packed));
  on_stored_(Changes(packed, added.results, checks.size()));
  auto stored = added.results.begin();
  for (const absl::Status& check : checks) {
    *response_.add_results() = check.ok() ? std::move(*stored++) : Rejection(FailureText(check));
  }
  return added.names_changed ? backend_.registry->RefreshNames() : absl::OkStatus();
}

}  // namespace whatsit::server
