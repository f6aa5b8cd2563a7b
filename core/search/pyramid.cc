#include "core/search/pyramid.h"

#include "core/features/sketch.h"

namespace whatsit {
namespace {

constexpr int kLevelsPerOctave = 4;

cv::Mat4f ToTones(const cv::Mat3b& rgb) {
  cv::Mat4f tones(rgb.size());
  for (int y = 0; y < rgb.rows; ++y) {
    const cv::Vec3b* from = rgb[y];
    cv::Vec4f* to = tones[y];
    for (int x = 0; x < rgb.cols; ++x)
      Tone::Map(to[x].val) = ToTone(from[x][0], from[x][1], from[x][2]);
  }
  return tones;
}

}  // namespace

std::vector<PyramidLevel> MakePyramid(const cv::Mat3b& rgb, float min_side) {
  std::vector<PyramidLevel> levels;
  std::vector<cv::Mat3b> pictures;
  for (int level = 0;; ++level) {
    const float step =
        min_side / kSketchSide * std::exp2(static_cast<float>(level) / kLevelsPerOctave);
    const cv::Size size(2 * cvRound(rgb.cols / step / 2), 2 * cvRound(rgb.rows / step / 2));
    const auto [shorter, longer] = std::minmax(size.width, size.height);
    if (longer < kSketchSide || shorter < kSketchSide / 2) return levels;
    pictures.push_back(
        Resize(level < kLevelsPerOctave ? rgb : pictures[level - kLevelsPerOctave], size));
    levels.push_back(
        {ToTones(pictures.back()),
         {static_cast<float>(rgb.cols) / size.width, static_cast<float>(rgb.rows) / size.height}});
  }
}

}  // namespace whatsit
