#include "core/scene/gaze.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "core/base/angles.h"
#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

constexpr float kMinDegreesFromVertical = 10;
// A smaller turn changes the picture less than resampling it does.
constexpr float kMinTurnDegrees = 2;
// Twice that of the crop that is made from it.
constexpr int kMaxObjectSide = 128;
// No pinhole picture reaches 85 degrees from where the gaze rests.
constexpr float kMinForward = 0.09F;

// The picture's x axis, carried to `forward` by the shortest turn.
cv::Point3f UnrolledRight(const cv::Point3f& forward) {
  const float lean = forward.x / (1 + forward.z);
  return {1 - lean * forward.x, -lean * forward.y, -forward.x};
}

cv::Matx33f FromColumns(const cv::Point3f& x, const cv::Point3f& y, const cv::Point3f& z) {
  return {x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z};
}

// Points around the object: the corners of its mask's hull or, failing that, the oval in its box.
std::vector<cv::Point> Rim(const Cutout& cutout) {
  std::vector<cv::Point> rim;
  const cv::Rect& box = cutout.box;
  if (cutout.mask.empty()) {
    cv::ellipse2Poly(CentreOf(box), box.size() / 2, 0, 0, 360, 10, rim);
    return rim;
  }
  for (int y = box.y; y < box.br().y; ++y) {
    const uint8_t* row = cutout.mask[y];
    int first = box.x;
    int last = box.br().x - 1;
    while (first <= last && row[first] == 0) ++first;
    while (first < last && row[last] == 0) --last;
    if (first <= last) rim.insert(rim.end(), {{first, y}, {last, y}});
  }
  return rim;
}

// Sets the camera and the box of the turned cutout, and returns the size of its picture.
cv::Size FrameTurned(const Cutout& cutout, const cv::Matx33f& camera_from_gaze, Cutout& turned) {
  std::vector<cv::Point2f> rim;
  cv::Point2f low(1e9F, 1e9F);
  cv::Point2f high = -low;
  for (const cv::Point& pixel : Rim(cutout)) {
    const cv::Point3f ray = camera_from_gaze.t() * Normalised(RayThrough(*cutout.camera, pixel));
    const cv::Point2f slope = cv::Point2f(ray.x, ray.y) / std::max(ray.z, kMinForward);
    low = {std::min(low.x, slope.x), std::min(low.y, slope.y)};
    high = {std::max(high.x, slope.x), std::max(high.y, slope.y)};
  }
  const cv::Point2f span = high - low;
  const double focal = std::min<double>(std::max(cutout.camera->fx, cutout.camera->fy),
                                        (kMaxObjectSide - 1) / std::max(span.x, span.y));
  const cv::Size size(cvRound(span.x * focal) + 1, cvRound(span.y * focal) + 1);
  // Without a mask, training loosens the box into its surroundings.
  const int margin = cutout.mask.empty() ? LongerSide(size) / 4 : 3;
  turned.camera = Camera{focal, focal, margin - low.x * focal, margin - low.y * focal};
  turned.box = cv::Rect({margin, margin}, size);
  return size + cv::Size(2 * margin, 2 * margin);
}

cv::Matx33d Intrinsics(const Camera& camera) {
  return {camera.fx, 0, camera.cx, 0, camera.fy, camera.cy, 0, 0, 1};
}

