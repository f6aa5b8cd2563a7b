#include "core/search/look_alikes.h"

#include "core/base/random.h"
#include "core/math/kernels.h"
#include "core/math/matrix.h"
#include "core/search/tone.h"

namespace whatsit {
namespace {

constexpr int kCells = kSketchSide * kSketchSide;
constexpr int kMaxCandidates = 12000;

// Tone and coverage at half the resolution: four numbers for every four cells.
Vector Summary(const Sketch& sketch) {
  const Tone grey(0.6F, 0, 0, 0);
  constexpr float kCoverageWeight = 0.5F;
  Vector summary(kCells);
  float* out = summary.data();
  for (int y = 0; y < kSketchSide; y += 2) {
    for (int x = 0; x < kSketchSide; x += 2, out += 4) {
      const auto mean = [&](int plane) {
        const uint8_t* at = &sketch[plane * kCells + y * kSketchSide + x];
        return (at[0] + at[1] + at[kSketchSide] + at[kSketchSide + 1]) / 4.F;
      };
      Tone tone = ToTone(mean(0), mean(1), mean(2)) - grey;
      tone[3] = kCoverageWeight;
      Tone::Map(out) = tone * (mean(3) / 255);
    }
  }
  return summary;
}

}  // namespace

// Each group starts from a random candidate that is far from those before it. The very farthest
// would be an oddity, and stand for few.
std::vector<LookAlikes> GroupLookAlikes(std::span<const Sketch* const> sketches, int count) {
  // Closer than this, two views are the same to a scan.
  constexpr float kSameGap = 0.01F;
  const std::vector<int> candidates = Random(0).Sample(kMaxCandidates, sketches.size());
  const int total = static_cast<int>(candidates.size());
  Matrix summaries(total, kCells);
  for (int i = 0; i < total; ++i) summaries.row(i) = Summary(*sketches[candidates[i]]);
  const Eigen::ArrayXf squares = summaries.rowwise().squaredNorm();
  // Thin and dull objects are never far from anything, and would be left out.
  const Eigen::ArrayXf weights = (squares + 1).rsqrt();

  std::vector<LookAlikes> groups;
  Eigen::ArrayXf gaps = Eigen::ArrayXf::Constant(total, kCells);
  Eigen::ArrayXi nearest = Eigen::ArrayXi::Zero(total);
  Eigen::ArrayXf dots(total);
  while (std::ssize(groups) < std::min(count, total) && gaps.maxCoeff() > kSameGap) {
    const float far = std::max(kSameGap, gaps.maxCoeff() / 4);
    const auto next =
        std::find_if(gaps.begin(), gaps.end(), [&](float gap) { return gap > far; }) - gaps.begin();
    kernels::Dots(summaries.data(), total, kCells, &summaries(next, 0), dots.data());
    const Eigen::ArrayXf distances = (squares - 2 * dots + squares[next]) * weights;
    nearest = (distances < gaps).select(static_cast<int>(groups.size()), nearest);
    gaps = gaps.min(distances);
    groups.push_back({sketches[candidates[next]]});
  }
  for (int i = 0; i < total; ++i) {
    if (gaps[i] > kSameGap) groups[nearest[i]].push_back(sketches[candidates[i]]);
  }
  return groups;
}

}  // namespace whatsit
