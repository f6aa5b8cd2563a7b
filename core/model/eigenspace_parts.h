#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/angles.h"
#include "core/manifold/eigenspace.h"
#include "core/model/model.h"

namespace whatsit {

// A point in all three eigenspaces has the coordinates of one band after another.
inline constexpr int kJointDimensions = kBands * kEigenspaceDimensions;

// As in eigenspace.proto.
struct EigenspaceObject {
  std::string id;
  std::string category;
  std::vector<std::string> view_ids;
  std::vector<Viewpoint> viewpoints;
  Matrix coordinates;
  float distance_limit = 0;
  float residual_limit = 0;
};

// What an eigenspace model learns and stores. Its manifolds follow from these.
struct EigenspaceParts {
  // Has kJointDimensions coordinates, and the sum of the bands' residuals.
  Eigenspace::Projection Project(const Matrix& appearance) const;

  // Without the header.
  std::vector<Chunk> ToChunks() const;
  static absl::StatusOr<EigenspaceParts> FromChunks(std::span<const Chunk> chunks);

  std::array<Eigenspace, kBands> bands;
  std::vector<EigenspaceObject> objects;
};

// Resamples the manifolds and sorts their points.
std::shared_ptr<const Model> MakeEigenspaceModel(EigenspaceParts parts);

}  // namespace whatsit
