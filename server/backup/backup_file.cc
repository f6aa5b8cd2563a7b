#include "server/backup/backup_file.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <array>

#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "core/model/chunk.h"

namespace whatsit::server {
namespace {

namespace io = google::protobuf::io;

constexpr std::string_view kMagic = "whatsit backup\n";
constexpr uint32_t kFormatVersion = 1;
constexpr int kSealBytes = 64;
// Above the largest value that the database takes.
constexpr uint32_t kMaxRecordBytes = 1 << 30;
// Small records are sent together.
constexpr size_t kMinPieceBytes = 256 << 10;

std::string LittleEndian(uint32_t value) {
  std::array<uint8_t, sizeof(value)> digits{};
  return {digits.data(), io::CodedOutputStream::WriteLittleEndian32ToArray(value, digits.data())};
}

std::string Opening(uint32_t version) { return std::string(kMagic) + LittleEndian(version); }

std::string Seal(const std::string& seal_before, const std::string& record) {
  return Checksum(seal_before + Checksum(record));
}

absl::Status Unusable(const char* fault) {
  return absl::InvalidArgumentError(
      absl::StrFormat("the backup %s; copy it again, or use another one", fault));
}

class SourceStream final : public io::CopyingInputStream {
 public:
  explicit SourceStream(ByteSource read) : read_(read) {}

  int Read(void* buffer, int size) override {
    if (piece_.empty() && !ended_) piece_ = read_();
    ended_ = piece_.empty();
    const size_t count = piece_.copy(static_cast<char*>(buffer), size);
    piece_.remove_prefix(count);
    return static_cast<int>(count);
  }

 private:
  ByteSource read_;
  std::string_view piece_;
  bool ended_ = false;
};

// Returns what stands for the first seal.
absl::StatusOr<std::string> ReadOpening(io::ZeroCopyInputStream& stream) {
  io::CodedInputStream input(&stream);
  if (std::string magic; !input.ReadString(&magic, kMagic.size()) || magic != kMagic) {
    return absl::InvalidArgumentError("this is not a backup; `whatsit backup` makes one");
  }
  uint32_t version = 0;
  if (!input.ReadLittleEndian32(&version)) return Unusable("is cut short");
  if (version <= kFormatVersion) return Opening(version);
  return absl::FailedPreconditionError(absl::StrFormat(
      "the backup has format version %d, and this whatsit reads up to %d; upgrade whatsit", version,
      kFormatVersion));
}

// Advances `seal`. A CodedInputStream reads at most 2 GB, so each record has its own.
absl::StatusOr<backup::Record> ReadRecord(io::ZeroCopyInputStream& stream, std::string& seal) {
  io::CodedInputStream input(&stream);
  uint32_t size = 0;
  if (!input.ReadLittleEndian32(&size)) return Unusable("is cut short");
  if (size > kMaxRecordBytes) return Unusable("is damaged");
  // These grow with what arrives, and not to a size that the file merely claims.
  std::string bytes;
  std::string stated_seal;
  if (!input.ReadString(&bytes, size) || !input.ReadString(&stated_seal, kSealBytes)) {
    return Unusable("is cut short");
  }
  seal = Seal(seal, bytes);
  backup::Record record;
  if (seal != stated_seal || !record.ParseFromString(bytes)) return Unusable("is damaged");
  if (size > 0 && record.kind_case() == backup::Record::KIND_NOT_SET) return Unusable("is damaged");
  return record;
}

}  // namespace

BackupWriter::BackupWriter(ByteSink write)
    : write_(write), pending_(Opening(kFormatVersion)), seal_(pending_) {}

absl::Status BackupWriter::Add(const backup::Record& record) {
  Append(record.SerializeAsString());
  return pending_.size() < kMinPieceBytes ? absl::OkStatus() : Flush();
}

absl::Status BackupWriter::Finish() {
  Append("");
  return Flush();
}

void BackupWriter::Append(const std::string& record) {
  seal_ = Seal(seal_, record);
  pending_.append(LittleEndian(record.size())).append(record).append(seal_);
}

absl::Status BackupWriter::Flush() {
  RETURN_IF_ERROR(write_(pending_));
  pending_.clear();
  return absl::OkStatus();
}

absl::Status ReadRecords(ByteSource read, RecordSink take) {
  SourceStream source(read);
  io::CopyingInputStreamAdaptor stream(&source);
  ASSIGN_OR_RETURN(std::string seal, ReadOpening(stream));
  while (true) {
    ASSIGN_OR_RETURN(const backup::Record record, ReadRecord(stream, seal));
    if (record.kind_case() == backup::Record::KIND_NOT_SET) break;
    RETURN_IF_ERROR(take(record));
  }
  return stream.Skip(1) ? Unusable("has other bytes after its end") : absl::OkStatus();
}

}  // namespace whatsit::server
