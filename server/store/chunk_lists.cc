#include "server/store/chunk_lists.h"

#include <unordered_set>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "server/store/records.h"

namespace whatsit::server {

std::vector<int64_t> ChunkNumbers(const std::string& list) {
  std::vector<int64_t> numbers;
  for (const absl::string_view text : absl::StrSplit(list, ',')) {
    if (int64_t number = 0; absl::SimpleAtoi(text, &number)) numbers.push_back(number);
  }
  return numbers;
}

absl::StatusOr<ChunkList> PutChunks(SqlTransaction& sql, std::span<const Chunk> chunks) {
  const std::string empty_checksum = Checksum("");
  std::vector<int64_t> numbers;
  int64_t size_bytes = 0;
  for (const Chunk& chunk : chunks) {
    if (!chunk.bytes.empty() || chunk.checksum == empty_checksum) {
      ASSIGN_OR_RETURN(numbers.emplace_back(), PutContent(sql, "chunks", chunk));
      size_bytes += std::ssize(chunk.bytes);
      continue;
    }
    ASSIGN_OR_RETURN(const SqlRows rows,
                     sql.Query("SELECT number, LENGTH(bytes) FROM chunks WHERE checksum = $1",
                               {chunk.checksum}));
    if (rows.empty()) return absl::AbortedError("a shared chunk is no longer stored");
    numbers.push_back(rows[0][0].integer);
    size_bytes += rows[0][1].integer;
  }
  return ChunkList{absl::StrJoin(numbers, ","), size_bytes};
}

absl::StatusOr<std::vector<Chunk>> GetChunks(SqlTransaction& sql, const std::string& list) {
  std::vector<Chunk> chunks;
  for (const int64_t number : ChunkNumbers(list)) {
    ASSIGN_OR_RETURN(SqlRows rows,
                     sql.Query("SELECT checksum, bytes FROM chunks WHERE number = $1", {number}));
    for (SqlRow& row : rows) chunks.push_back({std::move(row[0].bytes), std::move(row[1].bytes)});
  }
  return chunks;
}

absl::Status FreeChunks(SqlTransaction& sql, const std::string& list) {
  const std::vector<int64_t> numbers = ChunkNumbers(list);
  std::unordered_set<int64_t> unused(numbers.begin(), numbers.end());
  ASSIGN_OR_RETURN(const SqlRows models, sql.Query("SELECT chunks FROM models", {}));
  for (const SqlRow& model : models) {
    for (const int64_t number : ChunkNumbers(model[0].bytes)) unused.erase(number);
  }
  for (const int64_t number : unused) {
    RETURN_IF_ERROR(sql.Execute("DELETE FROM chunks WHERE number = $1", {number}));
  }
  return absl::OkStatus();
}

}  // namespace whatsit::server
