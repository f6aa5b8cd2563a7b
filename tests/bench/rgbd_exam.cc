#include "tests/bench/rgbd_exam.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "client/cli/sources/source.h"
#include "core/base/status.h"
#include "core/image/region.h"

namespace whatsit::bench {
namespace {

constexpr size_t kFramesPerVideo = 48;

// Some frames of the data set lack a mask, or have an empty one.
bool IsUsable(const Entry& frame) {
  const absl::StatusOr<Sighting> sighting = cli::LoadSighting(frame);
  return sighting.ok() && RegionBounds(*sighting).ok();
}

std::vector<Entry> SampleVideo(std::vector<Entry> frames) {
  const auto has_angle = [](const Entry& frame) {
    return frame.viewpoint.angle_degrees.has_value();
  };
  if (std::ranges::any_of(frames, has_angle)) std::erase_if(frames, std::not_fn(has_angle));
  // Frame numbers have no leading zeros.
  std::ranges::stable_sort(frames, {}, [](const Entry& frame) { return frame.image.size(); });
  const size_t count = std::min(kFramesPerVideo, frames.size());
  std::vector<Entry> sample(count);
  for (size_t i = 0; i < count; ++i) sample[i] = frames[i * frames.size() / count];
  std::erase_if(sample, std::not_fn(IsUsable));
  return sample;
}

}  // namespace

absl::StatusOr<Exam> RgbdDatasetExam(const std::filesystem::path& folder, size_t max_objects) {
  ASSIGN_OR_RETURN(const cli::Source source, cli::ReadSource(folder));
  std::map<std::string, std::map<float, std::vector<Entry>>> videos_by_object;
  for (const Entry& frame : source.inputs) {
    RETURN_IF_ERROR(WithContext(frame.problem, frame.image));
    if (!frame.viewpoint.elevation_degrees) continue;
    if (videos_by_object.size() == max_objects && !videos_by_object.contains(frame.instance)) break;
    videos_by_object[frame.instance][*frame.viewpoint.elevation_degrees].push_back(frame);
  }
  Split split;
  for (const auto& [instance, videos] : videos_by_object) {
    for (const auto& [elevation_degrees, frames] : videos) {
      std::ranges::move(SampleVideo(frames),
                        std::back_inserter(elevation_degrees == 45 ? split.asked : split.taught));
    }
  }
  if (split.taught.empty() || split.asked.empty()) {
    return absl::NotFoundError(folder.string() +
                               " lacks the videos of the RGB-D Object Dataset, such as "
                               "apple/apple_1/apple_1_2_1_crop.png");
  }
  return ToExam(folder.filename(), split);
}

}  // namespace whatsit::bench
