#include "server/training/engine.h"

#include "core/features/backbone.h"
#include "core/model/load.h"

namespace whatsit::server {

Engine Engine::Real(const std::shared_ptr<const Backbone>& backbone) {
  const auto load = [backbone](std::span<const Chunk> chunks, const Model* base) {
    return LoadModel(chunks, base, backbone);
  };
  return {.fit = FitModel,
          .plan = PlanUpdate,
          .update = UpdateModel,
          .load = {.from_chunks = load, .backbone_checksum = backbone ? backbone->checksum() : ""},
          .backbone = backbone};
}

}  // namespace whatsit::server
