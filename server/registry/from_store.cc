#include "server/registry/from_store.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace whatsit::server {
namespace {

absl::Status WithRemedy(const absl::Status& refusal, const v1::Model& active) {
  return {refusal.code(),
          absl::StrCat(refusal.message(), absl::IsDataLoss(refusal) ? "; " : ", or else ",
                       active.pinned()
                           ? "`whatsit train` and `whatsit models activate latest` replace it"
                           : "`whatsit train` replaces it")};
}

// `older` are the versions below the active one, newest first.
absl::Status FallBack(std::span<const ModelEntry> older, const ModelStore& models,
                      const ModelLoader& loader, LoadedModels& loaded) {
  for (const ModelEntry& entry : older) {
    if (entry.set_aside) continue;
    const int version = entry.record.version();
    const auto model = LoadVersion(models, loader, version, nullptr);
    if (model.ok()) {
      loaded.Hold(version, *model);
      loaded.Activate(version);
      break;
    }
    if (!IsRefusal(model.status())) return model.status();
    loaded.refusals().Add(version, model.status());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Catalogue> ReadCatalogue(const ObjectStore& objects, const ModelStore& models) {
  ASSIGN_OR_RETURN(ObjectNames names, objects.Names());
  ASSIGN_OR_RETURN(const std::vector<ModelEntry> entries, models.All());
  Catalogue catalogue{.names = std::make_shared<const ObjectNames>(std::move(names))};
  for (const ModelEntry& entry : entries) {
    catalogue.versions.insert(entry.record.version());
    for (const std::string& label : entry.record.labels()) {
      catalogue.version_of_label[label] = entry.record.version();
    }
  }
  return catalogue;
}

absl::StatusOr<std::shared_ptr<const Model>> LoadVersion(const ModelStore& models,
                                                         const ModelLoader& loader, int version,
                                                         const Model* base) {
  ASSIGN_OR_RETURN(const ModelEntry entry, models.Get(version));
  const auto load = [&]() -> absl::StatusOr<std::shared_ptr<const Model>> {
    RETURN_IF_ERROR(loader.CheckBackbone(entry.record));
    ASSIGN_OR_RETURN(const std::vector<Chunk> chunks, models.ReadChunks(version));
    return loader.from_chunks(chunks, base);
  };
  absl::StatusOr<std::shared_ptr<const Model>> model = load();
  if (!IsRefusal(model.status())) return model;
  return WithContext(model.status(), absl::StrCat("model ", version, " was refused"));
}

bool IsRefusal(const absl::Status& status) {
  return absl::IsDataLoss(status) || absl::IsFailedPrecondition(status);
}

absl::StatusOr<LoadedModels> LoadActive(const ObjectStore& objects, const ModelStore& models,
                                        const ModelLoader& loader) {
  LoadedModels loaded;
  ASSIGN_OR_RETURN(Catalogue catalogue, ReadCatalogue(objects, models));
  loaded.Update(std::move(catalogue));
  ASSIGN_OR_RETURN(const std::vector<ModelEntry> entries, models.All());
  const auto active = std::ranges::find_if(entries, &v1::Model::active, &ModelEntry::record);
  if (active == entries.end()) return loaded;

  const int version = active->record.version();
  const auto model = LoadVersion(models, loader, version, nullptr);
  if (model.ok()) {
    loaded.Hold(version, *model);
    loaded.Activate(version);
    return loaded;
  }
  // Without its backbone the model is sound, and an older one would quietly know less.
  if (absl::IsDataLoss(model.status())) {
    RETURN_IF_ERROR(FallBack({active + 1, entries.end()}, models, loader, loaded));
  } else if (loader.CheckBackbone(active->record).ok()) {
    return model.status();
  }
  loaded.refusals().AddActive(version, WithRemedy(model.status(), active->record));
  return loaded;
}

}  // namespace whatsit::server
