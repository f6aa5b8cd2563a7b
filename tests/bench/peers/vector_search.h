#pragma once

#include <functional>
#include <vector>

#include "core/math/matrix.h"

// The two usual ways to recognise by a pretrained network's vectors. `taught` has a row per view.

namespace whatsit::bench {

struct Hit {
  // A taught view with the chosen label.
  int view = 0;
  // The higher, the surer.
  float score = 0;
};

using VectorSearch = std::function<Hit(const Vector&)>;

// The nearest view by cosine, from FAISS's exact index.
VectorSearch NearestByFaiss(const Matrix& taught);

// LIBLINEAR's one-versus-all SVMs on the centred vectors. Labels run from 0, and none is left out.
VectorSearch LinearProbe(const Matrix& taught, const std::vector<int>& labels, double cost);

}  // namespace whatsit::bench
