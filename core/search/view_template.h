#pragma once

#include <array>

#include "core/features/sketch.h"
#include "core/search/tone.h"

namespace whatsit {

// A sketch with a margin, so that there are two sides to all of its outline.
inline constexpr int kTemplateMargin = 2;
inline constexpr int kTemplateSide = kSketchSide + 2 * kTemplateMargin;
inline constexpr int kTemplatePixels = kTemplateSide * kTemplateSide;

// Row by row.
using TemplatePlane = Eigen::Array<float, kTemplatePixels, 1>;
using TonePlanes = std::array<TemplatePlane, kToneBands>;

// Central differences. Those of the outermost pixels mean nothing.
struct PlaneGradient {
  PlaneGradient() = default;
  PlaneGradient(const TemplatePlane& plane, float gain);

  TemplatePlane x;
  TemplatePlane y;
};

struct ToneGradients {
  ToneGradients() = default;
  explicit ToneGradients(const TonePlanes& tones);

  std::array<PlaneGradient, kToneBands> bands;
  // The sum of all their squares.
  TemplatePlane energy;
};

// What a taught view should look like in a frame, whatever is behind it.
struct ViewTemplate {
  explicit ViewTemplate(const Sketch& sketch);

  TonePlanes tones;
  ToneGradients gradients;
  TemplatePlane coverage;
  // Of the object's box, which is centred.
  cv::Size2f sides;
  // How far each pixel's tone, and its gradient, are the object's own. Each sums to 1.
  TemplatePlane tone_weights;
  TemplatePlane gradient_weights;

  // False for a view that was taught by its box alone. Its coverage is that box.
  bool has_outline = false;
  // How much of the outline runs through each pixel, summing to 1, and its unit normal there.
  TemplatePlane outline_weights;
  PlaneGradient normals;
};

}  // namespace whatsit
