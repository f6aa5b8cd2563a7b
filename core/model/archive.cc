#include "core/model/archive.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "core/model/archive.pb.h"
#include "core/model/load.h"

namespace whatsit {
namespace {

constexpr std::string_view kMagic = "whatsit model\n";
constexpr uint32_t kFormatVersion = 1;
constexpr size_t kChecksumBytes = 64;
// Each leaves room for tens of thousands of objects.
constexpr uint32_t kMaxManifestBytes = 64 << 20;
constexpr uint64_t kMaxChunksBytes = uint64_t{16} << 30;

absl::Status Damaged(const char* fault) {
  return absl::InvalidArgumentError(
      absl::StrCat("the exported model ", fault, "; copy or export it again"));
}

std::string NumberBytes(uint32_t number) {
  std::array<uint8_t, sizeof(number)> bytes{};
  google::protobuf::io::CodedOutputStream::WriteLittleEndian32ToArray(number, bytes.data());
  return {bytes.begin(), bytes.end()};
}

std::string Head(uint32_t format_version, const std::string& manifest) {
  return std::string(kMagic) + NumberBytes(format_version) + NumberBytes(manifest.size()) +
         manifest;
}

// Cuts pieces of any size into those that are asked for.
class Cutter {
 public:
  explicit Cutter(absl::FunctionRef<std::string_view()> read) : read_(read) {}

  bool AtEnd() {
    if (piece_.empty()) piece_ = read_();
    return piece_.empty();
  }

  absl::StatusOr<std::string> Take(size_t count) {
    // It grows with what arrives, and not to a size that the file merely claims.
    std::string bytes;
    while (bytes.size() < count) {
      if (AtEnd()) return Damaged("is cut short");
      const std::string_view part = piece_.substr(0, count - bytes.size());
      bytes += part;
      piece_.remove_prefix(part.size());
    }
    return bytes;
  }

  absl::StatusOr<uint32_t> TakeNumber() {
    uint32_t number = 0;
    ASSIGN_OR_RETURN(const std::string bytes, Take(sizeof(number)));
    google::protobuf::io::CodedInputStream::ReadLittleEndian32FromArray(
        reinterpret_cast<const uint8_t*>(bytes.data()), &number);
    return number;
  }

 private:
  absl::FunctionRef<std::string_view()> read_;
  std::string_view piece_;
};

absl::StatusOr<stored::Manifest> ReadManifest(Cutter& input) {
  if (input.Take(kMagic.size()).value_or("") != kMagic) {
    return absl::InvalidArgumentError(
        "this is not an exported model; `whatsit models export` makes one");
  }
  ASSIGN_OR_RETURN(const uint32_t version, input.TakeNumber());
  if (version > kFormatVersion) {
    return absl::FailedPreconditionError(
        absl::StrFormat("the exported model has format version %d, and this whatsit reads up to "
                        "%d; upgrade whatsit",
                        version, kFormatVersion));
  }
  ASSIGN_OR_RETURN(const uint32_t size, input.TakeNumber());
  if (size > kMaxManifestBytes) return Damaged("is damaged");
  ASSIGN_OR_RETURN(const std::string bytes, input.Take(size));
  ASSIGN_OR_RETURN(const std::string checksum, input.Take(kChecksumBytes));
  stored::Manifest manifest;
  if (Checksum(Head(version, bytes)) != checksum || !manifest.ParseFromString(bytes)) {
    return Damaged("is damaged");
  }
  return manifest;
}

absl::Status CheckSize(const stored::Manifest& manifest) {
  uint64_t room = kMaxChunksBytes;
  for (const stored::Manifest::Chunk& chunk : manifest.chunks()) {
    if (chunk.size_bytes() > room) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "the exported model is larger than the limit of %d GiB", kMaxChunksBytes >> 30));
    }
    room -= chunk.size_bytes();
  }
  return absl::OkStatus();
}

stored::Manifest ManifestOf(const Archive& archive) {
  stored::Manifest manifest;
  for (const auto& [id, name] : std::map(archive.names.begin(), archive.names.end())) {
    stored::Manifest::Object& object = *manifest.add_objects();
    object.set_id(id);
    object.set_instance(name.instance);
    object.set_category(name.category);
  }
  for (const Chunk& chunk : archive.chunks) {
    stored::Manifest::Chunk& listed = *manifest.add_chunks();
    listed.set_checksum(chunk.checksum);
    listed.set_size_bytes(chunk.bytes.size());
  }
  manifest.set_provenance(archive.provenance);
  return manifest;
}

}  // namespace

absl::Status WriteArchive(const Archive& archive,
                          absl::FunctionRef<absl::Status(std::string_view)> write) {
  const std::string head = Head(kFormatVersion, ManifestOf(archive).SerializeAsString());
  RETURN_IF_ERROR(write(head + Checksum(head)));
  for (const Chunk& chunk : archive.chunks) RETURN_IF_ERROR(write(chunk.bytes));
  return absl::OkStatus();
}

absl::StatusOr<Archive> ReadArchive(absl::FunctionRef<std::string_view()> read) {
  Cutter input(read);
  ASSIGN_OR_RETURN(const stored::Manifest manifest, ReadManifest(input));
  RETURN_IF_ERROR(CheckSize(manifest));
  Archive archive{.provenance = manifest.provenance()};
  for (const stored::Manifest::Object& object : manifest.objects()) {
    archive.names[object.id()] = {object.instance(), object.category()};
  }
  for (const stored::Manifest::Chunk& listed : manifest.chunks()) {
    ASSIGN_OR_RETURN(std::string bytes, input.Take(listed.size_bytes()));
    archive.chunks.push_back(Chunk::Of(std::move(bytes)));
    if (archive.chunks.back().checksum != listed.checksum()) return Damaged("is damaged");
  }
  if (!input.AtEnd()) return Damaged("has other bytes after its end");
  return archive;
}

absl::StatusOr<NamedModel> NamedModel::Load(std::string_view archive_bytes) {
  ASSIGN_OR_RETURN(Archive archive, ReadArchive([&] { return std::exchange(archive_bytes, {}); }));
  ASSIGN_OR_RETURN(std::shared_ptr<const Model> model, LoadModel(archive.chunks));
  return Join(std::move(model), std::move(archive.names));
}

absl::StatusOr<NamedModel> NamedModel::Join(std::shared_ptr<const Model> model, ObjectNames names) {
  const std::vector<std::string> ids = model->ObjectIds();
  const auto is_named = [&](const std::string& id) { return names.contains(id); };
  if (ids.size() != names.size() || !std::ranges::all_of(ids, is_named)) {
    return Damaged("has names that do not match its objects");
  }
  return NamedModel{std::move(model), std::move(names)};
}

}  // namespace whatsit
