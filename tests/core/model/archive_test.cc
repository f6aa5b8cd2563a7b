#include "core/model/archive.h"

#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

using absl::StatusCode;

std::string Example() {
  const Archive archive{
      .chunks = {Chunk::Of("first"), Chunk::Of(""), Chunk::Of(std::string(99, '\0'))},
      .names = {{"1", {"tasse à café", "cup"}}, {"2", {"rock", ""}}},
      .provenance = "note"};
  std::string file;
  EXPECT_OK(WriteArchive(archive,
                         [&](std::string_view piece) { return file += piece, absl::OkStatus(); }));
  return file;
}

absl::StatusOr<Archive> Read(std::string_view file, size_t piece_bytes = 1000) {
  return ReadArchive([&] {
    const std::string_view piece = file.substr(0, piece_bytes);
    file.remove_prefix(piece.size());
    return piece;
  });
}

TEST(Archive, ComesBackWholeFromPiecesOfAnySize) {
  for (const size_t piece_bytes : {1, 7, 1000}) {
    ASSERT_OK_AND_ASSIGN(const Archive archive, Read(Example(), piece_bytes));
    ASSERT_EQ(archive.chunks.size(), 3);
    EXPECT_EQ(archive.chunks[0].bytes, "first");
    EXPECT_EQ(archive.chunks[2].bytes, std::string(99, '\0'));
    EXPECT_EQ(archive.names.at("1").instance, "tasse à café");
    EXPECT_EQ(archive.names.at("1").category, "cup");
    EXPECT_EQ(archive.provenance, "note");
  }
}

TEST(Archive, NoticesAnyChangedMissingOrAddedByte) {
  const std::string file = Example();
  for (size_t i = 0; i < file.size(); ++i) {
    std::string changed = file;
    changed[i] ^= 1;
    EXPECT_FALSE(Read(changed).ok()) << i;
    EXPECT_FALSE(Read(file.substr(0, i)).ok()) << i;
  }
  EXPECT_THAT(Read(file + "x"), FailsWith(StatusCode::kInvalidArgument, "after its end"));
}

TEST(Archive, TellsAnotherKindOfFileFromANewerFormat) {
  EXPECT_THAT(NamedModel::Load("image,instance,angle\n"),
              FailsWith(StatusCode::kInvalidArgument, "not an exported model"));
  std::string newer = Example();
  newer[newer.find('\n') + 1] = 2;
  EXPECT_THAT(Read(newer), FailsWith(StatusCode::kFailedPrecondition, "upgrade"));
}

}  // namespace
}  // namespace whatsit
