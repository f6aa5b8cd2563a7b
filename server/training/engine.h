#pragma once

#include <functional>
#include <memory>

#include "core/model/update.h"
#include "server/registry/model_loader.h"

namespace whatsit::server {

// How models are made and restored. Tests put a quicker engine in place of the real one.
struct Engine {
  // Trainings use `backbone`, if there is one, and so do the models that were trained with it.
  static Engine Real(const std::shared_ptr<const Backbone>& backbone = nullptr);

  std::function<decltype(FitModel)> fit;
  std::function<decltype(PlanUpdate)> plan;
  std::function<decltype(UpdateModel)> update;
  ModelLoader load;
  // The one whose checksum `load` has.
  std::shared_ptr<const Backbone> backbone;
};

}  // namespace whatsit::server
