#include "core/dataset/rgbd_dataset.h"

#include <re2/re2.h>

#include "core/base/status.h"
#include "core/dataset/text.h"

namespace whatsit {
namespace {

constexpr Camera kKinect = {.fx = 570.3, .fy = 570.3, .cx = 319.5, .cy = 239.5};

struct FrameFiles {
  std::string stem;
  std::string instance;
  std::string category;
  int video = 0;
  bool cropped = false;

  std::string Picture() const { return stem + (cropped ? "_crop.png" : ".png"); }
  std::string Layer(const char* name) const {
    return stem + name + (cropped ? "crop.png" : ".png");
  }
};

// The frame that `file` belongs to. A user's own files may be numbered alike, so the name alone
// does not decide.
std::optional<FrameFiles> FindFrame(const FolderListing& folder, const std::string& file) {
  static const LazyRE2 kName = {R"(((?:.*/)?(([a-z_]+)_\d+)_(\d+)_\d+))"
                                R"((?:(?:_(?:depth|mask)?(?:crop)?)?\.png|_loc\.txt|_pose\.txt))"};
  FrameFiles frame;
  if (!RE2::FullMatch(file, *kName, &frame.stem, &frame.instance, &frame.category, &frame.video)) {
    return std::nullopt;
  }
  frame.cropped = folder.files.contains(frame.stem + "_crop.png");
  if (!folder.files.contains(frame.Picture())) return std::nullopt;
  const bool has_depth = folder.files.contains(frame.Layer("_depth"));
  const bool is_in_place = ParentName(folder, file) == frame.instance;
  if (frame.cropped ? has_depth || is_in_place : has_depth && is_in_place) return frame;
  return std::nullopt;
}

std::optional<float> Elevation(int video) {
  if (video == 1) return 30;
  if (video == 2) return 45;
  if (video == 4) return 60;
  return std::nullopt;
}

// `corner` is "x,y" in the full frame, counting from 1.
absl::StatusOr<Camera> CameraOfCrop(const std::string& corner) {
  static const LazyRE2 kCorner = {R"(\s*(\d+)\s*,\s*(\d+)\s*)"};
  int x = 0;
  int y = 0;
  if (!RE2::FullMatch(corner, *kCorner, &x, &y)) {
    return absl::InvalidArgumentError("it does not hold a corner such as 280,190");
  }
  return Camera{kKinect.fx, kKinect.fy, kKinect.cx - (x - 1), kKinect.cy - (y - 1)};
}

// Leaves `value` alone if there is no such file.
template <typename T, typename Parse>
absl::Status ReadValue(const FolderListing& folder, const std::string& file, Parse parse,
                       std::optional<T>& value) {
  if (!folder.files.contains(file)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string text, folder.read(file));
  const absl::StatusOr<T> parsed = parse(text);
  if (parsed.ok()) value = *parsed;
  return WithContext(parsed.status(), file);
}

}  // namespace

std::optional<Entry> ReadRgbdDatasetFrame(const FolderListing& folder, const std::string& file) {
  const std::optional<FrameFiles> frame = FindFrame(folder, file);
  if (!frame || file != frame->Picture()) return std::nullopt;
  Entry entry{.image = file,
              .instance = frame->instance,
              .category = frame->category,
              .viewpoint = {.elevation_degrees = Elevation(frame->video)}};
  if (folder.files.contains(frame->Layer("_depth"))) entry.depth = frame->Layer("_depth");
  // Only its mask says where the object is in a full frame, so there a missing one must fail.
  if (!frame->cropped || folder.files.contains(frame->Layer("_mask"))) {
    entry.mask = frame->Layer("_mask");
  }
  entry.problem =
      ReadValue(folder, frame->stem + "_pose.txt", ParseAngle, entry.viewpoint.angle_degrees);
  if (frame->cropped) {
    entry.problem.Update(ReadValue(folder, frame->stem + "_loc.txt", CameraOfCrop, entry.camera));
  } else {
    entry.camera = kKinect;
  }
  return entry;
}

bool IsRgbdDatasetCompanion(const FolderListing& folder, const std::string& file) {
  const std::optional<FrameFiles> frame = FindFrame(folder, file);
  return frame && file != frame->Picture();
}

}  // namespace whatsit
