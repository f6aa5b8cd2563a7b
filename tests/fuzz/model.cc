// A model file is megabytes of numbers behind checksums, so an input is one of two things: a small
// file, whose first checksum is repaired, or a script of edits to the chunks of a trained model.

#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "core/base/random.h"
#include "core/model/archive.h"
#include "core/model/eigenspace.pb.h"
#include "core/model/load.h"
#include "core/model/stored.h"
#include "core/model/tree_model.pb.h"
#include "tests/fuzz/message_editor.h"
#include "tests/fuzz/sample_models.h"
#include "tests/fuzz/target.h"

namespace whatsit::fuzz {
namespace {

constexpr std::string_view kMagic = "whatsit model\n";
// Few models survive several edits.
constexpr std::array kEditCounts = {1, 1, 1, 1, 2, 2, 3, 4};

struct Sample {
  stored::Header::Kind kind;
  // Those after the header.
  std::vector<Chunk> chunks;
};

Sample Unpack(const std::vector<Chunk>& chunks) {
  return {FromChunk<stored::Header>(chunks[0])->kind(), {chunks.begin() + 1, chunks.end()}};
}

std::unique_ptr<google::protobuf::Message> EmptyMessage(stored::Header::Kind kind, int index) {
  if (kind == stored::Header::KIND_EIGENSPACE) {
    if (index == 0) return std::make_unique<stored::Eigenspaces>();
    return std::make_unique<stored::EigenspaceObject>();
  }
  if (index == 0) return std::make_unique<stored::tree::Codebooks>();
  if (index == 1) return std::make_unique<stored::tree::Embedders>();
  if (index == 2) return std::make_unique<stored::tree::Trunk>();
  return std::make_unique<stored::tree::Object>();
}

void EditOneChunk(Sample& sample, Script& script) {
  enum Choice { kDrop, kRepeat, kReplace };
  std::vector<Chunk>& chunks = sample.chunks;
  const int index = script.Choose(static_cast<int>(chunks.size()));
  const int choice = script.Choose(32);
  if (choice == kDrop) {
    chunks.erase(chunks.begin() + index);
  } else if (choice == kRepeat) {
    chunks.push_back(chunks[index]);
  } else if (choice == kReplace) {
    chunks[index] = chunks.back();
  } else {
    const auto message = EmptyMessage(sample.kind, index);
    message->ParseFromString(chunks[index].bytes);
    Edit(*message, script);
    chunks[index] = ToChunk(*message);
  }
}

void CheckAnswer(const Model& model, const Sighting& sighting) {
  const std::vector<std::string> ids = model.ObjectIds();
  Require(std::set(ids.begin(), ids.end()).size() == ids.size(), "objects have distinct ids");
  const absl::StatusOr<Recognition> answer = model.Recognize(sighting, {});
  Require(answer.ok() && !answer->candidates.empty(), "a model that loads gives a candidate");
  const auto is_probability = [](float number) { return number >= 0 && number <= 1; };
  Require(is_probability(answer->category_confidence), "a category's confidence is a probability");
  for (const Candidate& candidate : answer->candidates) {
    Require(std::ranges::count(ids, candidate.object_id) == 1, "a candidate is one of the objects");
    Require(is_probability(candidate.confidence), "a confidence is a probability");
    const float angle = candidate.pose ? candidate.pose->angle_degrees : 0;
    Require(angle >= 0 && angle < 360, "angles are wrapped");
  }
}

void TryEdits(Script script) {
  // The default method, which has the most parts, has half of the chances.
  Sample sample = Unpack(SampleModels()[script.Choose(4) % 3]);
  for (int edits = Pick(kEditCounts, script); edits > 0; --edits) EditOneChunk(sample, script);
  const auto model = LoadModel(WithHeader(sample.kind, std::move(sample.chunks)));
  if (!model.ok()) return;
  CheckAnswer(**model, SamplePicture());
  // What an export does after a deletion.
  if (const auto rest = (*model)->Without({"1"})) rest->ToChunks(model->get());
}

void TryFile(std::string file) {
  constexpr size_t kSizeOffset = kMagic.size() + 4;
  uint32_t manifest_bytes = 0;
  file.copy(reinterpret_cast<char*>(&manifest_bytes), 4, std::min(kSizeOffset, file.size()));
  if (const size_t head_bytes = kSizeOffset + 4 + manifest_bytes; head_bytes < file.size()) {
    file.replace(head_bytes, 64, Checksum(file.substr(0, head_bytes)));
  }
  NamedModel::Load(file).IgnoreError();
}

std::string SmallFile() {
  const Archive archive{.chunks = WithHeader(stored::Header::KIND_TREE, {Chunk::Of("a")}),
                        .names = {{"0", {"mug", "cup"}}},
                        .provenance = "b"};
  std::string file;
  WriteArchive(archive, [&](std::string_view piece) {
    file += piece;
    return absl::OkStatus();
  }).IgnoreError();
  return file;
}

}  // namespace

std::vector<std::string> Seeds() {
  SampleModels();  // Now, so that the training does not count as the first input's time.
  std::vector<std::string> seeds = {SmallFile()};
  Random random(1);
  for (int i = 0; i < 200; ++i) {
    std::string& script = seeds.emplace_back(12, '\0');
    for (char& byte : script) byte = static_cast<char>(random.Bits());
  }
  return seeds;
}

void Try(std::string_view input) {
  const google::protobuf::LogSilencer quiet;
  if (input.starts_with(kMagic.substr(0, 4))) {
    TryFile(std::string(input));
  } else {
    TryEdits(Script(input));
  }
}

}  // namespace whatsit::fuzz
