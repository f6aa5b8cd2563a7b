#pragma once

#include <memory>
#include <mutex>
#include <span>

#include "core/model/taught_object.h"

namespace whatsit {

class Scanner;

// What a model needs to search frames. It is made from the views' sketches by the first search, so
// it is never stored, and costs nothing to a model that is only asked about regions. Safe to share.
class SearchIndex {
 public:
  // `objects` are the same in every call, and outlive the index.
  const Scanner& For(std::span<const SharedObject> objects) const;

 private:
  mutable std::once_flag made_;
  mutable std::shared_ptr<const Scanner> scanner_;
};

}  // namespace whatsit
