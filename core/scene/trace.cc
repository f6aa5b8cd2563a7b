#include "core/scene/trace.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

// The weight of a colour that only one side has, beside 1 for a clear depth.
constexpr float kColourWeight = 1.2F;
// Evidence is stored in bytes, as 128 + kEvidenceScale times its value.
constexpr float kEvidenceScale = 55;
constexpr uint8_t kSureInside = 128 + 70;
constexpr uint8_t kSureOutside = 128 - 70;

// How often the object and its surroundings have each colour.
class ColourVotes {
 public:
  void Add(const cv::Vec3b& rgb, bool inside) {
    ++counts_[Bin(rgb)][inside ? 1 : 0];
    ++totals_[inside ? 1 : 0];
  }

  // From -1 for a colour of the surroundings alone to 1 for one of the object alone.
  float Lean(const cv::Vec3b& rgb) const {
    const auto& [outside, inside] = counts_[Bin(rgb)];
    const float own = inside / totals_[1];
    const float other = outside / totals_[0];
    // A colour that the surroundings lack is likelier the object's, which has more of them.
    return (own - other + 0.001F) / (own + other + 0.002F);
  }

 private:
  static constexpr int kLevels = 12;

  static int Bin(const cv::Vec3b& rgb) {
    const auto level = [&](int band) { return rgb[band] * kLevels / 256; };
    return (level(0) * kLevels + level(1)) * kLevels + level(2);
  }

  std::array<std::array<int, 2>, static_cast<size_t>(kLevels) * kLevels * kLevels> counts_ = {};
  std::array<float, 2> totals_ = {1, 1};
};

// The object's cells within a window of the grid, and the zones around them.
struct Zones {
  Zones(std::span<const int> cells, const PointGrid& grid) {
    std::vector<cv::Point> places(cells.size());
    std::ranges::transform(cells, places.begin(), [&](int cell) { return grid.PlaceOf(cell); });
    window = Widened(cv::boundingRect(places), 3, grid.size()) & grid.Interior();
    own = cv::Mat1b::zeros(window.size());
    for (const cv::Point& place : places) own(place - window.tl()) = 255;
    cv::erode(own, core, cv::Mat());
    // What the object encloses may be the floor of a bowl, or the table seen through a handle.
    std::vector<std::vector<cv::Point>> rims;
    cv::findContours(own, rims, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
    filled = own.clone();
    cv::fillPoly(filled, rims, 255);
    cv::dilate(filled, reach, cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5}));
  }

  cv::Rect window;
  // Each lies within the next.
  cv::Mat1b core;
  cv::Mat1b own;
  cv::Mat1b filled;
  cv::Mat1b reach;
};

class Tracer {
 public:
  Tracer(std::span<const int> cells, const CellLabels& labels, const PointGrid& grid,
         const Room& room, const Frame& frame)
      : labels_(labels), grid_(grid), room_(room), frame_(frame), zones_(cells, grid) {
    for (const int cell : cells) {
      if (grid.IsHole(cell)) continue;
      nearest_metres_ = std::min(nearest_metres_, grid[cell].z - 0.02F);
      farthest_metres_ = std::max(farthest_metres_, grid[cell].z + 0.02F);
    }
    ForEachPlace([&](const cv::Point& place) { SampleColours(place); });
  }

  Outline Trace() const {
    const int side = grid_.cell_pixels();
    // A large picture is traced at every few pixels.
    const int samples = std::min(side, 4);
    cv::Mat1b evidence(zones_.window.size() * samples, kSureOutside);
    ForEachPlace([&](const cv::Point& place) {
      if (zones_.reach(place) == 0) return;
      for (int y = 0; y < samples; ++y) {
        uint8_t* const row = evidence[place.y * samples + y] + place.x * samples;
        for (int x = 0; x < samples; ++x) {
          const cv::Point offset((2 * x + 1) * side / (2 * samples),
                                 (2 * y + 1) * side / (2 * samples));
          row[x] =
              zones_.core(place) != 0 ? kSureInside : Evidence(place, CornerOf(place) + offset);
        }
      }
    });
    cv::GaussianBlur(evidence, evidence, {5, 5}, 0);
    if (samples != side) cv::resize(evidence, evidence, zones_.window.size() * side);
    return Outline::Of(WithoutSpecks(evidence > 128), CornerOf({0, 0}));
  }

 private:
  void ForEachPlace(auto visit) const {
    for (int y = 0; y < zones_.window.height; ++y) {
      for (int x = 0; x < zones_.window.width; ++x) visit(cv::Point(x, y));
    }
  }

  cv::Point CornerOf(const cv::Point& place) const {
    return grid_.CornerOf(zones_.window.tl() + place);
  }

  void SampleColours(const cv::Point& place) {
    const bool inside = zones_.core(place) != 0;
    if (!inside && zones_.reach(place) != 0) return;
    const int half = grid_.cell_pixels() / 2;
    for (const int offset : {0, half}) {
      votes_.Add(frame_.rgb(CornerOf(place) + cv::Point(offset, offset)), inside);
    }
  }

  // From -1 for surely not the object to 1.
  float DepthEvidence(const cv::Point& place, const cv::Point& pixel) const {
    const cv::Point at = zones_.window.tl() + place;
    const bool own = zones_.own(place) != 0;
    if (!own && labels_.of_cell[at.y * grid_.size().width + at.x] >= 0) return -1.2F;
    const float depth = frame_.depth_metres(pixel);
    if (depth == 0) return zones_.filled(place) != 0 ? 0.4F : -0.3F;
    if (depth < nearest_metres_ || depth > farthest_metres_) return -1;
    const float clearance = room_.Clearance(RayThrough(grid_.camera(), pixel) * depth);
    if (clearance < 1.25F) return clearance - 0.7F;
    return own ? 1 : 0.2F;
  }

  uint8_t Evidence(const cv::Point& place, const cv::Point& pixel) const {
    const float sum = DepthEvidence(place, pixel) + kColourWeight * votes_.Lean(frame_.rgb(pixel));
    return cv::saturate_cast<uint8_t>(128 + kEvidenceScale * sum);
  }

  // A speck beside the object would stretch its box.
  static cv::Mat1b WithoutSpecks(cv::Mat1b mask) {
    std::vector<std::vector<cv::Point>> rims;
    cv::findContours(mask, rims, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
    const double least_area = 0.02 * cv::countNonZero(mask);
    std::erase_if(rims, [&](const auto& rim) { return cv::contourArea(rim) > least_area; });
    if (!rims.empty()) cv::fillPoly(mask, rims, 0);
    return mask;
  }

  const CellLabels& labels_;
  const PointGrid& grid_;
  const Room& room_;
  const Frame& frame_;
  Zones zones_;
  ColourVotes votes_;
  float nearest_metres_ = 1e9F;
  float farthest_metres_ = 0;
};

}  // namespace

Outline TraceOutline(std::span<const int> cells, const CellLabels& labels, const PointGrid& grid,
                     const Room& room, const Frame& frame) {
  if (cells.empty()) return {};
  const Outline outline = Tracer(cells, labels, grid, room, frame).Trace();
  // Where colour takes away most of what depth gave, that was a ripple of the room.
  const size_t pixels_of_cells = cells.size() * grid.cell_pixels() * grid.cell_pixels();
  return outline.box.empty() || cv::countNonZero(outline.mask) < 0.4 * pixels_of_cells ? Outline()
                                                                                       : outline;
}

}  // namespace whatsit
