#pragma once

#include "server/registry/loaded_models.h"
#include "server/registry/model_loader.h"
#include "server/store/model_store.h"
#include "server/store/object_store.h"

// From the database to what the registry keeps in memory.

namespace whatsit::server {

absl::StatusOr<Catalogue> ReadCatalogue(const ObjectStore& objects, const ModelStore& models);

// NotFound if there is no such version, or else a refusal. `base` is as in LoadModel.
absl::StatusOr<std::shared_ptr<const Model>> LoadVersion(const ModelStore& models,
                                                         const ModelLoader& loader, int version,
                                                         const Model* base);

// Whether a failure to load lies with the model, and not with the moment: it is damaged, needs
// another backbone or has a newer format.
bool IsRefusal(const absl::Status& status);

// The catalogue and the active model, as Registry::Start describes.
absl::StatusOr<LoadedModels> LoadActive(const ObjectStore& objects, const ModelStore& models,
                                        const ModelLoader& loader);

}  // namespace whatsit::server
