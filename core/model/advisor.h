#pragma once

#include <span>
#include <vector>

#include "core/model/advice.h"
#include "core/model/training_set.h"

namespace whatsit {

struct TreeParts;

// Which of these objects are confused with which others, the worst first and each pair once.
std::vector<Advice> FindConfusions(const TreeParts& parts, std::span<const int> objects);

// Appends what the number and the angles of an object's views call for.
void AdviseOnViews(const TrainingObject& object, std::vector<Advice>& advice);

}  // namespace whatsit
