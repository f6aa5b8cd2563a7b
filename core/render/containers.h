#pragma once

#include "core/render/designer.h"

namespace whatsit {

// Things that hold food and drink, each about two units across.
void BuildMug(Designer& design);
void BuildBowl(Designer& design);
void BuildTeapot(Designer& design);
void BuildBottle(Designer& design);
void BuildCan(Designer& design);
void BuildJar(Designer& design);
void BuildSprayer(Designer& design);
void BuildBox(Designer& design);
void BuildPacket(Designer& design);

}  // namespace whatsit
