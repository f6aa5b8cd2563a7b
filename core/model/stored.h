#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/angles.h"
#include "core/math/quantised_matrix.h"
#include "core/model/chunk.h"
#include "core/model/model.pb.h"

// What the stored forms of all methods share. Every failure to read is DataLoss unless it says so.

namespace whatsit {

// Puts the header chunk in front of a method's own chunks.
std::vector<Chunk> WithHeader(stored::Header::Kind kind, std::vector<Chunk> chunks);

// Checks every chunk against the header, and returns its kind. FailedPrecondition for a newer
// format.
absl::StatusOr<stored::Header::Kind> CheckHeader(std::span<const Chunk> chunks);

inline Chunk ToChunk(const google::protobuf::MessageLite& message) {
  return Chunk::Of(message.SerializeAsString());
}

template <typename Message>
absl::StatusOr<Message> FromChunk(const Chunk& chunk) {
  Message message;
  if (message.ParseFromString(chunk.bytes)) return message;
  return absl::DataLossError("a chunk of the model is not a valid " + message.GetTypeName());
}

stored::Matrix ToStored(const Matrix& matrix);
stored::QuantisedMatrix ToStored(const QuantisedMatrix& matrix);
stored::Viewpoint ToStored(const Viewpoint& viewpoint);

// All refuse numbers that are not finite.
absl::StatusOr<Matrix> FromStored(const stored::Matrix& matrix);
absl::StatusOr<QuantisedMatrix> FromStored(const stored::QuantisedMatrix& matrix);
absl::StatusOr<Viewpoint> FromStored(const stored::Viewpoint& viewpoint);

inline absl::Status Inconsistent() {
  return absl::DataLossError("the parts of the model do not fit together");
}

inline constexpr int kAnyRows = -1;

// FromStored for a matrix that must have this size.
template <typename Message>
auto Sized(const Message& message, int rows, int cols) -> decltype(FromStored(message)) {
  auto matrix = FromStored(message);
  if (matrix.ok() && ((rows != kAnyRows && matrix->rows() != rows) || matrix->cols() != cols))
    return Inconsistent();
  return matrix;
}

}  // namespace whatsit
