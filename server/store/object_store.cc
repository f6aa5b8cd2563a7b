#include "server/store/object_store.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/store/records.h"
#include "server/store/view_writer.h"

namespace whatsit::server {
namespace {

constexpr char kSelectRevision[] = "SELECT data_revision FROM state";

// What ToView reads, and from where.
constexpr char kSelectView[] = "SELECT views.number, views.id, instance, category, details";
constexpr char kFromViews[] = " FROM views JOIN objects ON objects.number = object ";

// What ToObject reads.
constexpr char kSelectObject[] =
    "SELECT number, id, instance, category, create_unix_seconds, view_count FROM objects ";

constexpr char kEditionMark[] = "/";

absl::Status NoSuchView() {
  return absl::NotFoundError("there is no view with this id; `whatsit objects show` lists them");
}

absl::StatusOr<SqlRow> FindObject(SqlTransaction& sql, const std::string& instance) {
  ASSIGN_OR_RETURN(SqlRows rows,
                   sql.Query(absl::StrCat(kSelectObject, "WHERE instance = $1"), {instance}));
  if (!rows.empty()) return std::move(rows[0]);
  return absl::NotFoundError(absl::StrFormat(
      R"(there is no object named "%s"; `whatsit objects list` shows them)", instance));
}

// `views` are the image, depth and mask of views that have been deleted.
absl::Status FreeImages(SqlTransaction& sql, const SqlRows& views) {
  for (const SqlRow& images : views) {
    for (const SqlValue& image : images) RETURN_IF_ERROR(FreeImage(sql, image.integer));
  }
  return absl::OkStatus();
}

absl::Status Rename(SqlTransaction& sql, v1::Object& object, const std::string& instance) {
  if (instance == object.instance()) return absl::OkStatus();
  if (FindObject(sql, instance).ok()) {
    return absl::AlreadyExistsError(
        absl::StrFormat(R"(another object is named "%s"; choose another name)", instance));
  }
  object.set_instance(instance);
  return sql.Execute("UPDATE objects SET instance = $1 WHERE id = $2", {instance, object.id()});
}

absl::Status Move(SqlTransaction& sql, v1::Object& object, const std::string& category) {
  if (category == object.category()) return absl::OkStatus();
  object.set_category(category);
  if (object.view_count() > 0) RETURN_IF_ERROR(AdvanceRevision(sql));
  return sql.Execute("UPDATE objects SET category = $1 WHERE id = $2", {category, object.id()});
}

absl::StatusOr<v1::View> ToView(const SqlRow& row) {
  ASSIGN_OR_RETURN(v1::View view, ParseRecord<v1::View>(row[4]));
  view.set_id(row[1].bytes);
  view.set_instance(row[2].bytes);
  view.set_category(row[3].bytes);
  return view;
}

absl::StatusOr<v1::Object> ToObject(const SqlRow& row) {
  v1::Object object;
  object.set_id(row[1].bytes);
  object.set_instance(row[2].bytes);
  object.set_category(row[3].bytes);
  object.mutable_create_time()->set_seconds(row[4].integer);
  object.set_view_count(row[5].integer);
  return object;
}

Viewpoint ViewpointOf(const v1::View& view) {
  Viewpoint viewpoint;
  if (view.has_angle_degrees()) viewpoint.angle_degrees = view.angle_degrees();
  if (view.has_elevation_degrees()) viewpoint.elevation_degrees = view.elevation_degrees();
  return viewpoint;
}

absl::StatusOr<std::vector<TrainingView>> ReadViews(SqlTransaction& sql, int64_t object,
                                                    const ObjectStore::ViewLoader* loader) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query("SELECT id, details, edition FROM views WHERE object = $1 ORDER BY number",
                {object}));
  std::vector<TrainingView> views;
  for (const SqlRow& row : rows) {
    ASSIGN_OR_RETURN(const v1::View details, ParseRecord<v1::View>(row[1]));
    const int64_t edition = row[2].integer;
    views.push_back(
        {.id = edition == 0 ? row[0].bytes : absl::StrCat(row[0].bytes, kEditionMark, edition),
         .viewpoint = ViewpointOf(details),
         .load = [loader, id = row[0].bytes] { return (*loader)(id); }});
  }
  return views;
}

