#pragma once

#include "core/render/designer.h"

namespace whatsit {

// Grown things and tools, each about two units across.
void BuildFruit(Designer& design);
void BuildGourd(Designer& design);
void BuildPlant(Designer& design);
void BuildTool(Designer& design);

}  // namespace whatsit
