#include "core/dataset/manifest.h"

#include <cmath>

#include "core/dataset/text.h"
#include "tests/fuzz/target.h"

namespace whatsit::fuzz {
namespace {

void CheckUsable(const Entry& entry) {
  Require(!entry.image.empty(), "a usable row has an image");
  Require(Utf8PrefixSize(entry.instance) == entry.instance.size(), "names are UTF-8");
  const float angle = entry.viewpoint.angle_degrees.value_or(0);
  Require(angle >= 0 && angle < 360, "angles are wrapped");
  Require(std::abs(entry.viewpoint.elevation_degrees.value_or(0)) <= 90, "elevations are in range");
  Require(entry.depth_metres_per_unit.value_or(1) > 0, "depth scales are positive");
  if (entry.box) Require(entry.box->br().x >= entry.box->x, "boxes do not overflow");
  if (entry.camera) Require(entry.camera->fx > 0 && entry.camera->fy > 0, "cameras can project");
}

}  // namespace

std::vector<std::string> Seeds() {
  return {
      ("image,instance,category,angle,elevation,depth,depth_scale,mask,x,y,width,height,fx,fy,cx,"
       "cy\n"
       "a.png,mug,cup,-90,15,d.png,2e-4,m.png,1,2,30,40,525,525,319.5,239.5\n"),
      "\uFEFFTitle;;\r\n\r\nImage; Instance ;Angle (deg)\r\na\\b.png;Café\u00A0mug;\u221222,5°\r\n",
      "image\tnotes\tx\ty\twidth\theight\ra.png\t\"two\n\"\"lines\"\"\"\t1.200\t0\t5\t5\r",
      "image,angel,mask_path\na.png,1,2\n"};
}

void Try(std::string_view input) {
  const absl::StatusOr<Manifest> manifest = ParseManifest(input);
  if (!manifest.ok()) return;
  int line = 0;
  for (const Entry& entry : manifest->entries) {
    Require(entry.line > line, "rows are numbered in order");
    line = entry.line;
    if (entry.problem.ok()) CheckUsable(entry);
  }
}

}  // namespace whatsit::fuzz
