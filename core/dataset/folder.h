#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/dataset/entry.h"

namespace whatsit {

// What is in a folder and all below it.
struct FolderListing {
  // The folder's own name.
  std::string name;
  // Relative to the folder, with forward slashes.
  std::set<std::string> files;
  // The text of one of `files`.
  std::function<absl::StatusOr<std::string>(const std::string& file)> read;
};

struct LabelledFolder {
  // In the order of the files, with their paths still relative.
  std::vector<Entry> entries;
  // The files that are no pictures and belong to none. The user should be told of them.
  std::vector<std::string> ignored_files;
};

// A picture's parent names its instance, and a grandparent strictly inside the folder its category.
// The files of the RGB-D Object Dataset are read as rgbd_dataset.h says.
LabelledFolder LabelFolder(const FolderListing& folder);

// Whether a file or folder of this name is hidden or a file manager's, and so not to be listed.
bool IsClutter(const std::string& name);

// By its extension, in any letter case. In a folder it is labelled as a picture is.
bool IsVideo(const std::string& file);

// The name of the folder that holds `file`, which is relative to `folder`.
std::string ParentName(const FolderListing& folder, const std::string& file);

}  // namespace whatsit
