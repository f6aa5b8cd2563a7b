#pragma once

#include "core/model/training_set.h"

namespace whatsit {

// Rendered household objects, in families of look-alikes, each from a few nearby sides. Every
// training learns from them too: they keep the feature space general and stand in for strangers,
// however few objects were taught. Always the same.
TrainingSet DecoySet();

}  // namespace whatsit
