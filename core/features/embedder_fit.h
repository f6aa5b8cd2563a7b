#pragma once

#include <vector>

#include "core/base/random.h"
#include "core/features/describer.h"
#include "core/features/embedder.h"

namespace whatsit {

// A taught view, as rows of a matrix of descriptions: its own, and then those of its disturbed
// copies.
struct DescribedView {
  int row = 0;
  int copies = 0;
  int instance = 0;
  // An instance that stands alone has a category of its own.
  int category = 0;
};

// Learns what to ignore, from views of which at least one has a copy. With S the covariance of
// (copy - view), plus that of the views within an instance or within a category, identity and kind
// are the principal axes of the views after whitening by S. Damage is a linear regression on how
// far each copy's identity is from its view's. `views_per_object` is how densely the objects are
// taught, of which `views` may be a sample.
Embedder FitDiscriminantEmbedder(const Describer& describer, const Matrix& descriptions,
                                 const std::vector<DescribedView>& views, float views_per_object,
                                 const Random& random);

// The same for the vectors of a Backbone.
Embedder FitBackboneEmbedder(const Matrix& vectors, const std::vector<DescribedView>& views,
                             const Random& random);

// Principal axes of the views alone, partly whitened. Uses neither labels nor copies; damage is 0.
Embedder FitPrincipalEmbedder(const Matrix& descriptions, const std::vector<DescribedView>& views,
                              const Random& random);

}  // namespace whatsit
