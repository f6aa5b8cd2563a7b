#include "core/dataset/folder.h"

#include <re2/re2.h>

#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/dataset/rgbd_dataset.h"
#include "core/dataset/text.h"

namespace whatsit {
namespace {

// Pictures in formats that cannot be decoded count too, so that they are refused and not
// overlooked.
bool IsPicture(const std::string& file) {
  static const LazyRE2 kExtension = {
      R"((?i)\.(jpe?g|jpe|jfif|png|webp|hei[cf]|hif|tiff?|bmp|p[bgnp]m|gif|avif|jxl|jp2)$)"};
  return RE2::PartialMatch(file, *kExtension);
}

// A phone's "live photo" is a picture, and a few seconds of waving the phone about.
bool IsLivePhotoClip(const FolderListing& folder, const std::string& video) {
  const std::string stem = video.substr(0, video.rfind('.') + 1);
  if (!absl::EndsWithIgnoreCase(video, ".mov")) return false;
  for (auto file = folder.files.lower_bound(stem);
       file != folder.files.end() && file->starts_with(stem); ++file) {
    if (IsPicture(*file)) return true;
  }
  return false;
}

Entry LabelByFolders(const FolderListing& folder, const std::string& file) {
  const std::vector<std::string> parts = absl::StrSplit(file, '/');
  return {.image = file,
          .instance = std::string(Trim(ParentName(folder, file))),
          .category = parts.size() >= 3 ? std::string(Trim(parts[parts.size() - 3])) : ""};
}

}  // namespace

bool IsClutter(const std::string& name) {
  static const LazyRE2 kName = {R"((?i)thumbs\.db|desktop\.ini|__macosx|@eadir)"};
  return name.starts_with('.') || RE2::FullMatch(name, *kName);
}

bool IsVideo(const std::string& file) {
  static const LazyRE2 kExtension = {
      R"((?i)\.(mp4|m4v|mov|3gp|mkv|webm|avi|mpe?g|m2?ts|wmv|flv)$)"};
  return RE2::PartialMatch(file, *kExtension);
}

std::string ParentName(const FolderListing& folder, const std::string& file) {
  const std::vector<std::string> parts = absl::StrSplit(file, '/');
  return parts.size() >= 2 ? parts[parts.size() - 2] : folder.name;
}

LabelledFolder LabelFolder(const FolderListing& folder) {
  LabelledFolder result;
  for (const std::string& file : folder.files) {
    if (std::optional<Entry> entry = ReadRgbdDatasetFrame(folder, file)) {
      result.entries.push_back(*std::move(entry));
    } else if (IsRgbdDatasetCompanion(folder, file)) {
      continue;
    } else if (IsPicture(file) || (IsVideo(file) && !IsLivePhotoClip(folder, file))) {
      result.entries.push_back(LabelByFolders(folder, file));
    } else {
      result.ignored_files.push_back(file);
    }
  }
  return result;
}

}  // namespace whatsit
