#pragma once

#include <functional>

#include "core/model/load.h"
#include "core/model/update.h"

namespace whatsit::server {

// How models are made and restored. Tests put a quicker engine in place of the real one.
struct Engine {
  static Engine Real() { return {FitModel, PlanUpdate, UpdateModel, LoadModel}; }

  std::function<decltype(FitModel)> fit;
  std::function<decltype(PlanUpdate)> plan;
  std::function<decltype(UpdateModel)> update;
  std::function<decltype(LoadModel)> load;
};

}  // namespace whatsit::server
