#include "client/cli/sources/sequence.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>
#include <vector>

#include "core/dataset/folder.h"

namespace whatsit::cli {
namespace {

constexpr size_t kFewestPictures = 3;

bool ComesBefore(const Input& a, const Input& b) {
  if (a.line != b.line) return a.line < b.line;
  return strverscmp(a.image.c_str(), b.image.c_str()) < 0;
}

void SpreadOver(std::vector<Input*>& revolution, Turn turn) {
  // The video is the revolution then. Pictures beside it may be from any side, and get no angle.
  if (std::ranges::any_of(revolution, IsVideo, &Input::image)) return;
  std::ranges::sort(revolution, [](const Input* a, const Input* b) { return ComesBefore(*a, *b); });
  for (size_t i = 0; i < revolution.size(); ++i) {
    revolution[i]->viewpoint.angle_degrees =
        TurntableAngleDegrees(turn, 1.0 * i / revolution.size());
    if (revolution.size() >= kFewestPictures) continue;
    revolution[i]->problem.Update(absl::InvalidArgumentError(
        "a revolution takes a video, or at least three pictures in one folder or manifest"));
  }
}

}  // namespace

void SortAsFrames(std::span<Input> inputs) { std::ranges::sort(inputs, ComesBefore); }

absl::Status SpreadAngles(std::span<Input> inputs, Turn turn) {
  using Key = std::tuple<std::string, std::optional<float>, std::string>;
  std::map<Key, std::vector<Input*>> revolutions;
  for (Input& input : inputs) {
    if (input.viewpoint.angle_degrees) {
      return absl::InvalidArgumentError(input.name + " has an angle already");
    }
    const std::string place = input.manifest.empty()
                                  ? std::filesystem::path(input.image).parent_path().string()
                                  : input.manifest;
    revolutions[{input.instance, input.viewpoint.elevation_degrees, place}].push_back(&input);
  }
  for (auto& [key, revolution] : revolutions) SpreadOver(revolution, turn);
  return absl::OkStatus();
}

}  // namespace whatsit::cli
