#include "server/console/plan.h"

#include <google/protobuf/struct.pb.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "core/dataset/folder.h"
#include "core/dataset/manifest.h"
#include "core/dataset/name_pattern.h"
#include "server/convert/failure_text.h"
#include "server/http/json.h"
#include "whatsit/v1/objects.pb.h"

namespace whatsit::server {
namespace {

namespace fs = std::filesystem;
using google::protobuf::Struct;
using google::protobuf::Value;

// What was dropped. A folder's files have its name at the start of their paths.
struct Drop {
  std::set<std::string> files;
  const Struct& base64_texts;
};

struct Plan {
  std::vector<Entry> entries;
  std::vector<std::string> notes;
};

const Value& Field(const Struct& object, const std::string& name) {
  const auto found = object.fields().find(name);
  return found == object.fields().end() ? Value::default_instance() : found->second;
}

Drop ReadDrop(const Struct& request) {
  Drop drop{.base64_texts = Field(request, "texts").struct_value()};
  for (const Value& file : Field(request, "files").list_value().values()) {
    const std::vector<std::string> names = absl::StrSplit(file.string_value(), '/');
    if (std::ranges::none_of(names, IsClutter)) drop.files.insert(file.string_value());
  }
  return drop;
}

absl::StatusOr<std::string> TextOf(const Drop& drop, const std::string& file) {
  const Value& base64 = Field(drop.base64_texts, file);
  std::string text;
  if (base64.has_string_value() && absl::Base64Unescape(base64.string_value(), &text)) return text;
  return absl::InvalidArgumentError("cannot read " + file);
}

// Each dropped folder is a source of its own, and the loose files are one without a name.
std::map<std::string, FolderListing> ListFolders(const Drop& drop) {
  std::map<std::string, FolderListing> folders;
  for (const std::string& file : drop.files) {
    const size_t slash = file.find('/');
    const std::string name = slash == std::string::npos ? "" : file.substr(0, slash);
    folders[name].files.insert(file.substr(slash + 1));
  }
  for (auto& [name, folder] : folders) {
    folder.name = name;
    folder.read = [&drop, base = fs::path(name)](const std::string& file) {
      return TextOf(drop, base / file);
    };
  }
  return folders;
}

// Calls `visit` with each path that an entry has.
void ForEachPath(Entry& entry, const auto& visit) {
  for (std::string* path : {&entry.image, &entry.depth, &entry.mask}) {
    if (!path->empty()) visit(*path);
  }
}

Plan PlanFolders(const Drop& drop) {
  Plan plan;
  for (const auto& [name, listing] : ListFolders(drop)) {
    LabelledFolder folder = LabelFolder(listing);
    for (Entry& entry : folder.entries) {
      ForEachPath(entry, [base = fs::path(name)](std::string& path) { path = base / path; });
      plan.entries.push_back(std::move(entry));
    }
    if (folder.ignored_files.empty()) continue;
    plan.notes.push_back(absl::StrFormat("Skipped what is no picture (%d), such as %s.",
                                         folder.ignored_files.size(), folder.ignored_files[0]));
  }
  return plan;
}

// A browser does not tell where a file is, so a path stands for the longest end of it that was
// dropped. Empty if there is none.
std::string DroppedEnd(const Drop& drop, const std::string& path) {
  for (size_t start = 0;; ++start) {
    if (drop.files.contains(path.substr(start))) return path.substr(start);
    start = path.find('/', start);
    if (start == std::string::npos) return "";
  }
}

// Turns a manifest's paths into those of dropped files. Two paths never get the same file.
void MatchFiles(const Drop& drop, const fs::path& base, std::vector<Entry>& entries) {
  std::map<std::string, std::set<std::string>> claims;
  for (Entry& entry : entries) {
    ForEachPath(entry, [&](std::string& path) {
      path = (base / path).lexically_normal();
      claims[DroppedEnd(drop, path)].insert(path);
    });
  }
  for (Entry& entry : entries) {
    ForEachPath(entry, [&](std::string& path) {
      const std::string file = DroppedEnd(drop, path);
      if (!file.empty() && (file == path || claims[file].size() == 1)) {
        path = file;
      } else {
        entry.problem.Update(absl::InvalidArgumentError(
            path + " is missing; add the folder that holds it, under the name that it has there"));
      }
    });
  }
}

void NoteUnlistedFiles(const Drop& drop, const std::string& manifest, Plan& plan) {
  std::set<std::string> unlisted = drop.files;
  unlisted.erase(manifest);
  for (Entry& entry : plan.entries) {
    ForEachPath(entry, [&](const std::string& path) { unlisted.erase(path); });
  }
  if (unlisted.empty()) return;
  plan.notes.push_back(absl::StrFormat("Skipped what the manifest does not list (%d), such as %s.",
                                       unlisted.size(), *unlisted.begin()));
}

absl::StatusOr<Plan> PlanManifest(const Drop& drop, const std::string& file) {
  ASSIGN_OR_RETURN(const std::string text, TextOf(drop, file));
  absl::StatusOr<Manifest> manifest = ParseManifest(text);
  RETURN_IF_ERROR(WithContext(manifest.status(), file));
  Plan plan{.entries = std::move(manifest->entries)};
  MatchFiles(drop, fs::path(file).parent_path(), plan.entries);
  NoteUnlistedFiles(drop, file, plan);
  if (!manifest->ignored_columns.empty()) {
    plan.notes.push_back(absl::StrFormat("Ignored the unknown columns \"%s\".",
                                         absl::StrJoin(manifest->ignored_columns, "\", \"")));
  }
  return plan;
}

// All but the pixels.
v1::AddObjectsRequest ViewOf(const Entry& entry) {
  v1::AddObjectsRequest view;
  view.set_instance(entry.instance);
  view.set_category(entry.category);
  const auto& [angle, elevation] = entry.viewpoint;
  if (angle) view.set_angle_degrees(*angle);
  if (elevation) view.set_elevation_degrees(*elevation);
  if (entry.depth_metres_per_unit && !entry.depth.empty()) {
    view.mutable_frame()->set_depth_scale(*entry.depth_metres_per_unit);
  }
  if (entry.camera) {
    v1::Camera& camera = *view.mutable_frame()->mutable_camera();
    camera.set_fx(entry.camera->fx);
    camera.set_fy(entry.camera->fy);
    camera.set_cx(entry.camera->cx);
    camera.set_cy(entry.camera->cy);
  }
  if (entry.box) {
    v1::Box& box = *view.mutable_region()->mutable_box();
    box.set_x(entry.box->x);
    box.set_y(entry.box->y);
    box.set_width(entry.box->width);
    box.set_height(entry.box->height);
  }
  return view;
}

std::string ProblemOf(const Entry& entry) {
  if (entry.problem.ok()) {
    return IsVideo(entry.image) ? "the console takes no videos; use `whatsit add`" : "";
  }
  const std::string cause = FailureText(entry.problem);
  return entry.line == 0 ? cause : absl::StrFormat("line %d: %s", entry.line, cause);
}

std::string PlanJson(const Plan& plan) {
  const auto write_entry = [](std::string* json, const Entry& entry) {
    absl::StrAppendFormat(json, R"({"image":%s,"depth":%s,"mask":%s,"problem":%s,"view":%s})",
                          JsonString(entry.image), JsonString(entry.depth), JsonString(entry.mask),
                          JsonString(ProblemOf(entry)), ToJson(ViewOf(entry)));
  };
  const auto write_note = [](std::string* json, const std::string& note) {
    *json += JsonString(note);
  };
  return absl::StrFormat(R"({"entries":[%s],"notes":[%s]})",
                         absl::StrJoin(plan.entries, ",", write_entry),
                         absl::StrJoin(plan.notes, ",", write_note));
}

}  // namespace

absl::StatusOr<HttpReply> PlanUpload(const HttpRequest& request) {
  Struct fields;
  RETURN_IF_ERROR(FromJson(request.body, fields));
  const Drop drop = ReadDrop(fields);
  const std::string manifest = Field(fields, "manifest").string_value();
  ASSIGN_OR_RETURN(Plan plan, manifest.empty() ? PlanFolders(drop) : PlanManifest(drop, manifest));
  if (const std::string text = Field(fields, "pattern").string_value(); !text.empty()) {
    ASSIGN_OR_RETURN(const NamePattern pattern, NamePattern::Parse(text));
    for (Entry& entry : plan.entries) entry.problem.Update(pattern.Label(entry));
  }
  return JsonReply(PlanJson(plan));
}

}  // namespace whatsit::server
