#include "core/render/render.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <vector>

#include "core/render/rasteriser.h"

namespace whatsit {
namespace {

using Colour = cv::Point3f;  // RGB, 0 to 255.

Colour ToColour(const cv::Vec3b& rgb) { return Colour(rgb[0], rgb[1], rgb[2]); }

cv::Vec3b ToPixel(const Colour& colour) {
  const auto byte = [](float value) { return static_cast<uchar>(std::min(value + 0.5F, 255.0F)); };
  return {byte(colour.x), byte(colour.y), byte(colour.z)};
}

Colour Bilinear(const cv::Mat3b& texture, const cv::Point2f& texel) {
  if (texture.cols == 1) return ToColour(texture(0, 0));
  // Just short of the last row and column, so that each texel has neighbours to the right and
  // below.
  const float x = texel.x * (texture.cols - 1.01F);
  const float y = texel.y * (texture.rows - 1.01F);
  const int column = static_cast<int>(x);
  const int row = static_cast<int>(y);
  const auto along = [&](const cv::Vec3b* pair) {
    return ToColour(pair[0]) + (ToColour(pair[1]) - ToColour(pair[0])) * (x - column);
  };
  const Colour upper = along(texture[row] + column);
  return upper + (along(texture[row + 1] + column) - upper) * (y - row);
}

struct Lamp {
  explicit Lamp(const cv::Point3f& towards)
      : to_lamp(towards), halfway(cv::normalize(cv::Vec3f(towards) - cv::Vec3f(0, 0, 1))) {}

  cv::Point3f to_lamp;
  cv::Point3f halfway;  // Between that and the way to the camera.
};

// Blinn-Phong under one distant lamp, with a softer light from the camera.
Colour Shade(const Material& material, const Rasteriser::Surface& surface, const Lamp& lamp) {
  const auto& [to_lamp, halfway] = lamp;
  const cv::Point3f normal =
      surface.normal * (1 / std::sqrt(surface.normal.dot(surface.normal) + 1e-12F));
  const float light =
      0.34F + 0.5F * std::max(normal.dot(to_lamp), 0.0F) + 0.2F * std::abs(normal.z);
  float highlight = std::max(normal.dot(halfway), 0.5F);
  for (int i = 0; i < 6; ++i) highlight *= highlight;
  return Bilinear(material.texture, surface.texel) * light +
         Colour(1, 1, 1) * (110 * material.gloss * highlight);
}

// What a rasteriser's tag stands for: one patch.
struct Tagged {
  const Material* material;
  int label;
};

class Shader {
 public:
  Shader(const Rasteriser& raster, const std::vector<Tagged>& patches, const cv::Vec3b& backdrop,
         const Lamp& lamp)
      : raster_(raster), patches_(patches), backdrop_(ToColour(backdrop)), lamp_(lamp) {}

  // Shades the centre alone, unless the pixel holds an edge: then a tent filter over nine samples.
  Colour Pixel(cv::Point centre) const {
    const int tag = raster_.TagAt(centre);
    const Colour inner = Sample(centre, tag);
    const auto same = [&](int dx, int dy) {
      return raster_.TagAt(centre + cv::Point(dx, dy)) == tag;
    };
    if (same(-1, -1) && same(1, -1) && same(-1, 1) && same(1, 1)) return inner;

    Colour sum;
    int last_tag = tag;
    Colour last = inner;
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        const cv::Point sample = centre + cv::Point(dx, dy);
        const int sample_tag = raster_.TagAt(sample);
        if (sample_tag != tag && sample_tag != last_tag) {
          last_tag = sample_tag;
          last = Sample(sample, sample_tag);
        }
        sum +=
            (sample_tag == tag ? inner : last) * ((2 - std::abs(dx)) * (2 - std::abs(dy)) / 16.0F);
      }
    }
    return sum;
  }

 private:
  Colour Sample(cv::Point sample, int tag) const {
    if (tag == Rasteriser::kNothing) return backdrop_;
    return Shade(*patches_[tag].material, raster_.SurfaceAt(sample), lamp_);
  }

  const Rasteriser& raster_;
  const std::vector<Tagged>& patches_;
  Colour backdrop_;
  Lamp lamp_;
};

}  // namespace

Rendering Render(absl::Span<const Placement> placements, const Camera& camera, cv::Size size,
                 const cv::Vec3b& backdrop, const cv::Point3f& to_lamp) {
  Rasteriser raster(camera, size);
  std::vector<Tagged> patches;
  for (size_t i = 0; i < placements.size(); ++i) {
    for (const Part& part : placements[i].object->parts) {
      for (const Patch& patch : part.shape) {
        raster.Draw(patch, placements[i].camera_from_object, static_cast<int>(patches.size()));
        patches.push_back({&part.material, static_cast<int>(i) + 1});
      }
    }
  }

  const Shader shader(raster, patches, backdrop, Lamp(to_lamp));
  Rendering rendering{{cv::Mat3b(size), cv::Mat1f::zeros(size), camera}, cv::Mat1i::zeros(size)};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const cv::Point centre(2 * x + 1, 2 * y + 1);
      rendering.frame.rgb(y, x) = ToPixel(shader.Pixel(centre));
      if (const int tag = raster.TagAt(centre); tag != Rasteriser::kNothing) {
        rendering.frame.depth_metres(y, x) = raster.DepthAt(centre);
        rendering.labels(y, x) = patches[tag].label;
      }
    }
  }
  return rendering;
}

}  // namespace whatsit
