#pragma once

#include "core/image/crop.h"
#include "core/image/region.h"
#include "core/render/turntable.h"

namespace whatsit {

// A rendered object with its true mask and box.
inline Cutout RenderedCutout(int category, int instance = 0, const TurntableShot& shot = {30}) {
  const Sighting sighting = RenderOnTurntable(MakeSyntheticObject(5, category, instance), shot);
  return {sighting.frame.rgb, sighting.region.mask, RegionBounds(sighting).value()};
}

}  // namespace whatsit