cv::Mat3b TurnColours(const Cutout& cutout, const cv::Matx33d& ray_from_turned, double scale,
                      const cv::Size& size) {
  const int margin = LongerSide(cutout.box.size()) / (cutout.mask.empty() ? 1 : 4);
  const cv::Rect near = Widened(cutout.box, margin, cutout.rgb.size());
  cv::Mat3b source = cutout.rgb(near);
  // Bilinear sampling would alias.
  if (scale < 0.6) source = Reduce(source, std::max(1, cvRound(LongerSide(near.size()) * scale)));
  const Camera camera = CameraOfWindow(*cutout.camera, near, source.size());
  cv::Mat3b turned;
  cv::warpPerspective(source, turned, Intrinsics(camera) * ray_from_turned, size,
                      cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
  return turned;
}

// Both from the nearest pixel: a mean across an edge or a hole is a depth at which nothing is.
void TurnMaskAndDepth(const Cutout& cutout, const cv::Matx33f& source_from_turned, Cutout& turned) {
  const cv::Size size = turned.rgb.size();
  const bool masked = !cutout.mask.empty();
  const bool deep = !cutout.depth_metres.empty();
  if (masked) turned.mask = cv::Mat1b::zeros(size);
  if (deep) turned.depth_metres = cv::Mat1f::zeros(size);
  const cv::Rect2f whole({0, 0}, cv::Size2f(cutout.rgb.size()));
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const cv::Point3f source = source_from_turned * cv::Point3f(x, y, 1);
      // The source's z is the old depth of the point whose new depth is 1.
      const float stretch = 1 / source.z;
      const cv::Point2f corner(source.x * stretch + 0.5F, source.y * stretch + 0.5F);
      if (source.z <= 0 || !whole.contains(corner)) continue;
      const cv::Point pixel(static_cast<int>(corner.x), static_cast<int>(corner.y));
      if (deep) turned.depth_metres(y, x) = cutout.depth_metres(pixel) * stretch;
      if (masked && cutout.mask(pixel) != 0 && cutout.box.contains(pixel)) turned.mask(y, x) = 255;
    }
  }
}

}  // namespace

Gaze Gaze::At(const cv::Rect& box, const Camera& camera, const cv::Point3f& up) {
  const cv::Point3f forward = Normalised(RayThrough(camera, CentreOf(box)));
  const cv::Point3f level = forward.cross(up);
  const cv::Point3f right = Length(level) > std::sin(Radians(kMinDegreesFromVertical))
                                ? Normalised(level)
                                : UnrolledRight(forward);
  return {right, forward.cross(right), forward, up};
}

cv::Matx33f Gaze::CameraFromObject(float angle_degrees) const {
  const cv::Point3f to_camera = Normalised(right.cross(up));
  const float angle = Radians(angle_degrees);
  const cv::Point3f x = to_camera * std::cos(angle) - up.cross(to_camera) * std::sin(angle);
  return FromColumns(x, up.cross(x), up);
}

float Gaze::ElevationDegrees() const {
  return Degrees(std::asin(std::clamp(-forward.dot(up), -1.F, 1.F)));
}

cv::Point3f UpFromElevation(const cv::Rect& box, const Camera& camera, float elevation_degrees) {
  const cv::Point3f forward = Normalised(RayThrough(camera, CentreOf(box)));
  const cv::Point3f down = forward.cross(UnrolledRight(forward));
  const float elevation = Radians(elevation_degrees);
  return -down * std::cos(elevation) - forward * std::sin(elevation);
}

Cutout Straighten(const Cutout& cutout) {
  const Gaze gaze = Gaze::At(cutout.box, *cutout.camera, *cutout.up);
  const cv::Matx33f camera_from_gaze = FromColumns(gaze.right, gaze.down, gaze.forward);
  if (cv::trace(camera_from_gaze) > 1 + 2 * std::cos(Radians(kMinTurnDegrees))) return cutout;

  Cutout turned{.up = camera_from_gaze.t() * *cutout.up};
  const cv::Size size = FrameTurned(cutout, camera_from_gaze, turned);
  const cv::Matx33d ray_from_turned =
      cv::Matx33d(camera_from_gaze) * Intrinsics(*turned.camera).inv();
  turned.rgb = TurnColours(cutout, ray_from_turned, turned.camera->fx / cutout.camera->fx, size);
  TurnMaskAndDepth(cutout, Intrinsics(*cutout.camera) * ray_from_turned, turned);
  // A mask of a few thin lines can fall between the new pixels.
  const bool lost = !turned.mask.empty() && cv::countNonZero(turned.mask(turned.box)) == 0;
  return lost ? cutout : turned;
}

}  // namespace whatsit
