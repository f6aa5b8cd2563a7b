#include "tests/bench/splits.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "client/cli/sources/source.h"
#include "core/base/status.h"
#include "tests/support/rendered_files.h"

namespace whatsit::bench {
namespace {

namespace fs = std::filesystem;

constexpr char kRendered[] = "rendered";

absl::Status WriteRenderedSplit(const fs::path& stem) {
  const std::map<std::string, int> taught_angles = {{"views36", 36}, {"views8", 8}, {"open", 18}};
  const auto angles = taught_angles.find(stem.filename());
  if (angles == taught_angles.end()) {
    return absl::NotFoundError("there is no rendered split " + stem.filename().string());
  }
  const RenderedSet asked{.seed = 1996,
                          .category_count = 20,
                          .instances_per_category = 5,
                          .angle_count = 36,
                          .first_angle_degrees = 3};
  RenderedSet taught = asked;
  taught.angle_count = angles->second;
  taught.first_angle_degrees = 0;
  if (angles->first == "open") --taught.instances_per_category;
  RETURN_IF_ERROR(WriteRenderedSet(taught, stem.string() + "-train.csv"));
  return WriteRenderedSet(asked, stem.string() + "-test.csv");
}

absl::StatusOr<std::vector<Entry>> ReadViews(const std::string& manifest) {
  ASSIGN_OR_RETURN(const cli::Source source, cli::ReadSource(manifest));
  for (const Entry& entry : source.inputs) {
    RETURN_IF_ERROR(WithContext(entry.problem, absl::StrCat(manifest, ":", entry.line)));
  }
  return std::vector<Entry>(source.inputs.begin(), source.inputs.end());
}

// Keeps the first two categories, and of each at most ten instances.
void KeepAFewObjects(Split& split) {
  std::map<std::string, std::set<std::string>> kept;
  const auto is_left_out = [&](const Entry& view) {
    if (kept.size() == 2 && !kept.contains(view.category)) return true;
    std::set<std::string>& instances = kept[view.category];
    if (instances.size() < 10) instances.insert(view.instance);
    return !instances.contains(view.instance);
  };
  std::erase_if(split.taught, is_left_out);
  std::erase_if(split.asked, is_left_out);
}

std::string Cell(const std::string& text) {
  return absl::StrCat("\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

std::string Cell(std::optional<double> number) { return number ? absl::StrCat(*number) : ""; }

std::string Cell(const std::optional<cv::Rect>& box) {
  return box ? absl::StrJoin({box->x, box->y, box->width, box->height}, ",") : ",,,";
}

std::string Cell(const std::optional<Camera>& camera) {
  return camera ? absl::StrJoin({camera->fx, camera->fy, camera->cx, camera->cy}, ",") : ",,,";
}

}  // namespace

bool HasSet(const Settings& settings, const std::string& set) {
  return set == kRendered ||
         (!settings.data_folder.empty() && fs::is_directory(settings.data_folder / set));
}

absl::StatusOr<Split> LoadSplit(const Settings& settings, const std::string& name) {
  const bool rendered = IsWithin(name, kRendered);
  const fs::path stem = (rendered ? settings.output_folder : settings.data_folder) / name;
  if (rendered) RETURN_IF_ERROR(WriteRenderedSplit(stem));
  Split split;
  ASSIGN_OR_RETURN(split.taught, ReadViews(stem.string() + "-train.csv"));
  ASSIGN_OR_RETURN(split.asked, ReadViews(stem.string() + "-test.csv"));
  if (settings.quick) KeepAFewObjects(split);
  return split;
}

std::vector<std::string> InstancesOf(const std::vector<Entry>& views) {
  std::vector<std::string> instances;
  std::set<std::string> seen;
  for (const Entry& view : views) {
    if (seen.insert(view.instance).second) instances.push_back(view.instance);
  }
  return instances;
}

std::string ManifestText(const std::vector<Entry>& views) {
  std::string text =
      "image,depth,mask,category,instance,angle,elevation,depth_scale,x,y,width,height,fx,fy,cx,"
      "cy\n";
  for (const Entry& view : views) {
    text += absl::StrJoin({Cell(view.image), Cell(view.depth), Cell(view.mask), Cell(view.category),
                           Cell(view.instance), Cell(view.viewpoint.angle_degrees),
                           Cell(view.viewpoint.elevation_degrees), Cell(view.depth_metres_per_unit),
                           Cell(view.box), Cell(view.camera)},
                          ",");
    text += "\n";
  }
  return text;
}

}  // namespace whatsit::bench
