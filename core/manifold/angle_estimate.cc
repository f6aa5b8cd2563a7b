#include "core/manifold/angle_estimate.h"

#include <algorithm>
#include <cmath>

namespace whatsit {
namespace {

// Residuals below this are rounding and sensor noise, and tell nothing apart.
constexpr float kNoise = 2e-4F;
// An angle whose residual is within this factor of the least may be the truth.
constexpr float kPlausibleRatio = 1.65F;
// No taught angle is known better.
constexpr float kLeastStddevDegrees = 0.4F;
constexpr float kMaxTrustedStddevDegrees = 30;

// (least / residual)^(n / 2): a Gaussian of unknown variance in n = 20 effective dimensions.
float Likelihood(float residual, float least) {
  const float ratio = (least + kNoise) / (residual + kNoise);
  const float fourth = (ratio * ratio) * (ratio * ratio);
  return fourth * fourth * (ratio * ratio);
}

// Residuals round the circle. A step may be any integer, and wraps.
class Profile {
 public:
  Profile(const Vector& residuals, const AnglePrior& prior)
      : residuals_(residuals), prior_(prior) {}

  int size() const { return static_cast<int>(residuals_.size()); }
  float Degrees(float step) const { return WrapDegrees(step * 360 / size()); }
  bool Taught(int step) const { return prior_.taught[Wrap(step)]; }
  float At(int step) const { return residuals_[Wrap(step)]; }

  // On the parabola through a step and its neighbours.
  float At(int step, float offset) const {
    return std::max(0.F, At(step) + offset * (Slope(step) + offset * Curvature(step) / 2));
  }
  float OffsetOfMinimum(int step) const {
    return Curvature(step) > 0 ? std::clamp(-Slope(step) / Curvature(step), -0.5F, 0.5F) : 0;
  }
  float Minimum(int step) const { return At(step, OffsetOfMinimum(step)); }
  float DegreesOfMinimum(int step) const { return Degrees(step + OffsetOfMinimum(step)); }

 private:
  int Wrap(int step) const { return (step % size() + size()) % size(); }
  float Slope(int step) const { return (At(step + 1) - At(step - 1)) / 2; }
  float Curvature(int step) const { return At(step + 1) + At(step - 1) - 2 * At(step); }

  const Vector& residuals_;
  const AnglePrior& prior_;
};

// The best taught angle, followed into a gap if the residual goes on falling there. Deep in a gap
// the manifold is the mean view, which resembles every view and must not win by that.
int BestStep(const Profile& profile) {
  int best = -1;
  for (int step = 0; step < profile.size(); ++step) {
    if (profile.Taught(step) && (best < 0 || profile.At(step) < profile.At(best))) best = step;
  }
  for (const int direction : {-1, 1}) {
    while (profile.At(best + direction) < profile.At(best)) best += direction;
  }
  return best;
}

// The steps from `first` to `last`.
struct Valley {
  int first;
  int last;
};

// Reaches out from `best` over all that is plausible, and on up to the next ridge.
Valley ValleyAround(const Profile& profile, int best, float plausible) {
  const auto continues = [&](int from, int to) {
    return profile.Taught(to) &&
           (profile.At(to) >= profile.At(from) || profile.At(from) <= plausible);
  };
  Valley valley{best, best};
  const auto has_room = [&] { return valley.last - valley.first + 1 < profile.size(); };
  while (has_room() && continues(valley.last, valley.last + 1)) ++valley.last;
  while (has_room() && continues(valley.first, valley.first - 1)) --valley.first;
  return valley;
}

// The lowest point of each plausible stretch outside the valley, lowest first.
std::vector<float> Alternatives(const Profile& profile, const Valley& valley, float plausible) {
  std::vector<int> steps;
  bool in_stretch = false;
  for (int step = valley.last + 1; step < valley.first + profile.size(); ++step) {
    const bool is_plausible = profile.Taught(step) && profile.At(step) <= plausible;
    if (is_plausible && !in_stretch) steps.push_back(step);
    if (is_plausible && profile.At(step) < profile.At(steps.back())) steps.back() = step;
    in_stretch = is_plausible;
  }
  std::ranges::stable_sort(steps, {}, [&](int step) { return profile.Minimum(step); });
  std::vector<float> degrees(steps.size());
  std::ranges::transform(steps, degrees.begin(),
                         [&](int step) { return profile.DegreesOfMinimum(step); });
  return degrees;
}

// Probability that has not been normalised, and its second moment about the estimate.
struct Moments {
  void Add(float weight, float error_degrees) {
    mass += weight;
    squares += weight * error_degrees * error_degrees;
  }

  float mass = 0;
  float squares = 0;
};

}  // namespace

ManifoldAngle EstimateAngle(const Vector& residuals, const AnglePrior& prior) {
  const Profile profile(residuals, prior);
  const int best = BestStep(profile);
  const float plausible = kPlausibleRatio * profile.At(best) + prior.twin_tolerance + kNoise;
  const Valley valley = ValleyAround(profile, best, plausible);
  ManifoldAngle angle{.degrees = profile.DegreesOfMinimum(best),
                      .alternatives_degrees = Alternatives(profile, valley, plausible)};

  const float least = profile.Minimum(best);
  const auto error = [&](float step) {
    return DegreesBetween(profile.Degrees(step), angle.degrees);
  };
  Moments taught;
  for (int step = valley.first; step <= valley.last; ++step) {
    if (!profile.Taught(step) || profile.At(step) > 4 * plausible) continue;
    for (const float offset : {-1.F / 3, 0.F, 1.F / 3}) {
      taught.Add(Likelihood(profile.At(step, offset), least) / 3, error(step + offset));
    }
  }
  Moments untaught;
  const float chance = std::clamp(Likelihood(prior.untaught_residual, least), 1e-20F, 1e20F);
  for (int step = 0; step < profile.size(); ++step) {
    if (!prior.taught[step]) untaught.Add(chance, error(step));
  }
  const float variance = (taught.squares + untaught.squares) / (taught.mass + untaught.mass);
  angle.stddev_degrees = std::sqrt(variance + kLeastStddevDegrees * kLeastStddevDegrees);
  angle.trusted = taught.mass > untaught.mass && angle.stddev_degrees <= kMaxTrustedStddevDegrees;
  return angle;
}

}  // namespace whatsit
