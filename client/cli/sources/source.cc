#include "client/cli/sources/source.h"

#include <algorithm>
#include <set>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/sources/files.h"
#include "core/base/status.h"
#include "core/codec/decode.h"
#include "core/dataset/folder.h"
#include "core/dataset/manifest.h"

namespace whatsit::cli {
namespace {

namespace fs = std::filesystem;

Input Resolve(Entry entry, const fs::path& base) {
  for (std::string* path : {&entry.image, &entry.depth, &entry.mask}) {
    if (!path->empty()) *path = base / *path;
  }
  std::string name = entry.image;
  return {std::move(entry), std::move(name)};
}

// Links are followed, except those back to one of the folders `above`.
absl::Status ListFiles(const fs::path& folder, const std::string& prefix, std::set<fs::path> above,
                       std::set<std::string>& files) {
  std::error_code error;
  if (!above.insert(fs::canonical(folder, error)).second) return absl::OkStatus();
  for (fs::directory_iterator item(folder, error); !error && item != fs::directory_iterator();
       item.increment(error)) {
    const std::string name = item->path().filename();
    if (IsClutter(name)) continue;
    if (std::error_code broken_link; item->is_directory(broken_link)) {
      RETURN_IF_ERROR(ListFiles(item->path(), prefix + name + "/", above, files));
    } else {
      files.insert(prefix + name);
    }
  }
  if (!error) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("cannot list %s: %s", folder.string(), error.message()));
}

// Also of "." and "photos/".
std::string FolderName(const fs::path& folder) {
  std::error_code error;
  return (fs::absolute(folder, error) / "").lexically_normal().parent_path().filename();
}

absl::StatusOr<Source> ReadFolder(const fs::path& path) {
  FolderListing listing{.name = FolderName(path),
                        .read = [&](const std::string& file) { return ReadFile(path / file); }};
  RETURN_IF_ERROR(ListFiles(path, "", {}, listing.files));
  LabelledFolder folder = LabelFolder(listing);
  if (folder.entries.empty()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("%s holds no pictures or videos; use JPEG, PNG, WebP, HEIC, TIFF, BMP, "
                        "PNM, MP4 or MOV files",
                        path.string()));
  }
  Source source;
  for (Entry& entry : folder.entries) source.inputs.push_back(Resolve(std::move(entry), path));
  if (!folder.ignored_files.empty()) {
    source.notes.push_back(absl::StrFormat("%s: skipped what is no picture (%d), such as %s",
                                           path.string(), folder.ignored_files.size(),
                                           folder.ignored_files.front()));
  }
  return source;
}

absl::StatusOr<Source> ReadManifest(const fs::path& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  absl::StatusOr<Manifest> manifest = ParseManifest(text);
  RETURN_IF_ERROR(WithContext(manifest.status(), path));
  if (manifest->entries.empty()) {
    return absl::InvalidArgumentError(path.string() + " has no rows below its header");
  }
  Source source;
  for (const Entry& entry : manifest->entries) {
    Input& input = source.inputs.emplace_back(Resolve(entry, path.parent_path()));
    input.name = entry.image;
    input.manifest = path;
  }
  if (!manifest->ignored_columns.empty()) {
    source.notes.push_back(absl::StrFormat("%s: ignored the unknown columns \"%s\"", path.string(),
                                           absl::StrJoin(manifest->ignored_columns, "\", \"")));
  }
  return source;
}

}  // namespace

absl::StatusOr<Source> ReadSource(const fs::path& path) {
  if (std::error_code error; fs::is_directory(path, error)) return ReadFolder(path);
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  if (extension == ".csv" || extension == ".tsv" || extension == ".txt") return ReadManifest(path);
  return Source{.inputs = {Resolve({.image = path}, "")}};
}

absl::StatusOr<Sighting> LoadSighting(const Entry& entry) {
  RETURN_IF_ERROR(entry.problem);
  ASSIGN_OR_RETURN(std::string bytes, ReadFile(entry.image));
  ASSIGN_OR_RETURN(const Picture picture, DecodePicture(bytes));
  Sighting sighting{.frame = {.rgb = picture.rgb, .camera = entry.camera},
                    .region = {.box = entry.box, .mask = picture.mask}};
  if (!entry.depth.empty()) {
    ASSIGN_OR_RETURN(bytes, ReadFile(entry.depth));
    ASSIGN_OR_RETURN(sighting.frame.depth_metres, DecodeDepth(bytes, entry.depth_metres_per_unit));
  }
  if (!entry.mask.empty()) {
    ASSIGN_OR_RETURN(bytes, ReadFile(entry.mask));
    ASSIGN_OR_RETURN(sighting.region.mask, DecodeMask(bytes));
  }
  return sighting;
}

}  // namespace whatsit::cli
