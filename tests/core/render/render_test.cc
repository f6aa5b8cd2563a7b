#include "core/render/render.h"

#include <gmock/gmock.h>

#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/base/angles.h"
#include "core/render/turntable.h"

namespace whatsit {
namespace {

constexpr int kKinds = 20;
constexpr Camera kCamera{200, 180, 70.25, 50.5};
const cv::Size kSize(150, 110);

Material Plain(const cv::Vec3b& colour) { return {cv::Mat3b(1, 1, colour)}; }

SyntheticObject Ball(float radius_metres) {
  const cv::Point3f radii(radius_metres, radius_metres, radius_metres);
  return {.parts = {{Ellipsoid(radii, 128), Plain({255, 255, 255})}}};
}

cv::Point2d Centroid(const cv::Mat1b& mask) {
  const cv::Moments moments = cv::moments(mask, true);
  return {moments.m10 / moments.m00, moments.m01 / moments.m00};
}

// Where a small ball at `position` appears, from the picture's centre, and how far away it is.
cv::Point3d Marker(const cv::Point3f& position, float angle_degrees, float elevation_degrees) {
  const SyntheticObject object{
      .parts = {{Moved(Ellipsoid({0.1F, 0.1F, 0.1F}), position), Plain({255, 0, 0})}},
      .radius_metres = 1.1F};
  const Sighting view = RenderOnTurntable(object, {angle_degrees, elevation_degrees});
  const cv::Point2d at = Centroid(view.region.mask);
  return {at.x - 63.5, at.y - 63.5, view.frame.depth_metres(cv::Point(at))};
}

TEST(Render, DepthAndOutlineOfASphereMatchRayCasting) {
  constexpr double kRadius = 0.2;
  const cv::Point3d centre(0.1, -0.05, 1.2);
  const SyntheticObject ball = Ball(kRadius);
  const Rendering rendering = Render({{&ball, {AboutX(40), centre}}}, kCamera, kSize, {});
  for (int y = 0; y < kSize.height; ++y) {
    for (int x = 0; x < kSize.width; ++x) {
      const cv::Point3d ray((x - kCamera.cx) / kCamera.fx, (y - kCamera.cy) / kCamera.fy, 1);
      const double miss = cv::norm(ray.cross(centre)) / cv::norm(ray);
      if (std::abs(miss - kRadius) < 3e-4) continue;  // The facets' own error.
      const double depth = rendering.frame.depth_metres(y, x);
      ASSERT_EQ(rendering.labels(y, x), miss < kRadius ? 1 : 0) << x << ", " << y;
      if (miss > kRadius) {
        ASSERT_EQ(depth, 0);
      } else {
        ASSERT_NEAR(cv::norm(ray * depth - centre), kRadius, 3e-4);
        ASSERT_LT(depth, ray.dot(centre) / ray.dot(ray)) << "the far side shows";
      }
    }
  }
}

TEST(Render, TheNearerObjectHidesTheFartherInEitherOrder) {
  const SyntheticObject ball = Ball(0.1F);
  const Placement near{&ball, {.translation = {0, 0, 1}}};
  const Placement far{&ball, {.translation = {0.1F, 0, 1.5F}}};
  const Rendering near_first = Render({near, far}, kCamera, kSize, {});
  const Rendering far_first = Render({far, near}, kCamera, kSize, {});
  EXPECT_EQ(near_first.labels(50, 80), 1);
  EXPECT_EQ(far_first.labels(50, 80), 2);
  EXPECT_EQ(near_first.labels(50, 94), 2);
  EXPECT_EQ(cv::norm(near_first.frame.rgb, far_first.frame.rgb), 0);
}

TEST(Render, ObjectsBehindOrBesideTheCameraLeaveTheBackdrop) {
  const SyntheticObject ball = Ball(0.1F);
  const Rendering rendering =
      Render({{&ball, {.translation = {0, 0, -1}}}, {&ball, {.translation = {50, 0, 0.05F}}}},
             kCamera, kSize, {1, 2, 3});
  EXPECT_EQ(cv::norm(rendering.frame.rgb, cv::Mat3b(kSize, cv::Vec3b(1, 2, 3))), 0);
}

TEST(Render, AnEdgePixelBlendsWithTheBackdrop) {
  const SyntheticObject slab{.parts = {{Box({0.2F, 0.2F, 1e-4F}), Plain({0, 0, 0})}}};
  // The slab's right edge falls at x = 90.25, so it covers three quarters of pixel 90.
  const cv::Mat3b rgb =
      Render({{&slab, {.translation = {0, 0, 1}}}}, kCamera, kSize, {200, 200, 200}).frame.rgb;
  EXPECT_EQ(rgb(50, 89)[0], 0);
  EXPECT_EQ(rgb(50, 90)[0], 50);
  EXPECT_EQ(rgb(50, 91)[0], 200);
}

TEST(Render, TextureFollowsPerspective) {
  // A box's face towards +x shows the left half of the texture, so this edge halves the face.
  cv::Mat3b texture(2, 400, cv::Vec3b(255, 0, 0));
  texture.colRange(100, 400) = cv::Vec3b(0, 0, 255);
  const SyntheticObject slab{.parts = {{Box({1e-4F, 1, 0.2F}), {texture}}}};
  const cv::Matx33f facing(0, 1, 0, 0, 0, -1, -1, 0, 0);
  const cv::Mat3b rgb =
      Render({{&slab, {facing * AboutZ(60), {0, 0, 1}}}}, kCamera, kSize, {}).frame.rgb;
  EXPECT_GT(rgb(50, 69)[0], rgb(50, 69)[2]);
  EXPECT_LT(rgb(50, 71)[0], rgb(50, 71)[2]);
}

TEST(Turntable, AtAngleZeroXPointsAtTheCameraYRightAndZUp) {
  EXPECT_NEAR(Marker({0, 0, 0}, 0, 0).z - Marker({1, 0, 0}, 0, 0).z, 1, 0.01);
  EXPECT_GT(Marker({0, 1, 0}, 0, 0).x, 40);
  EXPECT_LT(Marker({0, 0, 1}, 0, 0).y, -40);
}

TEST(Turntable, TheCameraMovesAnticlockwiseAndUp) {
  const cv::Point3f towards_camera(std::cos(Radians(35)) * std::cos(Radians(120)),
                                   std::cos(Radians(35)) * std::sin(Radians(120)),
                                   std::sin(Radians(35)));
  const cv::Point3d marker = Marker(towards_camera, 120, 35);
  EXPECT_NEAR(std::hypot(marker.x, marker.y), 0, 0.3);
  EXPECT_NEAR(Marker({0, 0, 0}, 120, 35).z - marker.z, 1, 0.01);
}

TEST(Turntable, EveryKindFitsThePictureFromEverySide) {
  for (int category = 0; category < 3 * kKinds; ++category) {
    const SyntheticObject object = MakeSyntheticObject(1, category, category % 4);
    const cv::Size size = category % 2 == 0 ? cv::Size(160, 100) : cv::Size(90, 131);
    const cv::Mat1b mask =
        RenderOnTurntable(object, {47.0F * category, 3.0F * category - 90, size}).region.mask;
    const cv::Rect inside(1, 1, size.width - 2, size.height - 2);
    EXPECT_GT(cv::countNonZero(mask), 100) << object.instance;
    EXPECT_EQ(cv::countNonZero(mask(inside)), cv::countNonZero(mask)) << object.instance;
  }
}

TEST(Turntable, DepthMeasuresTheStatedExtent) {
  const SyntheticObject box = MakeSyntheticObject(5, 2, 0);
  ASSERT_EQ(box.category, "box");
  const Sighting front = RenderOnTurntable(box, {0, 0, {400, 400}});
  const cv::Rect outline = cv::boundingRect(front.region.mask);
  const double metres_per_pixel = front.frame.depth_metres(200, 200) / front.frame.camera->fx;
  EXPECT_NEAR(outline.width * metres_per_pixel, box.extent_metres.y, metres_per_pixel);
  EXPECT_NEAR(outline.height * metres_per_pixel, box.extent_metres.z, metres_per_pixel);
}

cv::Mat3b Look(uint64_t seed, int category, int instance, float angle_degrees = 30) {
  return RenderOnTurntable(MakeSyntheticObject(seed, category, instance), {angle_degrees})
      .frame.rgb;
}

TEST(SyntheticObject, DependsOnItsThreeArgumentsAlone) {
  for (int category = 0; category < kKinds; ++category) {
    const cv::Mat3b picture = Look(7, category, 3);
    EXPECT_GT(cv::norm(picture, Look(8, category, 3)), 0);
    EXPECT_GT(cv::norm(picture, Look(7, category + kKinds, 3)), 0);
    EXPECT_GT(cv::norm(picture, Look(7, category, 4)), 0);
    EXPECT_EQ(cv::norm(picture, Look(7, category, 3)), 0);
  }
}

TEST(SyntheticObject, NamesAreUniqueAndReadable) {
  std::set<std::string> names;
  for (int i = 0; i < 250 * 12; ++i) names.insert(MakeSyntheticObject(1, i / 12, i % 12).instance);
  EXPECT_EQ(names.size(), 250 * 12);
  EXPECT_EQ(MakeSyntheticObject(1, 0, 0).instance, "mug-1");
  EXPECT_EQ(MakeSyntheticObject(1, kKinds + 1, 4).category, "car2");
}

TEST(SyntheticObject, InstancesOfACategoryAreCloserInShapeThanOthersOfTheirKind) {
  const auto outline = [](int category, int instance) {
    return RenderOnTurntable(MakeSyntheticObject(2, category, instance), {30}).region.mask;
  };
  double within = 0;
  double between = 0;
  for (int category = 0; category < 2 * kKinds; ++category) {
    within += cv::norm(outline(category, 0), outline(category, 1), cv::NORM_L1);
    between += cv::norm(outline(category, 0), outline(category + kKinds, 1), cv::NORM_L1);
  }
  EXPECT_LT(within, 0.75 * between);
}

TEST(SyntheticObject, MostLookDifferentFromBehind) {
  int different = 0;
  for (int category = 0; category < 100; ++category) {
    different += cv::norm(Look(3, category, 0), Look(3, category, 0, 210), cv::NORM_INF) > 30;
  }
  EXPECT_GE(different, 85);
}

}  // namespace
}  // namespace whatsit
