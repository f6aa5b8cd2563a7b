#include "core/manifold/pose_manifold.h"

#include <gmock/gmock.h>

#include <cmath>

#include "core/base/random.h"
#include "core/manifold/knots.h"

namespace whatsit {
namespace {

using ::testing::FloatNear;
using ::testing::IsEmpty;
using ::testing::Optional;
using ::testing::UnorderedElementsAre;

constexpr int kDimensions = 64;

// A smooth random function of the viewpoint that repeats `symmetry` times a turn; 0: never changes.
Vector Truth(float angle_degrees, float elevation_degrees = 0, int symmetry = 1) {
  Random random(1);
  Vector features(kDimensions);
  for (int i = 0; i < kDimensions; ++i) {
    const float by_angle = (1 + i % 3) * symmetry * Radians(angle_degrees);
    const float by_elevation = random.Uniform(-2, 2) * Radians(elevation_degrees);
    features[i] = 2 + std::cos(by_angle + by_elevation + random.Uniform(0, 7));
  }
  return features.normalized();
}

Vector Noisy(Vector features, float deviation, Random& random) {
  for (float& feature : features) feature += deviation * random.Normal();
  return features.normalized();
}

struct Views {
  void Add(const Vector& features, Viewpoint viewpoint) {
    rows.conservativeResize(rows.rows() + 1, kDimensions);
    rows.bottomRows(1) = features;
    viewpoints.push_back(viewpoint);
  }
  Views& Arc(int first, int last, int step, std::optional<float> elevation = {}, int symmetry = 1) {
    for (int angle = first; angle <= last; angle += step) {
      Add(Truth(angle, elevation.value_or(0), symmetry), {WrapDegrees(angle), elevation});
    }
    return *this;
  }
  PoseManifold Manifold() const { return {QuantisedMatrix(rows), viewpoints}; }

