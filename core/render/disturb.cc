#include "core/render/disturb.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/angles.h"
#include "core/codec/decode.h"
#include "core/codec/encode.h"

namespace whatsit {
namespace {

// The length of the object in a disturbed picture: a little more than a crop needs.
constexpr float kObjectSide = 80;
// A little past the 15 degrees that are promised, so that the limit is not the worst case.
constexpr float kMaxRollDegrees = 17;
constexpr float kMaxSkew = 0.3F;

// How often each disturbance is applied. Those that move the features most come most often.
constexpr float kSkewChance = 0.5F;
constexpr float kRollChance = 0.45F;
constexpr float kLooseBoxChance = 0.5F;
constexpr float kBackgroundChance = 0.5F;
constexpr float kOcclusionChance = 0.35F;
constexpr float kLightChance = 0.6F;
constexpr float kBlurChance = 0.25F;
constexpr float kJpegChance = 0.2F;
constexpr float kMaskChance = 0.1F;

// Mostly dull, as rooms are.
cv::Vec3f RandomColour(Random& random) {
  const float grey = random.Uniform(10, 245);
  const float saturation = random.Uniform(0, 1) * random.Uniform(0, 1);
  cv::Vec3f colour;
  for (float& band : colour.val)
    band = std::lerp(grey, random.Uniform(0, 255), std::min(1.F, 1.5F * saturation));
  return colour;
}

// Draws the cutout anew, with camera roll and with its box loose, cut or shifted.
Cutout Reframe(const Cutout& cutout, Random& random) {
  const float scale = kObjectSide / std::max(cutout.box.width, cutout.box.height);
  const float roll_degrees =
      random.Chance(kRollChance) ? random.Uniform(-kMaxRollDegrees, kMaxRollDegrees) : 0;
  // Narrower or lower, and sheared: roughly what a small step around or above the object does.
  cv::Matx22f skew = cv::Matx22f::eye();
  if (random.Chance(kSkewChance)) {
    const float squeeze = random.Uniform(-kMaxSkew, kMaxSkew);
    skew = cv::Matx22f{1 - std::max(squeeze, 0.F), 0, random.Uniform(-kMaxSkew, kMaxSkew) / 2,
                       1 + std::min(squeeze, 0.F)};
  }
  const cv::Point2f half =
      cv::Point2f(cutout.box.width * skew(0, 0), cutout.box.height * skew(1, 1)) * (scale / 2);
  const cv::Point2f framed =
      random.Chance(0.5F) ? half : cv::Point2f(kObjectSide / 2, kObjectSide / 2);
  const bool loose = random.Chance(kLooseBoxChance);
  const auto reach = [&](float length) {
    return 2 + length * (1 + (loose ? random.Uniform(-0.2F, 0.45F) : random.Uniform(0, 0.1F)));
  };
  const cv::Point2f centre{reach(framed.x), reach(framed.y)};
  const cv::Size size{cvRound(centre.x + reach(framed.x)), cvRound(centre.y + reach(framed.y))};

  const cv::Point2f source =
      cv::Point2f(cutout.box.tl() + cutout.box.br()) / 2 - cv::Point2f(0.5F, 0.5F);
  const float cosine = scale * std::cos(Radians(roll_degrees));
  const float sine = scale * std::sin(Radians(roll_degrees));
  const cv::Matx22f linear = cv::Matx22f(cosine, sine, -sine, cosine) * skew;
  const cv::Point2f shift = centre - linear * source;
  const cv::Matx23f warp(linear(0, 0), linear(0, 1), shift.x, linear(1, 0), linear(1, 1), shift.y);
  Cutout reframed{.box = cv::Rect(centre - half, centre + half) & cv::Rect({0, 0}, size)};
  if (cutout.mask.empty()) {
    cv::warpAffine(cutout.rgb, reframed.rgb, warp, size, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  } else {
    // Repeating the edge would smear an object that touches it.
    const cv::Scalar surroundings = cv::mean(cutout.rgb, cutout.mask == 0);
    cv::warpAffine(cutout.rgb, reframed.rgb, warp, size, cv::INTER_LINEAR, cv::BORDER_CONSTANT,
                   surroundings);
    cv::warpAffine(cutout.mask != 0, reframed.mask, warp, size);
    reframed.mask = reframed.mask > 127;
  }
  return reframed;
}

// Hides a tenth to a quarter of the box.
void Occlude(Cutout& cutout, Random& random) {
  const cv::Rect& box = cutout.box;
  const float share = random.Uniform(0.1F, 0.25F);
  const float width_share = std::pow(share, std::clamp(random.Uniform(-0.2F, 1.2F), 0.F, 1.F));
  const cv::Size size(cvCeil(box.width * width_share), cvCeil(box.height * share / width_share));
  const auto place = [&](int room) {
    return cvRound(room * std::clamp(random.Uniform(-0.3F, 1.3F), 0.F, 1.F));
  };
  const cv::Point corner{place(box.width - size.width), place(box.height - size.height)};
  const cv::Rect hidden = cv::Rect(box.tl() + corner, size) & box;
  if (hidden.empty()) return;
  if (random.Chance(0.4F)) {
    PaintClutter(hidden.size(), random).copyTo(cutout.rgb(hidden));
  } else {
    cutout.rgb(hidden) = cv::Vec3b(RandomColour(random));
  }
  if (!cutout.mask.empty()) cutout.mask(hidden) = 0;
}

// Exposure, tone curve, white balance, and more light from one side.
void Relight(cv::Mat3b& rgb, Random& random) {
  const float gain = std::exp(random.Uniform(-0.6F, 0.4F));
  const float gamma = std::exp(random.Uniform(-0.25F, 0.25F));
  const float warmth = random.Uniform(-0.18F, 0.18F);
  const cv::Vec3f balance{std::exp(warmth), std::exp(random.Uniform(-0.1F, 0.1F)),
                          std::exp(-warmth)};
  const cv::Point2f slope{random.Uniform(-0.4F, 0.4F) / rgb.cols,
                          random.Uniform(-0.4F, 0.4F) / rgb.rows};
  std::array<float, 256> tone;
  for (int level = 0; level < 256; ++level)
    tone[level] = 255 * gain * std::pow(level / 255.F, gamma);
  for (int y = 0; y < rgb.rows; ++y) {
    for (int x = 0; x < rgb.cols; ++x) {
      const float light = 1 + slope.dot(cv::Point2f(x - rgb.cols / 2.F, y - rgb.rows / 2.F));
      for (int band = 0; band < 3; ++band) {
        uint8_t& level = rgb(y, x)[band];
        level = cv::saturate_cast<uint8_t>(tone[level] * light * balance[band]);
      }
    }
  }
}

void Compress(cv::Mat3b& rgb, Random& random) {
  const absl::StatusOr<std::string> jpeg = EncodeJpeg(rgb, 20 + random.Below(50));
  rgb = DecodePicture(jpeg.value()).value().rgb;
}

}  // namespace

cv::Mat3b PaintClutter(cv::Size size, Random& random) {
  cv::Mat3b clutter(size, cv::Vec3b(RandomColour(random)));
  const int side = std::max(size.width, size.height);
  const int shapes = 4 + random.Below(28);
  for (int shape = 0; shape < shapes; ++shape) {
    // Later shapes are smaller, and most stand upright.
    const float reach = 3.F * side / (shape + 3);
    const cv::Point2f centre{random.Uniform(0, size.width), random.Uniform(0, size.height)};
    const cv::Size2f sides{random.Uniform(1, reach), random.Uniform(1, reach)};
    const float tilt_degrees = random.Chance(0.5F) ? 4 * random.Normal() : random.Uniform(0, 180);
    std::array<cv::Point2f, 4> exact;
    cv::RotatedRect(centre, sides, tilt_degrees).points(exact.data());
    const std::array<cv::Point, 4> corners = {exact[0], exact[1], exact[2], exact[3]};
    cv::fillConvexPoly(clutter, corners.data(), 4, cv::Scalar(RandomColour(random)));
  }
  const int softness = 1 + 2 * random.Below(3);
  cv::blur(clutter, clutter, {softness, softness});
  return clutter;
}

Sighting Disturb(const Cutout& cutout, Random random) {
  Cutout picture = Reframe(cutout, random);
  if (!picture.mask.empty() && random.Chance(kBackgroundChance)) {
    const cv::Size size = picture.rgb.size();
    const cv::Mat3b background = random.Chance(0.75F)
                                     ? PaintClutter(size, random)
                                     : cv::Mat3b(size, cv::Vec3b(RandomColour(random)));
    background.copyTo(picture.rgb, picture.mask == 0);
  }
  if (random.Chance(kOcclusionChance)) Occlude(picture, random);
  if (random.Chance(kLightChance)) Relight(picture.rgb, random);
  if (random.Chance(kBlurChance))
    cv::GaussianBlur(picture.rgb, picture.rgb, {}, random.Uniform(0.5F, 1.7F));
  if (random.Chance(kJpegChance)) Compress(picture.rgb, random);
  const bool masked = random.Chance(kMaskChance) && cv::countNonZero(picture.mask) > 0;
  return {.frame = {.rgb = picture.rgb}, .region = {.mask = masked ? picture.mask : cv::Mat1b()}};
}

}  // namespace whatsit
