// An input is a pattern on its first line, and then a file's path.

#include <cmath>

#include "absl/strings/match.h"
#include "core/dataset/name_pattern.h"
#include "tests/fuzz/target.h"

namespace whatsit::fuzz {

std::vector<std::string> Seeds() {
  return {"obj{instance}__{angle}.png\nphotos/obj10__15.PNG",
          "{category}/{instance} (*)-{elevation}_{angle}.*\n/cups/Café (2)-30_-22,5.jpg"};
}

void Try(std::string_view input) {
  const size_t end = input.find('\n');
  const absl::StatusOr<NamePattern> pattern = NamePattern::Parse(std::string(input.substr(0, end)));
  Entry entry{.image = std::string(input.substr(end + 1))};
  if (!pattern.ok() || !pattern->Label(entry).ok()) return;
  for (const std::string& name : {entry.instance, entry.category}) {
    Require(absl::StrContains(entry.image, name) && !absl::StrContains(name, '/'),
            "a name is part of one folder's or file's name");
  }
  const float angle = entry.viewpoint.angle_degrees.value_or(0);
  Require(angle >= 0 && angle < 360, "angles are wrapped");
  Require(std::abs(entry.viewpoint.elevation_degrees.value_or(0)) <= 90, "elevations are in range");
}

}  // namespace whatsit::fuzz
