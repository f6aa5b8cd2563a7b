#include "core/manifold/eigenspace.h"

#include <gmock/gmock.h>

#include <cmath>

#include "core/manifold/resample.h"
#include "core/manifold/sorted_search.h"
#include "core/math/decompositions.h"

namespace whatsit {
namespace {

// Column i has the deviation decay^i.
Matrix RandomPoints(int rows, int cols, float decay, Random random) {
  Matrix points(rows, cols);
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) points(row, col) = random.Normal() * std::pow(decay, col);
  }
  return points;
}

Cutout TwoColours(int side, const cv::Vec3b& inside, const cv::Vec3b& outside) {
  Cutout cutout{
      cv::Mat3b(side, side, outside), cv::Mat1b(side, side, uint8_t{0}), {0, 0, side, side}};
  cutout.rgb.rowRange(0, side / 2) = inside;
  cutout.mask.rowRange(0, side / 2) = 255;
  return cutout;
}

TEST(NormaliseAppearance, IgnoresSizeBrightnessAndBackgroundButKeepsColour) {
  const Matrix appearance = NormaliseAppearance(TwoColours(128, {40, 20, 40}, {0, 0, 0}));
  EXPECT_NEAR(appearance.row(0).norm(), 2.0 / 3, 1e-3);
  EXPECT_NEAR(appearance.row(1).norm(), 1.0 / 3, 1e-3);
  EXPECT_TRUE(appearance.isApprox(
      NormaliseAppearance(TwoColours(256, {200, 100, 200}, {9, 250, 9})), 1e-3F));
  EXPECT_TRUE(NormaliseAppearance(TwoColours(64, {0, 0, 0}, {0, 0, 0})).isZero());
}

TEST(EigenspaceLearner, BatchesGiveTheEigenspaceOfAllSamples) {
  Matrix samples = RandomPoints(500, 200, 0.95F, Random(1));
  samples.col(150) += Vector::LinSpaced(500, 0, 5).transpose();  // Shows only between batches.
  EigenspaceLearner learner;
  for (int first = 0; first < 500; first += 50)
    learner.Add(samples.middleRows(first, 50), Random(2));
  const Eigenspace space = learner.Finish();

  const Matrix centred = samples.rowwise() - samples.colwise().mean();
  const Vector exact = SymmetricEigenpairs(centred.transpose() * centred).values;
  const float least_residual = exact.tail(200 - kEigenspaceDimensions).sum();
  float residual = 0;
  for (const Vector sample : samples.rowwise()) residual += space.Project(sample).residual;
  EXPECT_NEAR(residual / least_residual, 1, 0.005);
  EXPECT_TRUE(space.mean.isApprox(samples.colwise().mean(), 1e-4F));
  EXPECT_TRUE((space.axes * space.axes.transpose()).isIdentity(1e-3F));
}

TEST(EigenspaceLearner, OneSampleSpansNothing) {
  EigenspaceLearner learner;
  learner.Add(Matrix::Ones(1, 400), Random(1));
  const auto [coordinates, residual] = learner.Finish().Project(Vector::Zero(400));
  EXPECT_EQ(coordinates, Vector::Zero(kEigenspaceDimensions));
  EXPECT_FLOAT_EQ(residual, 400);
}

TEST(SortedSearch, AgreesWithBruteForce) {
  const Matrix points = RandomPoints(2000, 30, 0.8F, Random(1));
  const Matrix queries = RandomPoints(200, 30, 0.8F, Random(2));
  const SortedSearch search(points);
  for (const Vector query : queries.rowwise()) {
    int row = 0;
    const float distance = (points.rowwise() - query).rowwise().norm().minCoeff(&row);
    EXPECT_FALSE(search.Closest(query, 0.999F * distance));
    for (const float epsilon : {1.001F * distance, 100.F}) {
      const auto closest = search.Closest(query, epsilon);
      ASSERT_TRUE(closest);
      EXPECT_EQ(closest->row, row);
      EXPECT_NEAR(closest->squared_distance, distance * distance, 1e-4);
    }
  }
}

Vector OnCircle(float degrees) {
  return Eigen::RowVector2f(5 + std::cos(Radians(degrees)), std::sin(Radians(degrees)));
}

ManifoldSamples ResampleArc(int count, float step_degrees) {
  Matrix views(count, 2);
  std::vector<Viewpoint> viewpoints;
  for (int i = 0; i < count; ++i) {
    views.row(i) = OnCircle(i * step_degrees);
    viewpoints.push_back({i * step_degrees});
  }
  return ResampleManifold(views, viewpoints);
}

TEST(ResampleManifold, RecoversACircleFromTwelvePoints) {
  const ManifoldSamples samples = ResampleArc(12, 30);
  ASSERT_EQ(samples.points.rows(), 12 + 360);
  for (int i = 0; i < samples.points.rows(); ++i) {
    // Straight lines between the points would be 0.034 off.
    EXPECT_LT((samples.points.row(i) - OnCircle(*samples.viewpoints[i].angle_degrees)).norm(),
              0.008);
  }
}

TEST(ResampleManifold, LeavesAGapEmpty) {
  const ManifoldSamples samples = ResampleArc(7, 30);
  ASSERT_EQ(samples.points.rows(), std::ssize(samples.viewpoints));
  EXPECT_GT(samples.points.rows(), 180);
  for (const Viewpoint& viewpoint : samples.viewpoints) {
    EXPECT_GT(DegreesBetween(*viewpoint.angle_degrees, 270), 70);
  }
}

}  // namespace
}  // namespace whatsit
