#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/dataset/columns.h"
#include "core/dataset/entry.h"

namespace re2 {
class RE2;
}

namespace whatsit {

// Reads labels from file names, as "obj{instance}__{angle}.png" does. The fields are {instance},
// {category}, {angle} and {elevation}, and * skips any text. A pattern with slashes also covers the
// folders above the file. Immutable; cheap to copy.
class NamePattern {
 public:
  // InvalidArgument for no field, an unknown or repeated one, or two with nothing between them.
  static absl::StatusOr<NamePattern> Parse(const std::string& pattern);

  // Sets the fields that the pattern names, from the end of `entry.image`. Letter case is ignored
  // in matching and kept in names. InvalidArgument if it does not match.
  absl::Status Label(Entry& entry) const;

 private:
  std::string pattern_;
  std::shared_ptr<const re2::RE2> expression_;
  std::vector<Column> fields_;
};

}  // namespace whatsit
