#include "server/store/view_writer.h"

#include <ctime>

#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "server/store/records.h"

namespace whatsit::server {

// In both, an empty id means that there is none.
struct ViewWriter::StoredObject {
  std::string id;
  std::string category;
};

struct ViewWriter::StoredView {
  std::string id;
  std::string instance;
  std::string depth_checksum;
  v1::View details;
};

v1::ViewResult Rejection(const std::string& reason) {
  v1::ViewResult result;
  result.set_outcome(v1::ViewResult::REJECTED);
  result.set_reason(reason);
  return result;
}

absl::StatusOr<v1::ViewResult> ViewWriter::Add(const PackedView& view) {
  ASSIGN_OR_RETURN(const StoredObject object, FindObject(view.instance));
  if (!object.category.empty() && !view.category.empty() && object.category != view.category) {
    return Rejection(absl::StrFormat(
        R"("%s" is in the category "%s", not "%s"; use that category, or another instance name)",
        view.instance, object.category, view.category));
  }
  ASSIGN_OR_RETURN(const StoredView stored, FindView(view));
  const bool is_new = stored.id.empty();
  if (!is_new && stored.instance != view.instance) {
    return Rejection(absl::StrFormat(
        R"(this region of this picture is already taught as "%s", so it cannot also be "%s")",
        stored.instance, view.instance));
  }

  for (const Chunk* image : {&view.image, &view.depth, &view.mask}) {
    if (!image->checksum.empty()) RETURN_IF_ERROR(PutContent(*sql_, "images", *image));
  }
  ASSIGN_OR_RETURN(const std::string object_id, PutObject(object, view));
  v1::ViewResult result;
  result.set_outcome(is_new ? v1::ViewResult::ADDED : v1::ViewResult::UPDATED);
  ASSIGN_OR_RETURN(*result.mutable_view_id(),
                   is_new ? InsertView(object_id, view) : UpdateView(stored, view));
  return result;
}

absl::StatusOr<ViewWriter::StoredObject> ViewWriter::FindObject(const std::string& instance) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql_->Query("SELECT id, category FROM objects WHERE instance = $1", {instance}));
  if (rows.empty()) return StoredObject();
  return StoredObject{.id = rows[0][0].bytes, .category = rows[0][1].bytes};
}

absl::StatusOr<ViewWriter::StoredView> ViewWriter::FindView(const PackedView& view) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql_->Query("SELECT views.id, instance, depth, details FROM views "
                               "JOIN objects ON objects.id = object_id "
                               "WHERE image = $1 AND region_key = $2",
                               {view.image.checksum, view.region_key}));
  if (rows.empty()) return StoredView();
  const SqlRow& row = rows[0];
  StoredView stored{.id = row[0].bytes, .instance = row[1].bytes, .depth_checksum = row[2].bytes};
  ASSIGN_OR_RETURN(stored.details, ParseRecord<v1::View>(row[3]));
  return stored;
}

absl::StatusOr<std::string> ViewWriter::PutObject(const StoredObject& stored,
                                                  const PackedView& view) {
  if (stored.id.empty()) {
    std::string id = NewUuid();
    RETURN_IF_ERROR(
        sql_->Execute("INSERT INTO objects VALUES "
                      "((SELECT COALESCE(MAX(number), 0) + 1 FROM objects), $1, $2, $3, $4)",
                      {id, view.instance, view.category, std::time(nullptr)}));
    return id;
  }
  if (stored.category.empty() && !view.category.empty()) {
    RETURN_IF_ERROR(sql_->Execute("UPDATE objects SET category = $1 WHERE id = $2",
                                  {view.category, stored.id}));
    data_changed_ = names_changed_ = true;
  }
  return stored.id;
}

absl::StatusOr<std::string> ViewWriter::InsertView(const std::string& object_id,
                                                   const PackedView& view) {
  std::string id = NewUuid();
  RETURN_IF_ERROR(
      sql_->Execute("INSERT INTO views VALUES ((SELECT COALESCE(MAX(number), 0) + 1 FROM views), "
                    "$1, $2, $3, NULLIF($4, ''), NULLIF($5, ''), $6, $7)",
                    {id, object_id, view.image.checksum, view.depth.checksum, view.mask.checksum,
                     view.region_key, SqlBytes{view.details.SerializeAsString()}}));
  data_changed_ = true;
  return id;
}

absl::StatusOr<std::string> ViewWriter::UpdateView(const StoredView& stored,
                                                   const PackedView& view) {
  const std::string details = UpdatedDetails(stored.details, view).SerializeAsString();
  const std::string& depth =
      view.depth.checksum.empty() ? stored.depth_checksum : view.depth.checksum;
  if (details == stored.details.SerializeAsString() && depth == stored.depth_checksum) {
    return stored.id;
  }
  RETURN_IF_ERROR(
      sql_->Execute("UPDATE views SET details = $1, depth = NULLIF($2, '') WHERE id = $3",
                    {SqlBytes{details}, depth, stored.id}));
  RETURN_IF_ERROR(
      sql_->Execute("DELETE FROM images WHERE checksum = $1 AND NOT EXISTS "
                    "(SELECT 1 FROM views WHERE image = $1 OR depth = $1 OR mask = $1)",
                    {stored.depth_checksum}));
  data_changed_ = true;
  return stored.id;
}

// Version 4 of RFC 9562: 122 random bits.
std::string ViewWriter::NewUuid() {
  const auto bits = [this](int count) { return absl::Uniform<uint64_t>(random_) >> (64 - count); };
  return absl::StrFormat("%08x-%04x-4%03x-%04x-%012x", bits(32), bits(16), bits(12),
                         0x8000 | bits(14), bits(48));
}

}  // namespace whatsit::server
