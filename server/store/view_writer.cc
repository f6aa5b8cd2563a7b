#include "server/store/view_writer.h"

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "core/base/status.h"
#include "server/store/records.h"

namespace whatsit::server {

namespace {

// All that decides the pixels that a training gets, besides the images.
std::string WithoutViewpoint(v1::View details) {
  details.clear_angle_degrees();
  details.clear_elevation_degrees();
  return details.SerializeAsString();
}

}  // namespace

// In these, a number of 0 or an empty id means that there is none.
struct ViewWriter::StoredObject {
  int64_t number = 0;
  std::string category;
};

struct ViewWriter::StoredView {
  std::string id;
  std::string instance;
  int64_t depth = 0;
  v1::View details;
};

struct ViewWriter::Images {
  int64_t image = 0;
  int64_t depth = 0;
  int64_t mask = 0;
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
        R"("%s" is in the category "%s", not "%s"; use that category or another instance name, or run `whatsit objects move`)",
        view.instance, object.category, view.category));
  }
  ASSIGN_OR_RETURN(const StoredView stored, FindView(view));
  const bool is_new = stored.id.empty();
  if (!is_new && stored.instance != view.instance) {
    return Rejection(absl::StrFormat(
        R"(this region of this picture is already taught as "%s", so it cannot also be "%s")",
        stored.instance, view.instance));
  }

  Images images;
  ASSIGN_OR_RETURN(images.image, PutImage(view.image));
  ASSIGN_OR_RETURN(images.depth, PutImage(view.depth));
  ASSIGN_OR_RETURN(images.mask, PutImage(view.mask));
  ASSIGN_OR_RETURN(const int64_t number, PutObject(object, view));
  v1::ViewResult result;
  result.set_outcome(is_new ? v1::ViewResult::ADDED : v1::ViewResult::UPDATED);
  ASSIGN_OR_RETURN(*result.mutable_view_id(), is_new
                                                  ? InsertView(number, images, view)
                                                  : UpdateView(number, stored, images.depth, view));
  return result;
}

absl::StatusOr<ViewWriter::StoredObject> ViewWriter::FindObject(const std::string& instance) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql_->Query("SELECT number, category FROM objects WHERE instance = $1", {instance}));
  if (rows.empty()) return StoredObject();
  return StoredObject{.number = rows[0][0].integer, .category = rows[0][1].bytes};
}

absl::StatusOr<ViewWriter::StoredView> ViewWriter::FindView(const PackedView& view) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql_->Query("SELECT views.id, instance, depth, details FROM views "
                               "JOIN objects ON objects.number = object WHERE region_key = $2 "
                               "AND image = (SELECT number FROM images WHERE checksum = $1)",
                               {view.image.checksum, view.region_key}));
  if (rows.empty()) return StoredView();
  const SqlRow& row = rows[0];
  StoredView stored{.id = row[0].bytes, .instance = row[1].bytes, .depth = row[2].integer};
  ASSIGN_OR_RETURN(stored.details, ParseRecord<v1::View>(row[3]));
  return stored;
}

absl::StatusOr<int64_t> ViewWriter::PutObject(const StoredObject& stored, const PackedView& view) {
  if (stored.number == 0) return InsertObject(*sql_, NewUuid(), {view.instance, view.category});
  if (stored.category.empty() && !view.category.empty()) {
    RETURN_IF_ERROR(sql_->Execute("UPDATE objects SET category = $1 WHERE number = $2",
                                  {view.category, stored.number}));
    data_changed_ = names_changed_ = true;
  }
  return stored.number;
}

absl::StatusOr<int64_t> ViewWriter::PutImage(const Chunk& image) {
  return image.checksum.empty() ? 0 : PutContent(*sql_, "images", image);
}

absl::StatusOr<std::string> ViewWriter::InsertView(int64_t object, const Images& images,
                                                   const PackedView& view) {
  std::string id = NewUuid();
  RETURN_IF_ERROR(
      sql_->Execute("INSERT INTO views VALUES ((SELECT COALESCE(MAX(number), 0) + 1 FROM views), "
                    "$1, $2, $3, NULLIF($4, 0), NULLIF($5, 0), $6, $7, 0)",
                    {id, object, images.image, images.depth, images.mask, view.region_key,
                     SqlBytes{view.details.SerializeAsString()}}));
  RETURN_IF_ERROR(NoteChangedViews(*sql_, object, 1));
  data_changed_ = true;
  return id;
}

absl::StatusOr<std::string> ViewWriter::UpdateView(int64_t object, const StoredView& stored,
                                                   int64_t new_depth, const PackedView& view) {
  const v1::View details = UpdatedDetails(stored.details, view);
  const int64_t depth = new_depth == 0 ? stored.depth : new_depth;
  if (details.SerializeAsString() == stored.details.SerializeAsString() && depth == stored.depth) {
    return stored.id;
  }
  const bool same_pixels =
      depth == stored.depth && WithoutViewpoint(details) == WithoutViewpoint(stored.details);
  RETURN_IF_ERROR(sql_->Execute(
      "UPDATE views SET details = $1, depth = NULLIF($2, 0), edition = edition + $3 WHERE id = $4",
      {SqlBytes{details.SerializeAsString()}, depth, same_pixels ? 0 : 1, stored.id}));
  RETURN_IF_ERROR(FreeImage(*sql_, stored.depth));
  RETURN_IF_ERROR(NoteChangedViews(*sql_, object, 0));
  data_changed_ = true;
  return stored.id;
}

// Version 7 of RFC 9562: the time, so that an index of ids grows at its end, and 74 random bits.
std::string ViewWriter::NewUuid() {
  const auto bits = [this](int count) { return absl::Uniform<uint64_t>(random_) >> (64 - count); };
  const int64_t milliseconds = absl::ToUnixMillis(absl::Now());
  return absl::StrFormat("%08x-%04x-7%03x-%04x-%012x", milliseconds >> 16, milliseconds & 0xFFFF,
                         bits(12), 0x8000 | bits(14), bits(48));
}

}  // namespace whatsit::server
