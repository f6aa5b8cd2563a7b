#include "core/search/stencil.h"

#include <numbers>
#include <span>

namespace whatsit {
namespace {

constexpr float kLatticeStep = 0.15F;
constexpr int kLatticeMiddle = kLatticeSide / 2;

int PlaneOfTone(const Tone& tone) {
  const auto step = [&](int band, int zero, int count) {
    return std::clamp(cvRound(tone[band] / kLatticeStep) + zero, 0, count - 1);
  };
  const int lightness = step(0, -1, kLatticeLightnesses);
  return kEdgePlanes +
         (lightness * kLatticeSide + step(1, kLatticeMiddle, kLatticeSide)) * kLatticeSide +
         step(2, kLatticeMiddle, kLatticeSide);
}

Probe ProbeAt(int pixel, int plane) {
  return {static_cast<uint16_t>(plane),
          static_cast<int8_t>(pixel % kTemplateSide / 2 - kMaxProbeReach),
          static_cast<int8_t>(pixel / kTemplateSide / 2 - kMaxProbeReach)};
}

// The gradient is given by twice its angle, since an edge is the same from both sides.
Probe EdgeProbe(int pixel, float double_cosine, float double_sine) {
  const float turns = std::atan2(double_sine, double_cosine) / (2 * std::numbers::pi_v<float>);
  const int direction = cvRound((turns + 1) * kEdgeDirections) % kEdgeDirections;
  const int phase = pixel / kTemplateSide % 2 * 2 + pixel % 2;
  return ProbeAt(pixel, 4 * direction + phase);
}

// Shares the probes out between the pixels in proportion to their weights.
template <typename MakeProbe>
void Spread(const TemplatePlane& weights, std::span<Probe> probes, const MakeProbe& make) {
  const float step = weights.sum() / probes.size();
  int pixel = 0;
  float passed = weights[0];
  for (size_t i = 0; i < probes.size(); ++i) {
    while (passed < (i + 0.5F) * step && pixel + 1 < kTemplatePixels) passed += weights[++pixel];
    probes[i] = make(pixel);
  }
}

void ProbeColours(const ViewTemplate& view, std::span<Probe> probes) {
  constexpr std::array kCell = {0, 1, kTemplateSide, kTemplateSide + 1};
  TemplatePlane weights = TemplatePlane::Zero();
  for (int y = 0; y < kTemplateSide; y += 2) {
    for (int corner = y * kTemplateSide; corner < (y + 1) * kTemplateSide; corner += 2) {
      float sum = 0;
      for (const int offset : kCell) sum += view.tone_weights[corner + offset];
      weights[corner] = sum * sum;
    }
  }
  Spread(weights, probes, [&](int corner) {
    Tone sum = Tone::Zero();
    float total = 1e-12F;
    for (const int offset : kCell) {
      const int at = corner + offset;
      sum +=
          view.tone_weights[at] * Tone(view.tones[0][at], view.tones[1][at], view.tones[2][at], 0);
      total += view.tone_weights[at];
    }
    return ProbeAt(corner, PlaneOfTone(sum / total));
  });
}

// The more of a print the object has, the more probes go to that and not to its outline.
void ProbeEdges(const ViewTemplate& view, std::span<Probe> probes) {
  constexpr float kClearEdgeEnergy = 0.05F;
  constexpr float kMaxInnerShare = 0.4F;
  TemplatePlane cosines = TemplatePlane::Zero();
  TemplatePlane sines = TemplatePlane::Zero();
  for (const auto& [x, y] : view.gradients.bands) {
    cosines += x.square() - y.square();
    sines += 2 * x * y;
  }
  const TemplatePlane energy = (cosines.square() + sines.square()).sqrt();
  const TemplatePlane inner =
      view.gradient_weights * (energy / (energy + kClearEdgeEnergy)).square();
  const size_t inner_count = view.has_outline
                                 ? cvRound(std::min(kMaxInnerShare, inner.sum()) * probes.size())
                                 : probes.size();
  Spread(inner, probes.first(inner_count),
         [&](int pixel) { return EdgeProbe(pixel, cosines[pixel], sines[pixel]); });
  Spread(view.outline_weights, probes.subspan(inner_count), [&](int pixel) {
    const float x = view.normals.x[pixel];
    const float y = view.normals.y[pixel];
    return EdgeProbe(pixel, x * x - y * y, 2 * x * y);
  });
}

}  // namespace

Tone ToneOfPlane(int plane) {
  const int index = plane - kEdgePlanes;
  const Eigen::Array4i steps(index / (kLatticeSide * kLatticeSide) + 1,
                             index / kLatticeSide % kLatticeSide - kLatticeMiddle,
                             index % kLatticeSide - kLatticeMiddle, 0);
  return kLatticeStep * steps.cast<float>();
}

Stencil Stencil::Of(const ViewTemplate& view) {
  constexpr int kColourProbes = 28;
  constexpr float kMaxHandicap = 130;
  Stencil stencil;
  ProbeColours(view, std::span(stencil.probes).first(kColourProbes));
  ProbeEdges(view, std::span(stencil.probes).subspan(kColourProbes));
  const float area = view.coverage.sum() / (kSketchSide * kSketchSide);
  stencil.handicap = static_cast<int16_t>(kMaxHandicap * (1 - std::sqrt(area)));
  return stencil;
}

}  // namespace whatsit
