#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "server/admission/watchdog.h"
#include "server/rpc/model_details.h"
#include "server/rpc/service.h"
#include "server/store/names.h"

namespace whatsit::server {
namespace {

// Well within what a gRPC client receives by default.
constexpr size_t kPieceBytes = 1 << 20;

// The few seats of these calls, and what each holds, are not for a stalled peer to keep.
Watchdog WatchdogOf(const Call& call, const Backend& backend) {
  return {backend.admission->stall_timeout, [&call] {
            call.Abort(absl::AbortedError("the transfer stalled for too long; start it again"));
          }};
}

template <typename Piece>
absl::Status Send(std::string_view bytes, grpc::ServerWriter<Piece>& writer, const Call& call,
                  Watchdog& watchdog) {
  Piece piece;
  for (size_t first = 0; first < bytes.size(); first += kPieceBytes) {
    RETURN_IF_ERROR(call.Reauthorise());
    *piece.mutable_data() = bytes.substr(first, kPieceBytes);
    if (!watchdog.Guard([&] { return writer.Write(piece); })) {
      return absl::CancelledError("the caller left");
    }
  }
  return absl::OkStatus();
}

// The pieces of a file that a caller sends. A piece is handed on only once what follows it has come
// from a caller who is still authorised. Otherwise the file is cut short, and so refused.
template <typename Piece>
class Pieces {
 public:
  // Waits for the first message.
  Pieces(grpc::ServerReader<Piece>* reader, const Call* call, Watchdog* watchdog)
      : reader_(reader), call_(call), watchdog_(watchdog), has_next_(Read()) {}

  // Until Next is called, the first message.
  const Piece& message() const { return next_; }

  // Empty at the end.
  std::string_view Next() {
    current_.clear();
    while (has_next_ && current_.empty()) {
      current_.swap(*next_.mutable_data());
      do has_next_ = Read();
      while (has_next_ && next_.data().empty());
    }
    if (!access_.ok()) current_.clear();
    return current_;
  }

  // Why the file was cut short, if it was.
  const absl::Status& access() const { return access_; }

 private:
  bool Read() {
    const bool read = watchdog_->Guard([this] { return reader_->Read(&next_); });
    access_.Update(call_->Reauthorise());
    return read && access_.ok();
  }

  grpc::ServerReader<Piece>* reader_;
  const Call* call_;
  Watchdog* watchdog_;
  absl::Status access_;
  std::string current_;
  Piece next_;
  bool has_next_;
};

absl::Status CheckNames(const ObjectNames& names) {
  for (const auto& [id, name] : names) {
    RETURN_IF_ERROR(CheckName("instance", name.instance));
    if (!name.category.empty()) RETURN_IF_ERROR(CheckName("category", name.category));
    if (id.empty() || !std::ranges::all_of(id, absl::ascii_isgraph)) {
      return absl::InvalidArgumentError("an object's id is not printable ASCII");
    }
  }
  return absl::OkStatus();
}

// A model that is larger than the allowance can still be exported, but not by many at once.
absl::StatusOr<Allowance::Share> HoldRoomFor(const std::string& model, const Backend& backend) {
  ASSIGN_OR_RETURN(const Snapshot snapshot, backend.registry->Get(model));
  ASSIGN_OR_RETURN(const ModelEntry entry, backend.models->Get(snapshot.version));
  Allowance& bytes = backend.admission->stream_bytes;
  return bytes.Take(std::min(entry.record.size_bytes(), bytes.capacity() / 2));
}

v1::BackupSummary ToMessage(const BackupSummary& summary) {
  v1::BackupSummary message;
  message.set_object_count(summary.object_count);
  message.set_view_count(summary.view_count);
  message.set_model_count(summary.model_count);
  if (summary.active_version) message.set_model_version(*summary.active_version);
  message.mutable_warnings()->Add(summary.warnings.begin(), summary.warnings.end());
  return message;
}

LogFields ToFields(const BackupSummary& summary) {
  return {{"objects", summary.object_count},
          {"views", summary.view_count},
          {"models", summary.model_count},
          {"warnings", summary.warnings}};
}

}  // namespace

grpc::Status ObjectDatabaseService::ExportModel(grpc::ServerContext* context,
                                                const v1::ExportModelRequest* request,
                                                grpc::ServerWriter<v1::ArchivePiece>* writer) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    ASSIGN_OR_RETURN(const Allowance::Share held, HoldRoomFor(request->model(), backend_));
    ASSIGN_OR_RETURN(const Archive archive, backend_.registry->Export(request->model()));
    Watchdog watchdog = WatchdogOf(call, backend_);
    return WriteArchive(
        archive, [&](std::string_view bytes) { return Send(bytes, *writer, call, watchdog); });
  });
}

grpc::Status ObjectDatabaseService::ImportModel(grpc::ServerContext* context,
                                                grpc::ServerReader<v1::ArchivePiece>* reader,
                                                v1::ModelDetails* response) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    Watchdog watchdog = WatchdogOf(call, backend_);
    Pieces pieces(reader, &call, &watchdog);
    absl::StatusOr<Archive> received = ReadArchive([&] { return pieces.Next(); });
    RETURN_IF_ERROR(pieces.access());
    ASSIGN_OR_RETURN(const Archive archive, std::move(received));
    RETURN_IF_ERROR(WithContext(CheckNames(archive.names), "the exported model is refused"));
    ASSIGN_OR_RETURN(const v1::Model record, backend_.registry->Import(archive));
    call.Record("imported a model", {{"version", record.version()}});
    return WriteModelDetails(backend_, std::to_string(record.version()), *response);
  });
}

grpc::Status ObjectDatabaseService::Backup(grpc::ServerContext* context,
                                           const v1::BackupRequest* /*request*/,
                                           grpc::ServerWriter<v1::BackupResponse>* writer) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    Watchdog watchdog = WatchdogOf(call, backend_);
    const auto send = [&](std::string_view bytes) { return Send(bytes, *writer, call, watchdog); };
    ASSIGN_OR_RETURN(const BackupSummary summary, backend_.backups->Write(send));
    call.Record("took a backup", ToFields(summary));
    v1::BackupResponse last;
    *last.mutable_summary() = ToMessage(summary);
    watchdog.Guard([&] { return writer->Write(last); });
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::Restore(grpc::ServerContext* context,
                                            grpc::ServerReader<v1::RestoreRequest>* reader,
                                            v1::BackupSummary* response) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    Watchdog watchdog = WatchdogOf(call, backend_);
    Pieces pieces(reader, &call, &watchdog);
    const bool replace = pieces.message().replace();
    absl::StatusOr<BackupSummary> restored =
        backend_.backups->Restore([&] { return pieces.Next(); }, replace);
    RETURN_IF_ERROR(pieces.access());
    ASSIGN_OR_RETURN(const BackupSummary summary, std::move(restored));
    call.Record("restored a backup", ToFields(summary));
    *response = ToMessage(summary);
    return absl::OkStatus();
  });
}

}  // namespace whatsit::server
