#pragma once

#include "core/model/progress.h"
#include "core/model/tree_model.h"
#include "core/tree/pegasos.h"

namespace whatsit {

// Trains the tree's classifiers as one stage of `progress`, and puts them in `parts`, whose objects
// and categories are complete otherwise. It learns from the objects' views and from `copies`, and
// reports how often the tree alone, with no rescoring, finds the instance of `validation`.
absl::Status TrainTree(TreeModel::Parts& parts, const TreeSamples& copies,
                       const TreeSamples& validation, const PegasosOptions& options, Random random,
                       Progress& progress);

}  // namespace whatsit
