#include "server/rpc/recognize.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "server/convert/sighting.h"
#include "server/rpc/answer.h"

namespace whatsit::server {
namespace {

constexpr int kMaxRegions = 256;
constexpr int kMaxCandidates = 1000;

absl::StatusOr<RecognizeOptions> ToOptions(const v1::RecognizeRequest& request) {
  RecognizeOptions options;
  if (request.has_min_confidence()) options.min_confidence = request.min_confidence();
  if (request.has_max_candidates()) options.max_candidates = request.max_candidates();
  if (std::isnan(options.min_confidence) || options.min_confidence < 0 ||
      options.min_confidence > 1) {
    return absl::InvalidArgumentError("the minimum confidence must be from 0 to 1");
  }
  if (options.max_candidates < 0 || options.max_candidates > kMaxCandidates) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the number of candidates must be from 0 to %d", kMaxCandidates));
  }
  return options;
}

}  // namespace

absl::Status Recognize(const v1::RecognizeRequest& request, const Snapshot& snapshot,
                       v1::RecognizeResponse& response) {
  if (request.regions_size() > kMaxRegions) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "there are %d regions; send at most %d a call", request.regions_size(), kMaxRegions));
  }
  ASSIGN_OR_RETURN(RecognizeOptions options, ToOptions(request));
  const AnswerParts parts{.max_candidates = options.max_candidates,
                          .best_view = request.include_best_view(),
                          .path = request.include_path()};
  options.max_candidates = std::max(options.max_candidates, 1);  // The answer is the first.
  const v1::Frame& frame = request.frame();
  ASSIGN_OR_RETURN(const Sighting whole, DecodeFrame(frame));

  const auto answer = [&](const v1::Region& region) -> absl::Status {
    ASSIGN_OR_RETURN(const Sighting sighting, SelectRegion(whole, region));
    ASSIGN_OR_RETURN(const Recognition recognition, snapshot.model->Recognize(sighting, options));
    WriteAnswer(recognition, *snapshot.names, parts, *response.add_objects());
    return absl::OkStatus();
  };
  if (request.regions().empty()) RETURN_IF_ERROR(answer(v1::Region::default_instance()));
  for (int index = 0; index < request.regions_size(); ++index) {
    absl::Status status = answer(request.regions(index));
    if (status.ok()) continue;
    if (request.regions_size() == 1) return status;
    return WithContext(status, absl::StrFormat("regions[%d]", index));
  }

  response.set_model_version(snapshot.version);
  if (!frame.frame_id().empty()) response.set_frame_id(frame.frame_id());
  if (frame.has_stamp()) *response.mutable_stamp() = frame.stamp();
  return absl::OkStatus();
}

}  // namespace whatsit::server
