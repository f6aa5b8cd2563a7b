#pragma once

#include <algorithm>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/image/frame.h"
#include "core/render/patch.h"

namespace whatsit {

// Finds the nearest surface at every half pixel: sample (2x + 1, 2y + 1) is the centre of pixel
// (x, y), and the eight around it lie on that pixel's border.
class Rasteriser {
 public:
  static constexpr int kNothing = -1;

  Rasteriser(const Camera& camera, cv::Size pixels);

  // Triangles that reach behind the camera are left out. `tag` is what TagAt returns for the patch.
  void Draw(const Patch& patch, const Pose& camera_from_patch, int tag);

  int TagAt(cv::Point sample) const { return triangles_[nearest_(sample)].tag; }

  // These two need a sample at which something was drawn.
  float DepthAt(cv::Point sample) const { return 1 / inverse_depth_(sample); }
  // The normal is in the camera's frame, and not of unit length.
  struct Surface {
    cv::Point3f normal;
    cv::Point2f texel;
  };
  Surface SurfaceAt(cv::Point sample) const;

 private:
  struct Corner {
    cv::Point2f at;  // In samples.
    float inverse_depth = 0;
    Surface surface;
  };
  struct Triangle {
    int a = 0, b = 0, c = 0;
    int tag = kNothing;
  };

  void Fill(const Triangle& triangle);

  Camera camera_;
  std::vector<Corner> corners_;
  std::vector<Triangle> triangles_ = {Triangle()};  // The first stands for the background.
  cv::Mat1i nearest_;
  cv::Mat1f inverse_depth_;
};

// Inline because it runs once for every pixel.
inline Rasteriser::Surface Rasteriser::SurfaceAt(cv::Point sample) const {
  const Triangle& triangle = triangles_[nearest_(sample)];
  const Corner& a = corners_[triangle.a];
  const Corner& b = corners_[triangle.b];
  const Corner& c = corners_[triangle.c];
  // Areas on the screen, divided by depth, are the weights in space.
  const auto weight = [at = cv::Point2f(sample)](const Corner& own, const Corner& p,
                                                 const Corner& q) {
    const float area = (q.at.x - at.x) * (p.at.y - at.y) - (q.at.y - at.y) * (p.at.x - at.x);
    return std::max(area * own.inverse_depth, 1e-12F);
  };
  const float wa = weight(a, b, c);
  const float wb = weight(b, c, a);
  const float wc = weight(c, a, b);
  const float scale = 1 / (wa + wb + wc);
  return {(a.surface.normal * wa + b.surface.normal * wb + c.surface.normal * wc) * scale,
          (a.surface.texel * wa + b.surface.texel * wb + c.surface.texel * wc) * scale};
}

}  // namespace whatsit
