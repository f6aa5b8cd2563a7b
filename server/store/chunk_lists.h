#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/chunk.h"
#include "server/store/sql.h"

// Chunks are stored once, and a model lists them in a few bytes each.

namespace whatsit::server {

struct ChunkList {
  std::string text;
  // Of the chunks.
  int64_t size_bytes = 0;
};

std::vector<int64_t> ChunkNumbers(const std::string& list);

// A chunk without bytes must be there already; Aborted if it is not.
absl::StatusOr<ChunkList> PutChunks(SqlTransaction& sql, std::span<const Chunk> chunks);

// They are not verified, and one that is missing is left out.
absl::StatusOr<std::vector<Chunk>> GetChunks(SqlTransaction& sql, const std::string& list);

// Deletes those of the listed chunks that no model has.
absl::Status FreeChunks(SqlTransaction& sql, const std::string& list);

}  // namespace whatsit::server
