#pragma once

#include <map>
#include <vector>

#include "core/scene/convex_parts.h"

namespace whatsit {

// The cells of a part that border on another part.
struct Border {
  // With no step between the two.
  int touching = 0;
  // With a step that the gap between two parts of one object may make.
  int close = 0;
  // With any step, and the other part in front.
  int hidden = 0;
};

// The measures of a part that tell whether it is an object of its own.
struct PartShape {
  float WidthMetres() const { return area_square_metres / length_metres; }

  std::vector<int> cells;
  cv::Point3f centroid;
  cv::Point3f mean_rgb;
  // As seen from the camera.
  float area_square_metres = 0;
  // Twice the distance from the centroid to the farthest point.
  float length_metres = 0;
  // Like the inside of a bowl.
  bool hollow = false;
  // Whether it reaches the edge of the grid.
  bool at_edge = false;
  // One plane.
  bool flat = false;
  // The mean distance of its colours from their mean.
  float colour_spread = 0;
  // The greatest Room::Clearance of its points.
  float clearance = 0;
  // In sides of cells: all of it, that beside holes or behind the room, and that which touches the
  // room.
  int perimeter = 0;
  int out_of_sight = 0;
  int touching_room = 0;
  // Of the room where it touches.
  cv::Point3f room_rgb;
  // By the other part's number.
  std::map<int, Border> borders;
};

// By the parts' numbers. Their cells must all have points.
std::vector<PartShape> MeasureParts(const CellLabels& labels, const PointGrid& grid,
                                    const Room& room, const cv::Mat3b& rgb);

}  // namespace whatsit
