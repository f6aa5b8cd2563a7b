#pragma once

#include <functional>

#include "core/model/load.h"
#include "core/model/update.h"

namespace whatsit::server {

// How models are made and restored. Tests put a quicker engine in place of the real one.
struct Engine {
  static Engine Real() {
    return {
        FitModel, PlanUpdate, UpdateModel,
        [](std::span<const Chunk> chunks, const Model* base) { return LoadModel(chunks, base); }};
  }

  std::function<decltype(FitModel)> fit;
  std::function<decltype(PlanUpdate)> plan;
  std::function<decltype(UpdateModel)> update;
  std::function<absl::StatusOr<std::shared_ptr<const Model>>(std::span<const Chunk>, const Model*)>
      load;
};

}  // namespace whatsit::server
