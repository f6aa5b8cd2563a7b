#include "core/model/eigenspace_parts.h"

#include <cmath>
#include <utility>

#include "core/base/status.h"
#include "core/model/eigenspace.pb.h"
#include "core/model/stored.h"

namespace whatsit {
namespace {

Chunk ObjectChunk(const EigenspaceObject& object) {
  stored::EigenspaceObject message;
  message.set_id(object.id);
  message.set_category(object.category);
  for (size_t i = 0; i < object.view_ids.size(); ++i) {
    stored::EigenspaceObject::View& view = *message.add_views();
    view.set_id(object.view_ids[i]);
    *view.mutable_viewpoint() = ToStored(object.viewpoints[i]);
  }
  *message.mutable_coordinates() = ToStored(object.coordinates);
  message.set_distance_limit(object.distance_limit);
  message.set_residual_limit(object.residual_limit);
  return ToChunk(message);
}

absl::StatusOr<Eigenspace> ReadBand(const stored::Eigenspaces::Band& message) {
  ASSIGN_OR_RETURN(const Matrix mean, FromStored(message.mean()));
  ASSIGN_OR_RETURN(Matrix axes, FromStored(message.axes()));
  if (mean.rows() != 1 || mean.cols() != kAppearancePixels || axes.cols() != kAppearancePixels ||
      axes.rows() > kEigenspaceDimensions) {
    return absl::DataLossError("an eigenspace of the model has the wrong size");
  }
  return Eigenspace{mean, std::move(axes)};
}

absl::StatusOr<EigenspaceObject> ReadObject(const Chunk& chunk) {
  ASSIGN_OR_RETURN(const auto message, FromChunk<stored::EigenspaceObject>(chunk));
  EigenspaceObject object{.id = message.id(),
                          .category = message.category(),
                          .distance_limit = message.distance_limit(),
                          .residual_limit = message.residual_limit()};
  for (const stored::EigenspaceObject::View& view : message.views()) {
    object.view_ids.push_back(view.id());
    ASSIGN_OR_RETURN(object.viewpoints.emplace_back(), FromStored(view.viewpoint()));
  }
  ASSIGN_OR_RETURN(object.coordinates, FromStored(message.coordinates()));
  const auto is_limit = [](float limit) { return std::isfinite(limit) && limit > 0; };
  if (message.views().empty() || object.coordinates.rows() != message.views_size() ||
      object.coordinates.cols() != kJointDimensions || !is_limit(object.distance_limit) ||
      !is_limit(object.residual_limit)) {
    return absl::DataLossError("an object of the model has inconsistent views or limits");
  }
  return object;
}

}  // namespace

Eigenspace::Projection EigenspaceParts::Project(const Matrix& appearance) const {
  Eigenspace::Projection joint{.coordinates = Vector(kJointDimensions)};
  for (int band = 0; band < kBands; ++band) {
    const auto [coordinates, residual] = bands[band].Project(appearance.row(band));
    joint.coordinates.segment(band * kEigenspaceDimensions, kEigenspaceDimensions) = coordinates;
    joint.residual += residual;
  }
  return joint;
}

std::vector<Chunk> EigenspaceParts::ToChunks() const {
  stored::Eigenspaces message;
  for (const Eigenspace& space : bands) {
    stored::Eigenspaces::Band& band = *message.add_bands();
    *band.mutable_mean() = ToStored(Matrix(space.mean));
    *band.mutable_axes() = ToStored(space.axes);
  }
  std::vector<Chunk> chunks = {ToChunk(message)};
  for (const EigenspaceObject& object : objects) chunks.push_back(ObjectChunk(object));
  return chunks;
}

absl::StatusOr<EigenspaceParts> EigenspaceParts::FromChunks(std::span<const Chunk> chunks) {
  if (chunks.size() < 2) return absl::DataLossError("the model has no objects");
  ASSIGN_OR_RETURN(const auto message, FromChunk<stored::Eigenspaces>(chunks.front()));
  if (message.bands_size() != kBands) {
    return absl::DataLossError("the model lacks an eigenspace for each colour band");
  }
  EigenspaceParts parts;
  for (int band = 0; band < kBands; ++band) {
    ASSIGN_OR_RETURN(parts.bands[band], ReadBand(message.bands(band)));
  }
  for (const Chunk& chunk : chunks.subspan(1)) {
    ASSIGN_OR_RETURN(parts.objects.emplace_back(), ReadObject(chunk));
  }
  return parts;
}

}  // namespace whatsit
