#include "core/features/sketch.h"

#include <Eigen/Core>
#include <algorithm>

namespace whatsit {
namespace {

constexpr int kCells = kSketchSide * kSketchSide;

// Values run from 0 to 1.
using Plane = Eigen::Array<float, kSketchSide, kSketchSide, Eigen::RowMajor>;

// The object on black.
struct Planes {
  explicit Planes(const Sketch& sketch) {
    using Bytes = Eigen::Array<uint8_t, kSketchSide, kSketchSide, Eigen::RowMajor>;
    const auto plane = [&](int index) -> Plane {
      return Eigen::Map<const Bytes>(&sketch[index * kCells]).cast<float>() * (1.F / 255);
    };
    coverage = plane(3);
    for (int band = 0; band < 3; ++band) bands[band] = plane(band) * coverage;
  }

  std::array<Plane, 3> bands;
  Plane coverage;
};

// Each cell's neighbours, or the cell itself at the edge.
struct Neighbours {
  explicit Neighbours(const Plane& plane) : left(plane), right(plane), up(plane), down(plane) {
    constexpr int kRest = kSketchSide - 1;
    left.rightCols<kRest>() = plane.leftCols<kRest>();
    right.leftCols<kRest>() = plane.rightCols<kRest>();
    up.bottomRows<kRest>() = plane.topRows<kRest>();
    down.topRows<kRest>() = plane.bottomRows<kRest>();
  }

  Plane left;
  Plane right;
  Plane up;
  Plane down;
};

// Divides each band of `seen` by the gain that best explains it, giving less and less weight to the
// cells that no gain explains.
void MatchLight(Planes& seen, const Planes& taught) {
  constexpr int kRounds = 3;
  constexpr float kUnitGainWeight = 0.3F;
  constexpr float kOutlierSquaredError = 0.01F;
  const Plane shared = seen.coverage * taught.coverage;
  Plane weights = shared;
  std::array<float, 3> inverse_gains{};
  for (int round = 0; round < kRounds; ++round) {
    Plane errors = Plane::Zero();
    for (int band = 0; band < 3; ++band) {
      const Plane& x = seen.bands[band];
      const Plane& y = taught.bands[band];
      const float gain =
          ((weights * x * y).sum() + kUnitGainWeight) / ((weights * y * y).sum() + kUnitGainWeight);
      inverse_gains[band] = 1 / std::clamp(gain, 0.6F, 1.6F);
      errors += (x * inverse_gains[band] - y).square();
    }
    weights = shared / (1 + errors * (1 / kOutlierSquaredError)).square();
  }
  for (int band = 0; band < 3; ++band) seen.bands[band] *= inverse_gains[band];
}

}  // namespace

Sketch MakeSketch(const Crop& crop) {
  const cv::Mat3b rgb = Resize(crop.rgb, {kSketchSide, kSketchSide});
  const cv::Mat1b coverage = Resize(crop.coverage, {kSketchSide, kSketchSide});
  Sketch sketch;
  for (int cell = 0; cell < kCells; ++cell) {
    for (int band = 0; band < 3; ++band) sketch[band * kCells + cell] = rgb(cell)[band];
    sketch[3 * kCells + cell] = coverage(cell);
  }
  return sketch;
}

float SketchAgreement(const Sketch& seen, const Sketch& taught) {
  constexpr float kColourSquaredError = 0.004F;
  constexpr float kFlatEdgeEnergy = 0.005F;
  Planes seen_planes(seen);
  const Planes taught_planes(taught);
  MatchLight(seen_planes, taught_planes);

  Plane colour_errors = Plane::Zero();
  Plane edge_products = Plane::Zero();
  Plane edge_energies = Plane::Constant(kFlatEdgeEnergy);
  for (int band = 0; band < 3; ++band) {
    const Plane& x = seen_planes.bands[band];
    const Plane& y = taught_planes.bands[band];
    const Neighbours nx(x);
    const Neighbours ny(y);
    // No error within what a shift by half a cell can give.
    const Plane low = (y + y.min(ny.left).min(ny.right).min(ny.up).min(ny.down)) / 2;
    const Plane high = (y + y.max(ny.left).max(ny.right).max(ny.up).max(ny.down)) / 2;
    colour_errors += (x - x.max(low).min(high)).square();
    edge_products +=
        (nx.right - nx.left) * (ny.right - ny.left) + (nx.down - nx.up) * (ny.down - ny.up);
    edge_energies += (nx.right - nx.left).square() + (nx.down - nx.up).square() +
                     (ny.right - ny.left).square() + (ny.down - ny.up).square();
  }
  const Plane edges = (2 * edge_products / edge_energies).max(0).square();
  const Plane colours = (colour_errors * (-1 / kColourSquaredError)).max(-30).exp();
  // Cells on the outline are partly background.
  const Plane weights = taught_planes.coverage.square().square();
  return (weights * edges * colours).sum() / (weights.sum() + 1e-3F);
}

}  // namespace whatsit
