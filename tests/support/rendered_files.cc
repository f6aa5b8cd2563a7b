#include "tests/support/rendered_files.h"

#include <string>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/sources/files.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/codec/encode.h"
#include "core/render/turntable.h"

namespace whatsit {
namespace {

namespace fs = std::filesystem;

absl::Status WritePng(const fs::path& path, const cv::Mat& samples) {
  ASSIGN_OR_RETURN(const std::string bytes, EncodePng(samples));
  return cli::WriteFile(path, bytes);
}

absl::Status WriteObject(const RenderedSet& set, const SyntheticObject& object,
                         const fs::path& manifest, std::string& rows) {
  const std::string stem = manifest.stem();
  for (const float elevation : set.elevations_degrees) {
    for (int i = 0; i < set.angle_count; ++i) {
      const float angle = set.first_angle_degrees + 360.0F * i / set.angle_count;
      const Sighting sighting =
          RenderOnTurntable(object, {.angle_degrees = angle, .elevation_degrees = elevation});
      const std::string file =
          absl::StrFormat("%s/%s/%g_%g.png", object.category, object.instance, elevation, angle);
      const std::string image = absl::StrFormat("%s/%s", stem, file);
      const std::string mask = set.with_masks ? absl::StrFormat("%s-masks/%s", stem, file) : "";
      RETURN_IF_ERROR(WritePng(manifest.parent_path() / image, sighting.frame.rgb));
      if (set.with_masks) {
        RETURN_IF_ERROR(WritePng(manifest.parent_path() / mask, sighting.region.mask));
      }
      absl::StrAppendFormat(&rows, "%s,%s,%s,%s,%g,%g\n", image, mask, object.category,
                            object.instance, angle, elevation);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status WriteRenderedSet(const RenderedSet& set, const fs::path& manifest) {
  const int object_count = set.category_count * set.instances_per_category;
  std::vector<std::string> rows(object_count);
  RETURN_IF_ERROR(TryParallelFor(object_count, [&](int i) {
    const SyntheticObject object = MakeSyntheticObject(set.seed, i / set.instances_per_category,
                                                       i % set.instances_per_category);
    return WriteObject(set, object, manifest, rows[i]);
  }));
  return cli::WriteFile(manifest,
                        "image,mask,category,instance,angle,elevation\n" + absl::StrJoin(rows, ""));
}

}  // namespace whatsit
