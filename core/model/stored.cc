#include "core/model/stored.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "core/base/parallel.h"
#include "core/base/status.h"

namespace whatsit {
namespace {

constexpr int kFormatVersion = 1;

absl::Status CheckBytes(const Chunk& chunk, const std::string& checksum, int index) {
  if (Checksum(chunk.bytes) == checksum) return absl::OkStatus();
  return absl::DataLossError(
      absl::StrFormat("chunk %d of the model does not match its checksum", index));
}

}  // namespace

std::vector<Chunk> WithHeader(stored::Header::Kind kind, std::vector<Chunk> chunks) {
  stored::Header header;
  header.set_format_version(kFormatVersion);
  header.set_kind(kind);
  for (const Chunk& chunk : chunks) header.add_checksums(chunk.checksum);
  chunks.insert(chunks.begin(), ToChunk(header));
  return chunks;
}

absl::StatusOr<stored::Header::Kind> CheckHeader(std::span<const Chunk> chunks) {
  if (chunks.empty()) return absl::DataLossError("the model has no chunks");
  RETURN_IF_ERROR(CheckBytes(chunks[0], chunks[0].checksum, 0));
  ASSIGN_OR_RETURN(const auto header, FromChunk<stored::Header>(chunks[0]));
  if (header.format_version() > kFormatVersion) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "the model has format version %d, and this whatsit reads up to %d; upgrade whatsit",
        header.format_version(), kFormatVersion));
  }
  if (header.checksums_size() + 1 != std::ssize(chunks)) {
    return absl::DataLossError(absl::StrFormat("the model has %d chunks instead of %d",
                                               chunks.size(), header.checksums_size() + 1));
  }
  RETURN_IF_ERROR(TryParallelFor(header.checksums_size(), [&](int i) {
    return CheckBytes(chunks[i + 1], header.checksums(i), i + 1);
  }));
  return header.kind();
}

stored::Matrix ToStored(const Matrix& matrix) {
  stored::Matrix message;
  message.set_rows(matrix.rows());
  message.set_cols(matrix.cols());
  message.mutable_values()->Add(matrix.data(), matrix.data() + matrix.size());
  return message;
}

stored::QuantisedMatrix ToStored(const QuantisedMatrix& matrix) {
  stored::QuantisedMatrix message;
  message.set_cols(matrix.cols());
  message.mutable_values()->assign(matrix.values().begin(), matrix.values().end());
  message.mutable_scales()->Add(matrix.scales().begin(), matrix.scales().end());
  return message;
}

stored::Viewpoint ToStored(const Viewpoint& viewpoint) {
  stored::Viewpoint message;
  if (viewpoint.angle_degrees) message.set_angle_degrees(*viewpoint.angle_degrees);
  if (viewpoint.elevation_degrees) message.set_elevation_degrees(*viewpoint.elevation_degrees);
  return message;
}

absl::StatusOr<Matrix> FromStored(const stored::Matrix& matrix) {
  if (std::cmp_equal(uint64_t{matrix.rows()} * matrix.cols(), matrix.values_size())) {
    const Eigen::Map<const Matrix> values(matrix.values().data(), matrix.rows(), matrix.cols());
    if (values.allFinite()) return Matrix(values);
  }
  return absl::DataLossError("a matrix of the model has inconsistent sizes or values");
}

absl::StatusOr<QuantisedMatrix> FromStored(const stored::QuantisedMatrix& matrix) {
  return QuantisedMatrix::FromParts(static_cast<int>(matrix.cols()),
                                    {matrix.values().begin(), matrix.values().end()},
                                    {matrix.scales().begin(), matrix.scales().end()});
}

absl::StatusOr<Viewpoint> FromStored(const stored::Viewpoint& viewpoint) {
  if (!std::isfinite(viewpoint.angle_degrees()) || !std::isfinite(viewpoint.elevation_degrees())) {
    return absl::DataLossError("a viewpoint of the model is not finite");
  }
  Viewpoint result;
  if (viewpoint.has_angle_degrees()) result.angle_degrees = viewpoint.angle_degrees();
  if (viewpoint.has_elevation_degrees()) result.elevation_degrees = viewpoint.elevation_degrees();
  return result;
}

}  // namespace whatsit
