#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/dataset/entry.h"
#include "core/image/frame.h"

namespace whatsit::cli {

// An entry whose paths can be opened from the working directory.
struct Input : Entry {
  // The picture as the user knows it: as its manifest spells it, or else by its path.
  std::string name;
  // The path of its manifest. Empty if it comes from none.
  std::string manifest;
  // Against gravity, of unit length, in the optical frame.
  std::optional<cv::Vec3d> up;
};

struct Source {
  // In the order of a manifest's rows, or of a folder's paths as bytes. At least one.
  std::vector<Input> inputs;
  // What was left out, for the user to read.
  std::vector<std::string> notes;
};

// Lists a folder, a manifest (.csv, .tsv or .txt), or else one picture or video, and opens neither.
// Hidden files and those that file managers leave are skipped. Fails if the source as a whole is
// unusable.
absl::StatusOr<Source> ReadSource(const std::filesystem::path& path);

// Reads and decodes an entry's files. Without a mask, the picture's transparency is the mask.
absl::StatusOr<Sighting> LoadSighting(const Entry& entry);

}  // namespace whatsit::cli
