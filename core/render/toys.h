#pragma once

#include "core/render/designer.h"

namespace whatsit {

// Toys made of parts, each about two units long and facing +x.
void BuildCar(Designer& design);
void BuildTruck(Designer& design);
void BuildPlane(Designer& design);
void BuildAnimal(Designer& design);
void BuildDuck(Designer& design);
void BuildRobot(Designer& design);
void BuildBlocks(Designer& design);

}  // namespace whatsit
