#include "tests/bench/rooms.h"

#include <set>
#include <string>
#include <utility>

#include "client/cli/sources/source.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/status.h"
#include "core/render/turntable.h"
#include "tests/bench/splits.h"

namespace whatsit::bench {
namespace {

// A wall of shelves, with a made-up object on each.
cv::Mat3b MadeUpRoom(Random random) {
  constexpr int kSide = 80;
  cv::Mat3b room(6 * kSide, 8 * kSide);
  for (int shelf = 0; shelf < 6 * 8; ++shelf) {
    TurntableShot shot{.angle_degrees = random.Uniform(0, 360), .size = {kSide, kSide}};
    for (uint8_t& level : shot.backdrop.val) level = 60 + random.Below(140);
    RenderOnTurntable(MakeSyntheticObject(random.Bits(), shelf, 0), shot)
        .frame.rgb.copyTo(room(cv::Rect({shelf % 8 * kSide, shelf / 8 * kSide}, shot.size)));
  }
  return room;
}

}  // namespace

absl::StatusOr<Rooms> LoadRooms(const Settings& settings) {
  Rooms rooms;
  std::set<std::string> seen;
  for (const auto& [set, manifest] :
       {std::pair("osd", "boxes.csv"), {"rgbd-desk", "frames-test.csv"}}) {
    if (!HasSet(settings, set)) continue;
    ASSIGN_OR_RETURN(const cli::Source source,
                     cli::ReadSource(settings.data_folder / set / manifest));
    for (const Entry& view : source.inputs) {
      if (!seen.insert(view.image).second) continue;
      ASSIGN_OR_RETURN(const Sighting sighting, cli::LoadSighting(view));
      rooms.push_back(sighting.frame.rgb);
    }
  }
  return rooms.empty() ? ParallelMap(8, [](int seed) { return MadeUpRoom(Random(seed)); }) : rooms;
}

}  // namespace whatsit::bench
