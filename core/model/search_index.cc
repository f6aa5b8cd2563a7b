#include "core/model/search_index.h"

#include <vector>

#include "core/search/scan.h"

namespace whatsit {

const Scanner& SearchIndex::For(std::span<const SharedObject> objects) const {
  std::call_once(made_, [&] {
    std::vector<const Sketch*> sketches;
    for (const SharedObject& object : objects) {
      for (const Sketch& sketch : *object->appearances[kFast].sketches) sketches.push_back(&sketch);
    }
    scanner_ = std::make_shared<const Scanner>(sketches);
  });
  return *scanner_;
}

}  // namespace whatsit
