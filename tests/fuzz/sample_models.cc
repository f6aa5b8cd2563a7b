#include "tests/fuzz/sample_models.h"

#include <filesystem>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/sources/files.h"
#include "core/model/archive.h"
#include "core/model/fit.h"
#include "core/render/turntable.h"
#include "tests/fuzz/target.h"

namespace whatsit::fuzz {
namespace {

namespace fs = std::filesystem;

Sighting Photograph(int object, float angle_degrees, bool with_depth) {
  Sighting sighting = RenderOnTurntable(MakeSyntheticObject(1, object / 2, object % 2),
                                        {.angle_degrees = angle_degrees});
  if (!with_depth) sighting.frame.depth_metres.release();
  return sighting;
}

// With angles and depth, with one view, and with neither angles nor a category.
TrainingSet Objects() {
  TrainingSet set = {{"0", "a"}, {"1", "a"}, {"2"}};
  const auto add = [&](int object, float angle, bool with_depth) {
    set[object].views.push_back({absl::StrCat(angle),
                                 object == 2 ? Viewpoint() : Viewpoint{angle, 20},
                                 [=] { return Photograph(object, angle, with_depth); }});
  };
  for (const float angle : {0.F, 90.F, 180.F, 270.F}) add(0, angle, angle < 200);
  add(1, 0, true);
  for (const float angle : {0.F, 120.F}) add(2, angle, false);
  return set;
}

std::vector<Chunk> Sample(Method method) {
  const fs::path program = fs::read_symlink("/proc/self/exe");
  const fs::path file = absl::StrCat(program.string(), ".sample-", static_cast<int>(method));
  if (!fs::exists(file) || fs::last_write_time(file) < fs::last_write_time(program)) {
    const Archive archive{FitModel(Objects(), {.method = method}).value().model->ToChunks()};
    const auto produce = [&](const cli::PieceWriter& write) {
      return WriteArchive(archive, write);
    };
    Require(cli::WriteInPieces(file, produce).ok(), "the program's folder can be written to");
  }
  const std::string bytes = cli::ReadFile(file).value();
  std::string_view unread = bytes;
  return ReadArchive([&] { return std::exchange(unread, {}); }).value().chunks;
}

}  // namespace

const std::vector<std::vector<Chunk>>& SampleModels() {
  static const std::vector<std::vector<Chunk>> kModels = {
      Sample(Method::kTree), Sample(Method::kLai), Sample(Method::kEigenspace)};
  return kModels;
}

const Sighting& SamplePicture() {
  static const Sighting kPicture = Photograph(0, 10, true);
  return kPicture;
}

}  // namespace whatsit::fuzz
