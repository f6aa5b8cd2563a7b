#include "client/cli/shots.h"

#include <map>
#include <tuple>

#include "absl/strings/str_format.h"
#include "client/cli/video/reader.h"
#include "core/base/status.h"
#include "core/dataset/folder.h"

namespace whatsit::cli {
namespace {

using Rows = std::vector<const Input*>;

// The server takes 256, but each may bring a mask.
constexpr size_t kMaxRegions = 64;

auto FrameOf(const Input& input) {
  const Camera camera = input.camera.value_or(Camera());
  return std::tuple(input.image, input.depth, input.depth_metres_per_unit, camera.fx, camera.fy,
                    camera.cx, camera.cy);
}

std::vector<Rows> WithNeighbours(std::span<const Input> inputs, size_t most) {
  std::vector<Rows> groups;
  for (const Input& input : inputs) {
    const bool joins = !groups.empty() && groups.back().size() < most && input.problem.ok() &&
                       groups.back().front()->problem.ok() && !IsVideo(input.image) &&
                       FrameOf(*groups.back().front()) == FrameOf(input);
    if (!joins) groups.emplace_back();
    groups.back().push_back(&input);
  }
  return groups;
}

std::vector<Rows> ByPicture(std::span<const Input> inputs) {
  std::vector<Rows> groups;
  std::map<std::filesystem::path, size_t> group_of_picture;
  for (const Input& input : inputs) {
    size_t group = groups.size();
    if (input.problem.ok()) {
      const std::filesystem::path picture = std::filesystem::path(input.image).lexically_normal();
      group = group_of_picture.try_emplace(picture, group).first->second;
    }
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(&input);
  }
  return groups;
}

absl::Status ForEachFrame(const Rows& rows, const ShotHandler& on_shot) {
  absl::Status handled;
  int64_t index = 0;
  absl::Status read = ReadVideo(rows.front()->image, std::nullopt, [&](const VideoFrame& frame) {
    handled = on_shot({rows, frame, index++});
    return handled;
  });
  if (!handled.ok() || !absl::IsInvalidArgument(read)) return read;
  return on_shot({.rows = rows, .problem = read});
}

}  // namespace

std::string Shot::Name() const {
  return frame ? absl::StrFormat("%s at %.2f s", input().name, frame->seconds) : input().name;
}

JsonLine Shot::Json() const {
  JsonLine line;
  line.Add("image", input().name);
  if (frame_index) line.Add("frame", *frame_index);
  if (frame) line.Add("seconds", frame->seconds);
  return line;
}

absl::Status ForEachShot(std::span<const Input> inputs, Sharing sharing,
                         const ShotHandler& on_shot) {
  const std::vector<Rows> groups =
      sharing == Sharing::kAll
          ? ByPicture(inputs)
          : WithNeighbours(inputs, sharing == Sharing::kNone ? 1 : kMaxRegions);
  for (const Rows& rows : groups) {
    const Input& first = *rows.front();
    RETURN_IF_ERROR(first.problem.ok() && IsVideo(first.image)
                        ? ForEachFrame(rows, on_shot)
                        : on_shot({.rows = rows, .problem = first.problem}));
  }
  return absl::OkStatus();
}

}  // namespace whatsit::cli
