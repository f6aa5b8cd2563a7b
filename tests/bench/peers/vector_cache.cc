#include "tests/bench/peers/vector_cache.h"

#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/cli/sources/files.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/model/chunk.h"

namespace whatsit::bench {
namespace {

constexpr size_t kKeyBytes = 64;

std::string KeyOf(const Cutout& cutout) {
  std::string bytes = absl::StrCat(cutout.box.width, "x", cutout.box.height, ":");
  for (const cv::Mat& picture : {cv::Mat(cutout.rgb), cv::Mat(cutout.mask)}) {
    if (picture.empty()) continue;
    const cv::Mat dense = picture(cutout.box).clone();
    bytes.append(dense.ptr<char>(), dense.total() * dense.elemSize());
  }
  return Checksum(bytes);
}

}  // namespace

VectorCache::VectorCache(std::shared_ptr<const Backbone> backbone,
                         const std::filesystem::path& folder)
    : backbone_(std::move(backbone)), file_(folder / backbone_->checksum()) {
  const std::string stored = cli::ReadFile(file_).value_or("");
  const size_t vector_bytes = sizeof(float) * backbone_->size();
  if (stored.size() % (kKeyBytes + vector_bytes) != 0) return;
  for (size_t place = 0; place < stored.size(); place += kKeyBytes + vector_bytes) {
    Vector& vector = vectors_[stored.substr(place, kKeyBytes)] = Vector(backbone_->size());
    std::memcpy(vector.data(), &stored[place + kKeyBytes], vector_bytes);
  }
}

absl::StatusOr<Matrix> VectorCache::Embed(int count,
                                          absl::FunctionRef<absl::StatusOr<Cutout>(int)> cutout) {
  Matrix rows(count, backbone_->size());
  std::vector<std::string> keys(count);
  RETURN_IF_ERROR(TryParallelFor(count, [&](int i) -> absl::Status {
    ASSIGN_OR_RETURN(const Cutout picture, cutout(i));
    keys[i] = KeyOf(picture);
    const auto known = vectors_.find(keys[i]);
    ASSIGN_OR_RETURN(rows.row(i),
                     known == vectors_.end() ? backbone_->Embed(picture) : known->second);
    return absl::OkStatus();
  }));
  const size_t known_before = vectors_.size();
  for (int i = 0; i < count; ++i) vectors_.try_emplace(keys[i], rows.row(i));
  if (vectors_.size() > known_before) RETURN_IF_ERROR(Save());
  return rows;
}

absl::Status VectorCache::Save() const {
  std::string bytes;
  for (const auto& [key, vector] : vectors_) {
    bytes += key;
    bytes.append(reinterpret_cast<const char*>(vector.data()), sizeof(float) * vector.size());
  }
  return cli::WriteFile(file_, bytes);
}

}  // namespace whatsit::bench