absl::Status ReadImage(SqlTransaction& sql, int64_t number, const v1::View& view,
                       v1::Image& image) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql.Query("SELECT checksum, bytes FROM images WHERE number = $1", {number}));
  const bool is_sound = !rows.empty() && Checksum(rows[0][1].bytes) == rows[0][0].bytes &&
                        image.ParseFromString(rows[0][1].bytes);
  return is_sound ? absl::OkStatus() : DamagedView(view, "it does not match its checksum");
}

}  // namespace

absl::Status DamagedView(const v1::View& view, const std::string& cause) {
  return absl::DataLossError(
      absl::StrFormat(R"(the stored view %s of "%s" is damaged (%s); add it again)", view.id(),
                      view.instance(), cause));
}

std::string StoredViewId(const std::string& id) { return id.substr(0, id.find(kEditionMark)); }

absl::StatusOr<AddedViews> ObjectStore::AddViews(std::span<const PackedView> views) {
  AddedViews added;
  const auto add = [&](SqlTransaction& sql) -> absl::Status {
    ViewWriter writer(&sql);
    for (const PackedView& view : views) {
      ASSIGN_OR_RETURN(added.results.emplace_back(), writer.Add(view));
    }
    added.names_changed = writer.names_changed();
    return writer.data_changed() ? AdvanceRevision(sql) : absl::OkStatus();
  };
  RETURN_IF_ERROR(database_->Write(add));
  return added;
}

absl::StatusOr<v1::Object> ObjectStore::UpdateObject(const v1::UpdateObjectRequest& request) {
  v1::Object object;
  const auto update = [&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(const SqlRow row, FindObject(sql, request.instance()));
    ASSIGN_OR_RETURN(object, ToObject(row));
    if (request.has_new_instance()) RETURN_IF_ERROR(Rename(sql, object, request.new_instance()));
    return request.has_category() ? Move(sql, object, request.category()) : absl::OkStatus();
  };
  RETURN_IF_ERROR(database_->Write(update));
  return object;
}

absl::Status ObjectStore::DeleteObject(const std::string& instance) {
  const auto remove = [&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(const SqlRow row, FindObject(sql, instance));
    const int64_t object = row[0].integer;
    RETURN_IF_ERROR(
        sql.Execute("INSERT INTO deleted_objects SELECT id FROM objects WHERE number = "
                    "$1 UNION SELECT id FROM aliases WHERE object = $1",
                    {object}));
    ASSIGN_OR_RETURN(
        const SqlRows views,
        sql.Query("DELETE FROM views WHERE object = $1 RETURNING image, depth, mask", {object}));
    RETURN_IF_ERROR(FreeImages(sql, views));
    if (!views.empty()) RETURN_IF_ERROR(AdvanceRevision(sql));
    return sql.Execute("DELETE FROM objects WHERE number = $1", {object});
  };
  RETURN_IF_ERROR(database_->Write(remove));
  // The deletion stands, and the space is reused, even if it cannot be given back now.
  database_->Shrink().IgnoreError();
  return absl::OkStatus();
}

absl::Status ObjectStore::DeleteView(const std::string& id) {
  return database_->Write([&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(const SqlRows owners,
                     sql.Query(absl::StrCat("SELECT object, instance, view_count", kFromViews,
                                            "WHERE views.id = $1"),
                               {id}));
    if (owners.empty()) return NoSuchView();
    if (owners[0][2].integer == 1) {
      return absl::FailedPreconditionError(absl::StrFormat(
          R"(this is the last view of "%s"; add another first, or delete the object)",
          owners[0][1].bytes));
    }
    ASSIGN_OR_RETURN(
        const SqlRows views,
        sql.Query("DELETE FROM views WHERE id = $1 RETURNING image, depth, mask", {id}));
    RETURN_IF_ERROR(FreeImages(sql, views));
    RETURN_IF_ERROR(NoteChangedViews(sql, owners[0][0].integer, -1));
    return AdvanceRevision(sql);
  });
}

