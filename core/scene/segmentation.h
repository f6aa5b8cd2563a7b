#pragma once

#include <span>
#include <vector>

#include "core/scene/outline.h"

namespace whatsit {

// An object, or a part of one. Geometry alone cannot always tell which.
struct Piece {
  // Pieces with the same number are, by the best guess, one object: a body. Numbers start at 0.
  int body = 0;
  // The pieces that may be of the same object.
  std::vector<int> neighbours;
  int area_pixels = 0;
  // Whether its body may well be no object, and counts only if it is recognised.
  bool doubtful = false;
};

// A picture, cut into pieces. Immutable.
class Segmentation {
 public:
  virtual ~Segmentation() = default;

  virtual const std::vector<Piece>& pieces() const = 0;

  // Of the object that these pieces make. Its box may be empty.
  virtual Outline OutlineOf(std::span<const int> pieces) const = 0;
};

}  // namespace whatsit
