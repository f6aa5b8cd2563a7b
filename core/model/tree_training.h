#pragma once

#include <span>
#include <vector>

#include "core/model/progress.h"
#include "core/model/tree_parts.h"
#include "core/tree/pegasos.h"

namespace whatsit {

// Labelled pictures for the tree, in a form that is cheap to gather.
struct Example {
  Embedding embedding;
  TreeLabel label;
};

TreeSamples ToSamples(std::span<const Example> examples, int tier_count);

// Append one view of `object`, which is instance number `instance`, or all, once for each tier.
void AppendView(const TaughtObject& object, TreeLabel label, std::vector<Example>& examples);
void AppendViews(const TaughtObject& object, int instance, std::vector<Example>& examples);

// Steps `pegasos` until it is done, as one stage of `progress`. The accuracy reported is how often
// the tree alone, with no rescoring, finds the instance of `validation`, if there is any.
absl::Status RunPegasos(Pegasos& pegasos, const TreeLayout& layout, const TreeSamples& validation,
                        Progress& progress);

QuantisedMatrix TrunkWeights(const Pegasos& pegasos, const TreeLayout& layout);

// Gives `object`, which is instance number `instance`, the weights of its branch.
SharedObject Finish(TaughtObject object, int instance, const Pegasos& pegasos,
                    const TreeLayout& layout);

}  // namespace whatsit