absl::StatusOr<int64_t> ObjectStore::Revision() const {
  ASSIGN_OR_RETURN(const SqlRows rows, database_->Query(kSelectRevision, {}));
  return rows.at(0)[0].integer;
}

absl::StatusOr<ObjectCounts> ObjectStore::Count() const {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   database_->Query("SELECT COUNT(*), SUM(view_count) FROM objects", {}));
  return ObjectCounts{.objects = static_cast<int>(rows[0][0].integer),
                      .views = static_cast<int>(rows[0][1].integer)};
}

absl::StatusOr<ObjectNames> ObjectStore::Names() const {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      database_->Query("SELECT id, instance, category FROM objects UNION ALL SELECT aliases.id, "
                       "instance, category FROM aliases JOIN objects ON number = object",
                       {}));
  ObjectNames names;
  for (const SqlRow& row : rows) names[row[0].bytes] = {row[1].bytes, row[2].bytes};
  return names;
}

absl::StatusOr<v1::Object> ObjectStore::GetObject(const std::string& instance) const {
  SqlRow row;
  const auto read = [&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(row, FindObject(sql, instance));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(database_->Read(read));
  return ToObject(row);
}

absl::StatusOr<Page<v1::Object>> ObjectStore::ListObjects(const PageRange& range) const {
  ASSIGN_OR_RETURN(
      SqlRows rows,
      database_->Query(absl::StrCat(kSelectObject, "WHERE number > $1 ORDER BY number LIMIT $2"),
                       {range.after, range.size + 1}));
  return ToPage(std::move(rows), range, ToObject);
}

absl::StatusOr<Page<v1::View>> ObjectStore::ListViews(const std::string& instance,
                                                      const PageRange& range) const {
  // Two statements, because one that served both cases could not use the index of either.
  const std::string statement =
      absl::StrCat(kSelectView, kFromViews, instance.empty() ? "WHERE ''" : "WHERE instance",
                   " = $1 AND views.number > $2 ORDER BY views.number LIMIT $3");
  ASSIGN_OR_RETURN(SqlRows rows,
                   database_->Query(statement, {instance, range.after, range.size + 1}));
  if (rows.empty() && !instance.empty()) RETURN_IF_ERROR(GetObject(instance).status());
  return ToPage(std::move(rows), range, ToView);
}

absl::StatusOr<v1::View> ObjectStore::GetView(const std::string& id) const {
  v1::View view;
  const auto read = [&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(const SqlRows rows, sql.Query(absl::StrCat(kSelectView, ", image, depth, mask",
                                                                kFromViews, "WHERE views.id = $1"),
                                                   {id}));
    if (rows.empty()) return NoSuchView();
    const SqlRow& row = rows[0];
    ASSIGN_OR_RETURN(view, ToView(row));
    v1::Frame& frame = *view.mutable_frame();
    RETURN_IF_ERROR(ReadImage(sql, row[5].integer, view, *frame.mutable_image()));
    if (row[6].integer != 0) {
      RETURN_IF_ERROR(ReadImage(sql, row[6].integer, view, *frame.mutable_depth()));
    }
    if (row[7].integer == 0) return absl::OkStatus();
    return ReadImage(sql, row[7].integer, view, *view.mutable_region()->mutable_mask());
  };
  RETURN_IF_ERROR(database_->Read(read));
  return view;
}

absl::StatusOr<TrainingData> ObjectStore::ReadTrainingData(const ViewLoader* loader,
                                                           int64_t known_revision) const {
  TrainingData data;
  const auto read = [&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(const SqlRows state, sql.Query(kSelectRevision, {}));
    data.revision = state.at(0)[0].integer;
    ASSIGN_OR_RETURN(const SqlRows objects,
                     sql.Query("SELECT id, category, number, view_count, views_revision FROM "
                               "objects WHERE view_count > 0 ORDER BY number",
                               {}));
    for (const SqlRow& row : objects) {
      data.set.push_back({.id = row[0].bytes, .category = row[1].bytes});
      data.view_count += row[3].integer;
      if (row[4].integer <= known_revision) continue;
      ASSIGN_OR_RETURN(data.set.back().views, ReadViews(sql, row[2].integer, loader));
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(database_->Read(read));
  return data;
}

}  // namespace whatsit::server
