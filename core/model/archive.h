#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/model/model.h"

// A model with its objects' names, as one sequence of bytes:
//
//   "whatsit model\n"
//   the format's version, and the manifest's size   4 bytes each, little-endian
//   the manifest                                    archive.proto
//   the Checksum of all of the above                64 bytes
//   the chunks, whose sizes and checksums the manifest lists
//
// No Protobuf message holds more than one chunk, so Protobuf's limit of 2 GB does not apply.

namespace whatsit {

struct ObjectName {
  std::string instance;
  std::string category;  // Empty: the object stands alone.
};

// By object id.
using ObjectNames = std::unordered_map<std::string, ObjectName>;

struct Archive {
  std::vector<Chunk> chunks;
  ObjectNames names;
  // The writer's note of how the model was made. The server keeps a whatsit.v1.Model here.
  std::string provenance;
};

// Hands the bytes to `write` piece by piece, and stops at its first failure. Equal archives give
// equal bytes.
absl::Status WriteArchive(const Archive& archive,
                          absl::FunctionRef<absl::Status(std::string_view)> write);

// Takes the bytes from `read` in pieces of any size, each valid until the next call, up to an empty
// one, and checks every byte. InvalidArgument if they are of another kind, damaged, cut short or
// over 16 GiB; FailedPrecondition if the format is newer than this library.
absl::StatusOr<Archive> ReadArchive(absl::FunctionRef<std::string_view()> read);

// All that a program needs to recognise objects by name. Safe to share between threads.
struct NamedModel {
  // From the bytes of a file that `whatsit models export` wrote. Fails as ReadArchive and
  // LoadModel.
  static absl::StatusOr<NamedModel> Load(std::string_view archive_bytes);

  // InvalidArgument unless the names are those of exactly the model's objects.
  static absl::StatusOr<NamedModel> Join(std::shared_ptr<const Model> model, ObjectNames names);

  // `candidate` is from this model.
  const ObjectName& NameOf(const Candidate& candidate) const {
    return names.at(candidate.object_id);
  }

  std::shared_ptr<const Model> model;
  ObjectNames names;
};

}  // namespace whatsit
