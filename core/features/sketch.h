#pragma once

#include <array>
#include <cstdint>

#include "core/image/crop.h"

namespace whatsit {

inline constexpr int kSketchSide = 16;

// A crop in miniature: planes of red, green, blue and coverage, each row by row.
using Sketch = std::array<uint8_t, 4 * kSketchSide * kSketchSide>;

Sketch MakeSketch(const Crop& crop);

// The share, from 0 to 1, of the object in `taught` whose colours and edges `seen` repeats in the
// same places, under any exposure and white balance. It is the local check that an embedding lacks:
// what hides part of an object costs only that part, and what is behind it costs nothing.
float SketchAgreement(const Sketch& seen, const Sketch& taught);

}  // namespace whatsit
