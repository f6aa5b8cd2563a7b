#include "server/backup/checker.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "core/model/chunk.h"
#include "server/store/names.h"
#include "whatsit/v1/models.pb.h"

namespace whatsit::server {
namespace {

// They leave the counters room to grow.
constexpr int32_t kMaxNumber = 2'000'000'000;
constexpr int64_t kMaxRevision = int64_t{1} << 62;
constexpr char kFault[] = "the backup is inconsistent";
// Deleted objects and aliases have ids of this kind too.
constexpr char kObjectId[] = "object id";

absl::Status Require(bool holds, absl::string_view fault) {
  return holds ? absl::OkStatus() : absl::InvalidArgumentError(fault);
}

bool IsCount(int32_t number) { return number >= 0 && number <= kMaxNumber; }

absl::Status Append(int32_t number, std::vector<int32_t>& numbers) {
  const int32_t last = numbers.empty() ? 0 : numbers.back();
  numbers.push_back(number);
  return Require(number > last && IsCount(number), "a number is out of order");
}

bool Has(const std::vector<int32_t>& numbers, int32_t number) {
  return std::ranges::binary_search(numbers, number);
}

bool AreSoundDetails(const std::string& bytes) {
  v1::View view;
  return view.ParseFromString(bytes) && view.angle_degrees() >= 0 && view.angle_degrees() <= 360 &&
         std::abs(view.elevation_degrees()) <= 90;
}

bool IsRecordOf(const backup::Model& model) {
  v1::Model record;
  return record.ParseFromString(model.record()) && record.version() == model.version() &&
         record.labels().empty() &&
         std::ranges::all_of(record.backbone_checksum(), absl::ascii_isgraph);
}

}  // namespace

absl::Status BackupChecker::Add(const backup::Record& record) {
  return WithContext(AddRecord(record), kFault);
}

absl::StatusOr<BackupSummary> BackupChecker::Finish() {
  RETURN_IF_ERROR(WithContext(CheckWhole(), kFault));
  BackupSummary summary{.object_count = static_cast<int>(objects_.size()),
                        .view_count = static_cast<int>(views_.size()),
                        .model_count = static_cast<int>(versions_.size())};
  if (state_->active_version() != 0) summary.active_version = state_->active_version();
  const auto warn = [&](int count, const char* what, const char* remedy) {
    if (count == 0) return;
    summary.warnings.push_back(absl::StrCat("the database was backed up with ", count, " damaged ",
                                            what, count == 1 ? "" : "s", "; ", remedy));
  };
  warn(damaged_images_, "picture", "`whatsit train --full` names the views to add again");
  warn(damaged_chunks_, "model part", "a model that has one is refused");
  return summary;
}

absl::Status BackupChecker::AddRecord(const backup::Record& record) {
  RETURN_IF_ERROR(Require(record.kind_case() >= last_kind_, "a record is out of order"));
  last_kind_ = record.kind_case();
  switch (record.kind_case()) {
    case backup::Record::kObject:
      return AddObject(record.object());
    case backup::Record::kDeletedObjectId:
      return AddId(kObjectId, record.deleted_object_id());
    case backup::Record::kImage:
      return AddContent(record.image(), "picture's checksum", images_, damaged_images_);
    case backup::Record::kView:
      return AddView(record.view());
    case backup::Record::kModel:
      return AddModel(record.model());
    case backup::Record::kState:
      return AddState(record.state());
    case backup::Record::kChunk:
      return AddContent(record.chunk(), "chunk's checksum", chunks_, damaged_chunks_);
    case backup::Record::KIND_NOT_SET:
      break;
  }
  return absl::InvalidArgumentError("a record is empty");
}

absl::Status BackupChecker::AddObject(const backup::Object& object) {
  RETURN_IF_ERROR(Append(object.number(), objects_));
  if (object.views_revision() > 0) taught_objects_.push_back(object.number());
  RETURN_IF_ERROR(AddId(kObjectId, object.id()));
  for (const std::string& alias : object.aliases()) RETURN_IF_ERROR(AddId(kObjectId, alias));
  RETURN_IF_ERROR(CheckName("instance", object.instance()));
  if (!object.category().empty()) RETURN_IF_ERROR(CheckName("category", object.category()));
  AddKey("instance name", object.instance());
  return AddRevision(object.views_revision());
}

absl::Status BackupChecker::AddContent(const backup::Content& content, const char* key_kind,
                                       Numbers& numbers, int& damaged_count) {
  RETURN_IF_ERROR(Append(content.number(), numbers));
  if (Checksum(content.data()) != content.checksum()) ++damaged_count;
  return AddId(key_kind, content.checksum());
}

absl::Status BackupChecker::AddView(const backup::View& view) {
  RETURN_IF_ERROR(Append(view.number(), views_));
  RETURN_IF_ERROR(AddId("view id", view.id()));
  RETURN_IF_ERROR(AddId("picture's region", absl::StrCat(view.image(), " ", view.region_key())));
  const auto has_image = [this](int32_t number) { return number == 0 || Has(images_, number); };
  if (!Has(taught_objects_, view.object()) || !Has(images_, view.image()) ||
      !has_image(view.depth()) || !has_image(view.mask())) {
    return absl::InvalidArgumentError(
        absl::StrCat("the view ", view.id(), " lacks its object or a picture"));
  }
  return Require(IsCount(view.edition()) && AreSoundDetails(view.details()),
                 absl::StrCat("the view ", view.id(), " has bad details"));
}

absl::Status BackupChecker::AddModel(const backup::Model& model) {
  RETURN_IF_ERROR(Append(model.version(), versions_));
  RETURN_IF_ERROR(
      Require(IsRecordOf(model), absl::StrCat("model ", model.version(), " has a bad record")));
  for (const int32_t chunk : model.chunks()) user_of_chunk_[chunk] = model.version();
  for (const std::string& label : model.labels()) {
    RETURN_IF_ERROR(CheckLabel(label));
    AddKey("label", label);
  }
  for (Numbers imported; const int32_t object : model.imported_objects()) {
    RETURN_IF_ERROR(Append(object, imported));
    RETURN_IF_ERROR(Require(Has(objects_, object),
                            absl::StrCat("model ", model.version(), " lacks an object")));
  }
  return AddRevision(model.data_revision());
}

absl::Status BackupChecker::AddState(const backup::State& state) {
  RETURN_IF_ERROR(Require(!state_, "it has two states"));
  state_ = state;
  RETURN_IF_ERROR(AddRevision(state.data_revision()));
  RETURN_IF_ERROR(Require(state.data_revision() == highest_revision_ &&
                              IsCount(state.last_version()) &&
                              (versions_.empty() || state.last_version() >= versions_.back()),
                          "a counter is behind what it counts"));
  return Require(
      state.active_version() == 0 ? !state.pinned() : Has(versions_, state.active_version()),
      "the active model is missing");
}

absl::Status BackupChecker::AddRevision(int64_t revision) {
  highest_revision_ = std::max(highest_revision_, revision);
  return Require(revision >= 0 && revision <= kMaxRevision, "a revision is out of range");
}

absl::Status BackupChecker::AddId(const char* kind, const std::string& id) {
  AddKey(kind, id);
  if (!id.empty() && std::ranges::all_of(id, absl::ascii_isprint)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("one ", kind, " is not printable ASCII"));
}

void BackupChecker::AddKey(const char* kind, const std::string& key) {
  keys_[kind].push_back(std::hash<std::string>()(key));
}

absl::Status BackupChecker::CheckWhole() {
  RETURN_IF_ERROR(Require(state_.has_value(), "it has no state"));
  for (const auto& [chunk, version] : user_of_chunk_) {
    if (Has(chunks_, chunk)) continue;
    return absl::InvalidArgumentError(absl::StrCat("model ", version, " lacks a chunk"));
  }
  for (auto& [kind, hashes] : keys_) {
    std::ranges::sort(hashes);
    RETURN_IF_ERROR(Require(std::ranges::adjacent_find(hashes) == hashes.end(),
                            absl::StrCat("one ", kind, " appears twice")));
  }
  return absl::OkStatus();
}

}  // namespace whatsit::server