  Matrix rows;
  std::vector<Viewpoint> viewpoints;
};

void ExpectAngle(const ManifoldMatch& match, float degrees, float tolerance_degrees) {
  ASSERT_TRUE(match.angle) << degrees;
  EXPECT_LE(DegreesBetween(match.angle->degrees, degrees), tolerance_degrees) << degrees;
  EXPECT_GE(match.angle->degrees, 0);
  EXPECT_LT(match.angle->degrees, 360);
  EXPECT_TRUE(match.angle->trusted) << degrees;
}

TEST(PoseManifold, FindsAnglesBetweenViewsAndAcrossZero) {
  const PoseManifold manifold = Views().Arc(7, 359, 20).Manifold();
  for (int angle = 0; angle < 360; ++angle) {
    const ManifoldMatch match = manifold.Match(Truth(angle + 0.5F));
    ExpectAngle(match, angle + 0.5F, 0.4F);
    EXPECT_GT(match.similarity, 0.999);
    EXPECT_LE(DegreesBetween(*manifold.viewpoints()[match.view].angle_degrees, angle), 12);
    EXPECT_THAT(match.angle->alternatives_degrees, IsEmpty());
    EXPECT_EQ(match.elevation_degrees, std::nullopt);
  }
}

TEST(PoseManifold, TakesUnevenAndRepeatedAngles) {
  Views views;
  Random random(2);
  for (const float angle :
       {0, 0, 0, 4, 31, 55, 56, 90, 118, 140, 171, 200, 200, 228, 260, 283, 310, 338, 359}) {
    views.Add(Noisy(Truth(angle), 0.001F, random), {angle});
  }
  const PoseManifold manifold = views.Manifold();
  for (int angle = 0; angle < 360; angle += 7)
    ExpectAngle(manifold.Match(Truth(angle)), angle, 1.5F);
}

TEST(PoseManifold, InterpolatesBetweenRingsAndNamesTheNearest) {
  const PoseManifold manifold =
      Views().Arc(0, 359, 15, 10).Arc(5, 359, 20, 40).Arc(0, 359, 30, 70).Manifold();
  for (int angle = 0; angle < 360; angle += 13) {
    for (const auto& [elevation, nearest] : {std::pair(17.F, 10.F), {33, 40}, {63, 70}}) {
      const ManifoldMatch match = manifold.Match(Truth(angle, elevation));
      ExpectAngle(match, angle, 1.5F);
      EXPECT_THAT(match.elevation_degrees, Optional(nearest));
    }
  }
}

TEST(PoseManifold, KeepsAnglesApartWhenSeenFromStraightAbove) {
  ExpectAngle(Views().Arc(0, 359, 20, 90).Manifold().Match(Truth(133, 90)), 133, 0.5F);
}

TEST(PoseManifold, MergesAThousandScatteredViews) {
  Views views;
  Random random(3);
  for (int i = 0; i < 1000; ++i) {
    const float angle = random.Uniform(0, 360);
    const float elevation = random.Uniform(0, 60);
    views.Add(Truth(angle, elevation), {angle, elevation});
  }
  EXPECT_LE(GroupIntoKnots(views.rows, views.viewpoints).size(), kMaxKnots);
  const PoseManifold manifold = views.Manifold();
  for (int angle = 0; angle < 360; angle += 17)
    ExpectAngle(manifold.Match(Truth(angle, 25)), angle, 1);
}

TEST(PoseManifold, TakesViewsWithoutAngleOrElevationInAnyMix) {
  Views views;
  views.Arc(0, 359, 40, 10).Arc(0, 359, 20, 60);
  for (int angle = 20; angle < 360; angle += 40) views.Add(Truth(angle, 10), {angle});
  views.Add(Truth(77, 10), {});
  const PoseManifold manifold = views.Manifold();
  for (const float angle : {27, 77, 250}) {
    const ManifoldMatch match = manifold.Match(Truth(angle, 10));
    ExpectAngle(match, angle, 1);
    EXPECT_THAT(match.elevation_degrees, Optional(10));
  }
}

TEST(PoseManifold, GivesNoAngleIfNoneWasTaught) {
  Views views;
  views.Add(Truth(0), {.elevation_degrees = 5});
  views.Add(Truth(90), {.elevation_degrees = 30});
  const ManifoldMatch match = views.Manifold().Match(Truth(80));
  EXPECT_FALSE(match.angle);
  EXPECT_EQ(match.view, 1);
  EXPECT_NEAR(match.similarity, Truth(80).dot(Truth(90)), 2e-3);
  EXPECT_THAT(match.elevation_degrees, Optional(30));
}

TEST(PoseManifold, DistrustsASideThatWasTaughtOnlyWithoutAngles) {
  Views views;
  Random random(4);
  const Vector underside = Noisy(Truth(50), 0.04F, random);
  views.Arc(0, 359, 20).Add(underside, {});
  EXPECT_FALSE(views.Manifold().Match(underside).angle->trusted);
}

TEST(PoseManifold, OneViewGivesItsOwnAngleOnlyNearby) {
  const PoseManifold manifold = Views().Arc(100, 100, 1).Manifold();
  ExpectAngle(manifold.Match(Truth(103)), 100, 0);
  EXPECT_FALSE(manifold.Match(Truth(190)).angle->trusted);
}

TEST(PoseManifold, DoesNotBridgeAGap) {
  const PoseManifold manifold = Views().Arc(-90, 90, 15).Manifold();
  for (int angle = -85; angle < 90; angle += 10)
    ExpectAngle(manifold.Match(Truth(angle)), angle, 1);
  for (int angle = 130; angle <= 230; angle += 10) {
    const ManifoldAngle estimate = *manifold.Match(Truth(angle)).angle;
    EXPECT_FALSE(estimate.trusted) << angle;
    EXPECT_GT(estimate.stddev_degrees, 30) << angle;
  }
}

TEST(PoseManifold, ListsTheOtherAnglesOfASymmetricObject) {
  // 11 does not divide a third of a turn, so the three angles fall differently between views.
  const PoseManifold manifold = Views().Arc(0, 359, 11, {}, 3).Manifold();
  for (const float truth : {22, 50, 93}) {
    const ManifoldAngle angle = *manifold.Match(Truth(truth, 0, 3)).angle;
    std::vector<float> all = angle.alternatives_degrees;
    all.push_back(angle.degrees);
    EXPECT_THAT(all, UnorderedElementsAre(FloatNear(truth, 1), FloatNear(truth + 120, 1),
                                          FloatNear(truth + 240, 1)));
    EXPECT_LT(angle.stddev_degrees, 3);
  }
}

TEST(PoseManifold, DistrustsTheAngleOfARoundObject) {
  const ManifoldAngle angle =
      *Views().Arc(0, 359, 20, {}, 0).Manifold().Match(Truth(0, 0, 0)).angle;
  EXPECT_FALSE(angle.trusted);
  EXPECT_NEAR(angle.stddev_degrees, 360 / std::sqrt(12.F), 3);
}

TEST(PoseManifold, DeviationFollowsTheErrorAsNoiseGrows) {
  const PoseManifold manifold = Views().Arc(0, 359, 15).Manifold();
  Random random(5);
  for (const float noise : {0.01F, 0.03F}) {
    constexpr int kTrials = 300;
    float squares = 0;
    for (int i = 0; i < kTrials; ++i) {
      const float truth = random.Uniform(0, 360);
      const ManifoldAngle angle = *manifold.Match(Noisy(Truth(truth), noise, random)).angle;
      squares += std::pow(DegreesBetween(angle.degrees, truth) / angle.stddev_degrees, 2.F);
    }
    // This noise has 64 dimensions where 20 are assumed, which makes the ratio sqrt(17 / 64).
    EXPECT_NEAR(std::sqrt(squares / kTrials), 0.52, 0.12) << noise;
  }
}

TEST(PoseManifold, PrefersTheFirstReadingUnlessAnotherIsClearlyCloser) {
  const PoseManifold manifold = Views().Arc(0, 359, 15).Manifold();
  Random random(6);
  const Vector first = Noisy(Truth(30), 0.02F, random);
  const Vector as_close = (first - Truth(30)) * 0.95F + Truth(90);
  ExpectAngle(manifold.MatchBest(std::vector<Vector>{first, as_close.normalized()}), 30, 6);
  ExpectAngle(manifold.MatchBest(std::vector<Vector>{first, Truth(90), first}), 90, 1);
}

}  // namespace
}  // namespace whatsit
