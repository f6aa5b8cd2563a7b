#include "core/search/alignment.h"

#include <opencv2/core.hpp>

namespace whatsit {
namespace {

// Interpolation blurs, so the level is a little finer than the sketch.
const PyramidLevel& LevelFor(std::span<const PyramidLevel> pyramid, const Overlay& overlay) {
  const float wanted = 0.75F * std::sqrt(std::abs(cv::determinant(overlay.axes)));
  return *std::ranges::min_element(pyramid, {}, [&](const PyramidLevel& level) {
    return std::abs(level.pixel_size.x - wanted);
  });
}

// Bilinear. Beyond the frame, its edge is repeated.
TonePlanes Sample(const PyramidLevel& level, const Overlay& overlay) {
  using Row = Eigen::Array<float, kTemplateSide, 1>;
  using Indices = Eigen::Array<int, kTemplateSide, 1>;
  constexpr float kHalf = (kTemplateSide - 1) / 2.F;
  const Row across = Row::LinSpaced(-kHalf, kHalf);
  const int cols = level.tones.cols;
  const float* pixels = level.tones[0]->val;
  const cv::Point2f scale(1 / level.pixel_size.x, 1 / level.pixel_size.y);
  TonePlanes planes;
  for (int row = 0; row < kTemplateSide; ++row) {
    const cv::Point2f middle = overlay.At({0, row - kHalf});
    const Row x =
        ((middle.x + overlay.axes(0, 0) * across) * scale.x - 0.5F).max(0).min(cols - 1.01F);
    const Row y = ((middle.y + overlay.axes(1, 0) * across) * scale.y - 0.5F)
                      .max(0)
                      .min(level.tones.rows - 1.01F);
    const Indices left = x.cast<int>();
    const Indices top = y.cast<int>();
    const Row rightward = x - left.cast<float>();
    const Row downward = y - top.cast<float>();
    for (int i = 0; i < kTemplateSide; ++i) {
      const float* above = pixels + 4 * (top[i] * cols + left[i]);
      const auto between = [&](const float* pair) -> Tone {
        return Tone::Map(pair) + rightward[i] * (Tone::Map(pair + 4) - Tone::Map(pair));
      };
      const Tone upper = between(above);
      const Tone tone = upper + downward[i] * (between(above + 4 * cols) - upper);
      for (int band = 0; band < kToneBands; ++band)
        planes[band][row * kTemplateSide + i] = tone[band];
    }
  }
  return planes;
}

// Other light shifts all tones alike, which is forgiven for the most part.
float ColourScore(const TonePlanes& seen, const ViewTemplate& view) {
  constexpr float kForgivenShare = 0.7F;
  constexpr float kMaxShift = 0.1F;
  constexpr float kSharpness = 80;
  TemplatePlane errors = TemplatePlane::Zero();
  for (int band = 0; band < kToneBands; ++band) {
    const auto difference = seen[band] - view.tones[band];
    const float shift = (view.tone_weights * difference).sum();
    errors += (difference - std::clamp(kForgivenShare * shift, -kMaxShift, kMaxShift)).square();
  }
  return (view.tone_weights / (1 + kSharpness * errors)).sum();
}

// Pixel by pixel, so that a few strong edges do not decide it.
float PatternScore(const ToneGradients& seen, const ViewTemplate& view) {
  const auto product = [&](int band) {
    return seen.bands[band].x * view.gradients.bands[band].x +
           seen.bands[band].y * view.gradients.bands[band].y;
  };
  constexpr float kFlatEnergy = 0.004F;
  return (view.gradient_weights * 2 * (product(0) + product(1) + product(2)) /
          (seen.energy + view.gradients.energy + kFlatEnergy))
      .sum();
}

// An edge across the outline counts against it, so that busy clutter scores nothing.
float OutlineScore(const ToneGradients& seen, const ViewTemplate& view) {
  constexpr float kFaintEnergy = 0.03F;
  const auto across = [&](int band) {
    return (seen.bands[band].x * view.normals.x + seen.bands[band].y * view.normals.y).square();
  };
  return (view.outline_weights * (2 * (across(0) + across(1) + across(2)) - seen.energy) /
          (seen.energy + kFaintEnergy))
      .sum();
}

// 0 for a view that is only scaled.
float Distortion(const cv::Matx22f& axes) {
  const cv::Vec3f strains(axes(0, 0) - axes(1, 1), axes(0, 1), axes(1, 0));
  return strains.dot(strains) / (axes(0, 0) * axes(1, 1));
}

Alignment CompareAt(const PyramidLevel& level, const ViewTemplate& view, const Overlay& overlay) {
  const TonePlanes seen = Sample(level, overlay);
  const ToneGradients gradients(seen);
  const float pattern = PatternScore(gradients, view);
  const float outline = view.has_outline ? OutlineScore(gradients, view) : pattern;
  return {overlay, 0.2F * ColourScore(seen, view) + 0.4F * pattern + 0.3F * outline -
                       0.25F * Distortion(overlay.axes)};
}

// A change of overlay in the sketch's own coordinates, which moves its edge by about a pixel.
struct Move {
  cv::Point2f shift;
  cv::Matx22f strain;
};

std::array<Move, 6> Moves() {
  constexpr float kStrain = 2.F / kSketchSide;
  return {{{.shift = {1, 0}},
           {.shift = {0, 1}},
           {.strain = {kStrain, 0, 0, 0}},
           {.strain = {0, 0, 0, kStrain}},
           {.strain = {0, 0, kStrain, 0}},
           {.strain = {0, kStrain, 0, 0}}}};
}

Overlay Moved(const Overlay& overlay, const Move& move, float step) {
  return {overlay.At(move.shift * step), overlay.axes * (cv::Matx22f::eye() + move.strain * step)};
}

}  // namespace

Alignment Align(std::span<const PyramidLevel> pyramid, const ViewTemplate& view,
                const Overlay& start, Effort effort) {
  const PyramidLevel& level = LevelFor(pyramid, start);
  Alignment best = CompareAt(level, view, start);
  const auto climb = [&](std::span<const Move> moves, float step) {
    for (const Move& move : moves) {
      for (const float signed_step : {step, -step}) {
        const Alignment tried = CompareAt(level, view, Moved(best.overlay, move, signed_step));
        if (tried.score <= best.score) continue;
        best = tried;
        break;
      }
    }
  };
  const std::array moves = Moves();
  if (effort == Effort::kRough) climb(std::span(moves).first(4), 0.7F);
  if (effort == Effort::kFine) {
    for (const float step : {0.6F, 0.35F}) climb(moves, step);
  }
  return best;
}

}  // namespace whatsit
