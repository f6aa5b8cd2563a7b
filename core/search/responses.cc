#include "core/search/responses.h"

#include <opencv2/imgproc.hpp>

#include "core/base/angles.h"
#include "core/search/scan_kernels.h"

namespace whatsit {
namespace {

using kernels::kMaxResponse;
using Plane = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Bands = std::array<Plane, kToneBands>;

// What a probe gets beyond the frame's edge: about as much as by chance.
constexpr uint8_t kUnseen = 3;

cv::Mat1f AsMat(Plane& plane) {
  return {static_cast<int>(plane.rows()), static_cast<int>(plane.cols()), plane.data()};
}

// With the outermost pixels repeated `border` times.
Bands Split(const cv::Mat4f& tones, int border) {
  cv::Mat4f bordered;
  cv::copyMakeBorder(tones, bordered, border, border, border, border, cv::BORDER_REPLICATE);
  Bands bands;
  for (int band = 0; band < kToneBands; ++band) {
    bands[band].resize(bordered.rows, bordered.cols);
    cv::extractChannel(bordered, AsMat(bands[band]), band);
  }
  return bands;
}

// Each pixel's edge as a vector at twice its angle, whose length nears 1 for a clear edge.
std::array<Plane, 2> EdgeVectors(const cv::Mat4f& tones) {
  constexpr float kFaintEnergy = 0.01F;
  const int rows = tones.rows;
  const int cols = tones.cols;
  Plane cosines = Plane::Zero(rows, cols);
  Plane sines = cosines;
  Plane energy = Plane::Constant(rows, cols, kFaintEnergy);
  Bands bands = Split(tones, 1);
  bands[0] *= kLightnessEdgeGain;
  for (const Plane& band : bands) {
    const Plane x = band.block(1, 2, rows, cols) - band.block(1, 0, rows, cols);
    const Plane y = band.block(2, 1, rows, cols) - band.block(0, 1, rows, cols);
    cosines += x.square() - y.square();
    sines += 2 * x * y;
    energy += x.square() + y.square();
  }
  return {cosines / energy, sines / energy};
}

// -log of how common each cell's colour is on a ring around it, just wider than an object.
Plane Surprise(const Bands& bands, int radius, cv::Size cells) {
  constexpr int kSamples = 12;
  constexpr float kSharpness = 25;
  constexpr float kRarest = 0.04F;
  const auto at = [&](int band, cv::Point shift) {
    return bands[band].block(radius + shift.y, radius + shift.x, cells.height, cells.width);
  };
  Plane density = Plane::Zero(cells.height, cells.width);
  for (int sample = 0; sample < kSamples; ++sample) {
    const float radians = Radians(360.F * sample / kSamples);
    const cv::Point shift(cvRound(radius * std::cos(radians)), cvRound(radius * std::sin(radians)));
    const auto step = [&](int band) { return (at(band, shift) - at(band, {})).square(); };
    density += (1 + kSharpness * (step(0) + step(1) + step(2))).square().inverse();
  }
  return -(density / kSamples + kRarest).log();
}

}  // namespace

Responses::Responses(const cv::Mat4f& tones, std::span<const int> colour_planes)
    : cells_(tones.size() / 2),
      stride_(cells_.width + kMaxProbeReach),
      length_(cv::alignSize(cells_.height * stride_, kernels::kScanRun)),
      starts_(kResponsePlanes) {
  const int margin = kMaxProbeReach * (stride_ + 1);
  planes_.create(kEdgePlanes + colour_planes.size(), length_ + 2 * margin);
  planes_ = kUnseen;
  for (int row = 0; row < planes_.rows; ++row)
    starts_[row < kEdgePlanes ? row : colour_planes[row - kEdgePlanes]] =
        row * planes_.cols + margin;
  FillEdges(tones);
  FillColours(tones, colour_planes);
}

cv::Mat1b Responses::CellsOf(int plane) {
  return {cells_.height, cells_.width, planes_.data + starts_[plane], static_cast<size_t>(stride_)};
}

// An edge is spread over its neighbours, since a window is up to a pixel off, and loses by how much
// of its direction there is nearby.
void Responses::FillEdges(const cv::Mat4f& tones) {
  constexpr double kPerEdge = 14;
  constexpr double kPerUsualEdge = 9;
  const auto [cosines, sines] = EdgeVectors(tones);
  const cv::Mat reach = cv::getStructuringElement(cv::MORPH_CROSS, {3, 3});
  Plane along;
  cv::Mat1b edges;
  cv::Mat1b usual;
  for (int direction = 0; direction < kEdgeDirections; ++direction) {
    const float radians = Radians(360.F * direction / kEdgeDirections);
    along = (std::cos(radians) * cosines + std::sin(radians) * sines).max(0).square();
    AsMat(along).convertTo(edges, CV_8U, 255);
    cv::dilate(edges, edges, reach);
    cv::blur(edges, usual, {kSketchSide - 1, kSketchSide - 1});
    cv::addWeighted(edges, kPerEdge / 255, usual, -kPerUsualEdge / 255, kUnseen, edges);
    edges = cv::min(edges, kMaxResponse);
    for (int phase = 0; phase < 4; ++phase) {
      cv::Mat1b cells = CellsOf(4 * direction + phase);
      for (int y = 0; y < cells.rows; ++y) {
        const uint8_t* from = edges[2 * y + phase / 2] + phase % 2;
        uint8_t* to = cells[y];
        for (int x = 0; x < cells_.width; ++x) to[x] = from[2 * x];
      }
    }
  }
}

// The logarithm of a ratio: the likelihood of the cell's colour if it is the probe's, to that if it
// is like the surroundings. It has a floor, since any part of an object may be hidden.
void Responses::FillColours(const cv::Mat4f& tones, std::span<const int> colour_planes) {
  constexpr int kRingRadius = 7;
  constexpr float kExactMatch = 9;
  constexpr float kPerSurprise = 2;
  constexpr float kPerSquaredError = 120;
  cv::Mat4f cell_tones;
  cv::resize(tones, cell_tones, cells_, 0, 0, cv::INTER_AREA);
  const Bands bands = Split(cell_tones, kRingRadius);
  const auto in_rows = [&](const Plane& plane) {
    Eigen::ArrayXf cells = Eigen::ArrayXf::Zero(length_);
    Plane::Map(cells.data(), cells_.height, stride_).leftCols(cells_.width) = plane;
    return cells;
  };
  const Eigen::ArrayXf base =
      in_rows(kExactMatch + kPerSurprise * Surprise(bands, kRingRadius, cells_));
  std::array<Eigen::ArrayXf, kToneBands> rows;
  for (int band = 0; band < kToneBands; ++band)
    rows[band] = in_rows(bands[band].block(kRingRadius, kRingRadius, cells_.height, cells_.width));
  const std::array<const float*, kToneBands> pointers = {rows[0].data(), rows[1].data(),
                                                         rows[2].data()};
  for (const int plane : colour_planes) {
    uint8_t* cells = planes_.data + starts_[plane];
    kernels::ColourResponses(pointers.data(), base.data(), ToneOfPlane(plane).data(),
                             kPerSquaredError, length_, cells);
    for (int y = 0; y < cells_.height; ++y)
      std::fill_n(cells + y * stride_ + cells_.width, kMaxProbeReach, kUnseen);
    std::fill(cells + cells_.height * stride_, cells + length_, kUnseen);
  }
}

}  // namespace whatsit
