#include "tests/server/site.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/convert/sighting.h"
#include "server/store/schema.h"
#include "server/store/sqlite.h"

namespace whatsit::server {
namespace {

absl::Status DescribeObjects(const ObjectStore& objects, std::string& text) {
  ASSIGN_OR_RETURN(const auto page, objects.ListObjects({}));
  for (const v1::Object& object : page.items) {
    absl::StrAppend(&text, object.category(), "/", object.instance(), " has ", object.view_count());
    ASSIGN_OR_RETURN(const auto views, objects.ListViews(object.instance(), {}));
    for (const v1::View& listed : views.items) {
      ASSIGN_OR_RETURN(v1::View view, objects.GetView(listed.id()));
      view.clear_id();
      absl::StrAppend(&text, " ", Checksum(view.SerializeAsString()).substr(0, 8));
    }
    text += "\n";
  }
  return absl::OkStatus();
}

absl::Status DescribeModel(const v1::Model& record, Registry& registry, std::string& text) {
  absl::StrAppend(&text, "model ", record.version(), record.active() ? " active" : "",
                  record.pinned() ? " pinned" : "", " [", absl::StrJoin(record.labels(), " "),
                  "] of ", record.view_count(), " views knows");
  ASSIGN_OR_RETURN(const Snapshot snapshot, registry.Inspect(std::to_string(record.version())));
  if (snapshot.model != nullptr) {
    for (const std::string& id : snapshot.model->ObjectIds()) {
      absl::StrAppend(&text, " ", snapshot.names->at(id).instance);
    }
  }
  text += "\n";
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Site>> Site::Open(const std::filesystem::path& folder,
                                                 const Engine& engine) {
  ASSIGN_OR_RETURN(std::unique_ptr<SqlDatabase> opened, OpenSqlite(folder));
  RETURN_IF_ERROR(Migrate(*opened));
  auto site = std::make_unique<Site>(std::move(opened), folder, engine);
  RETURN_IF_ERROR(site->registry.Start());
  RETURN_IF_ERROR(site->trainer.ResumeRefit());
  return site;
}

Site::Site(std::unique_ptr<SqlDatabase> opened, const std::filesystem::path& folder,
           const Engine& engine)
    : database(std::move(opened)),
      objects(database.get()),
      models(database.get()),
      registry(&objects, &models, engine.load),
      builder(&objects, &models, &registry, engine),
      trainer(&objects, &builder, 1),
      backups(database.get(), &registry, &trainer, folder) {}

absl::Status Site::Add(const std::vector<v1::AddObjectsRequest>& views) {
  std::vector<PackedView> packed;
  for (const v1::AddObjectsRequest& view : views) {
    ASSIGN_OR_RETURN(const Sighting whole, DecodeFrame(view.frame()));
    packed.push_back(PackedView::Of(view, cv::Rect({}, whole.frame.rgb.size())));
  }
  ASSIGN_OR_RETURN(const AddedViews added, objects.AddViews(packed));
  for (const v1::ViewResult& result : added.results) {
    if (!result.reason().empty()) return absl::InvalidArgumentError(result.reason());
  }
  return added.names_changed ? registry.RefreshNames() : absl::OkStatus();
}

absl::StatusOr<v1::TrainResponse> Site::Train(const v1::TrainRequest& request) {
  ASSIGN_OR_RETURN(const auto job, trainer.Submit(request));
  return Await(job);
}

absl::Status Site::DeleteObject(const std::string& instance) {
  RETURN_IF_ERROR(objects.DeleteObject(instance));
  return registry.RefreshNames();
}

absl::StatusOr<std::string> Site::Backup() {
  std::string file;
  const auto append = [&](std::string_view piece) { return file += piece, absl::OkStatus(); };
  RETURN_IF_ERROR(backups.Write(append).status());
  return file;
}

absl::StatusOr<BackupSummary> Site::Restore(std::string_view backup, bool overwrite) {
  return backups.Restore([&] { return std::exchange(backup, {}); }, overwrite);
}

absl::StatusOr<std::string> Site::Describe() {
  std::string text;
  RETURN_IF_ERROR(DescribeObjects(objects, text));
  ASSIGN_OR_RETURN(const auto page, models.List({}));
  for (const v1::Model& record : page.items) RETURN_IF_ERROR(DescribeModel(record, registry, text));
  absl::StrAppend(&text, "serving ", registry.ActiveVersion().value_or(0), "\n",
                  absl::StrJoin(registry.Warnings(), "\n"));
  return text;
}

absl::StatusOr<v1::TrainResponse> Await(const std::shared_ptr<const TrainingJob>& job) {
  v1::TrainResponse last;
  const auto keep = [&](const v1::TrainResponse& event) { last = event; };
  RETURN_IF_ERROR(job->Follow(keep, [] { return false; }));
  return last;
}

}  // namespace whatsit::server
