#include "core/search/view_template.h"

namespace whatsit {
namespace {

constexpr int kSketchCells = kSketchSide * kSketchSide;
// All but the first and last rows.
constexpr int kInner = kTemplatePixels - 2 * kTemplateSide;

auto Shifted(const TemplatePlane& plane, int offset) {
  return plane.segment<kInner>(kTemplateSide + offset);
}

TemplatePlane SummingToOne(const TemplatePlane& weights) {
  return weights / (weights.sum() + 1e-12F);
}

cv::Size2f SidesOf(const TemplatePlane& coverage) {
  const auto square = coverage.reshaped(kTemplateSide, kTemplateSide);
  return {square.rowwise().maxCoeff().sum(), square.colwise().maxCoeff().sum()};
}

// In a box, the object is likelier to be in the middle than in a corner.
TemplatePlane Centrality(const TemplatePlane& coverage) {
  const TemplatePlane index = TemplatePlane::LinSpaced(0, kTemplatePixels - 1);
  const TemplatePlane row = ((index + 0.5F) / kTemplateSide).floor();
  const auto spread = [&](const TemplatePlane& position) -> TemplatePlane {
    const TemplatePlane squares = (position - (kTemplateSide - 1) / 2.F).square();
    return squares / (squares * SummingToOne(coverage)).sum();
  };
  return (-0.25F * (spread(row) + spread(index - row * kTemplateSide))).exp();
}

// The short ends of a long object count for more, or any pair of lines would pass for it.
TemplatePlane OutlineWeights(const TemplatePlane& steepness, const PlaneGradient& normals) {
  const auto facing = [&](const TemplatePlane& normal) -> TemplatePlane {
    const TemplatePlane weights = (steepness * normal).square();
    return weights * std::pow(weights.sum() + 1e-6F, -0.7F);
  };
  return SummingToOne(facing(normals.x) + facing(normals.y));
}

}  // namespace

PlaneGradient::PlaneGradient(const TemplatePlane& plane, float gain) {
  for (TemplatePlane* part : {&x, &y}) {
    part->head<kTemplateSide>().setZero();
    part->tail<kTemplateSide>().setZero();
  }
  x.segment<kInner>(kTemplateSide) = gain * (Shifted(plane, 1) - Shifted(plane, -1));
  y.segment<kInner>(kTemplateSide) =
      gain * (Shifted(plane, kTemplateSide) - Shifted(plane, -kTemplateSide));
}

ToneGradients::ToneGradients(const TonePlanes& tones)
    : bands{{{tones[0], kLightnessEdgeGain}, {tones[1], 1}, {tones[2], 1}}} {
  const auto squares = [&](int band) { return bands[band].x.square() + bands[band].y.square(); };
  energy = squares(0) + squares(1) + squares(2);
}

ViewTemplate::ViewTemplate(const Sketch& sketch) : coverage(TemplatePlane::Zero()) {
  tones.fill(TemplatePlane::Zero());
  for (int cell = 0; cell < kSketchCells; ++cell) {
    const int at = (cell / kSketchSide + kTemplateMargin) * kTemplateSide + cell % kSketchSide +
                   kTemplateMargin;
    const Tone tone =
        ToTone(sketch[cell], sketch[kSketchCells + cell], sketch[2 * kSketchCells + cell]);
    for (int band = 0; band < kToneBands; ++band) tones[band][at] = tone[band];
    coverage[at] = sketch[3 * kSketchCells + cell] / 255.F;
  }
  gradients = ToneGradients(tones);
  sides = SidesOf(coverage);
  has_outline = coverage.sum() < 0.995F * sides.area();

  // Pixels on the outline are partly the backdrop that the view was taught on.
  TemplatePlane own = coverage.square().square().square();
  TemplatePlane inside = TemplatePlane::Zero();
  inside.segment<kInner>(kTemplateSide) = Shifted(own, 1) * Shifted(own, -1) *
                                          Shifted(own, kTemplateSide) *
                                          Shifted(own, -kTemplateSide);
  if (!has_outline) {
    const TemplatePlane centrality = Centrality(coverage);
    own *= centrality;
    inside *= centrality;
  }
  tone_weights = SummingToOne(own);
  gradient_weights = SummingToOne(inside);

  normals = PlaneGradient(coverage, 1);
  const TemplatePlane steepness = normals.x.square() + normals.y.square();
  const TemplatePlane inverse_length = (steepness + 1e-6F).rsqrt();
  normals.x *= inverse_length;
  normals.y *= inverse_length;
  outline_weights = OutlineWeights(steepness, normals);
}

}  // namespace whatsit
