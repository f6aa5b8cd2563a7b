#include "server/rpc/model_details.h"

#include "core/base/status.h"

namespace whatsit::server {

absl::Status WriteModelDetails(const Backend& backend, const std::string& name,
                               v1::ModelDetails& details) {
  ASSIGN_OR_RETURN(const Snapshot snapshot, backend.registry->Inspect(name));
  ASSIGN_OR_RETURN(const ModelEntry entry, backend.models->Get(snapshot.version));
  *details.mutable_model() = entry.record;
  if (snapshot.model == nullptr) return absl::OkStatus();
  for (const std::string& id : snapshot.model->ObjectIds()) {
    v1::Object& object = *details.add_objects();
    object.set_id(id);
    object.set_instance(snapshot.names->at(id).instance);
    object.set_category(snapshot.names->at(id).category);
  }
  return absl::OkStatus();
}

}  // namespace whatsit::server
