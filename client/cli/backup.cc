#include "absl/strings/str_format.h"
#include "client/cli/connect.h"
#include "client/cli/records.h"
#include "client/cli/sources/files.h"
#include "client/cli/wording.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

// Of a backup or of a server.
template <typename Counts>
std::string Contents(const Counts& counts) {
  return absl::StrFormat("%s, %s and %s", Count(counts.object_count(), "object"),
                         Count(counts.view_count(), "view"), Count(counts.model_count(), "model"));
}

void Report(const Context& context, const std::string& file, const v1::BackupSummary& summary,
            const std::string& sentence) {
  for (const std::string& warning : summary.warnings()) context.console.Warn(warning);
  PrintResult(context, JsonLine().Add("file", file).Merge(summary), sentence);
}

// Whether the server's data may be replaced. Data that arrive after the question are not.
absl::StatusOr<bool> AgreeToReplace(const Context& context, const client::Client& client,
                                    bool yes) {
  if (yes) return true;
  ASSIGN_OR_RETURN(const v1::ServerStatus status, client.GetStatus());
  if (status.object_count() == 0 && status.model_count() == 0) return false;
  RETURN_IF_ERROR(
      ConfirmDeletion(context, /*yes=*/false, "the server's present " + Contents(status)));
  return true;
}

}  // namespace

absl::Status RunBackup(const Context& context, const BackupOptions& options) {
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  v1::BackupSummary summary;
  const auto produce = [&](const PieceWriter& write) -> absl::Status {
    ASSIGN_OR_RETURN(summary, client.Backup(write));
    return absl::OkStatus();
  };
  // It holds every picture, and the server's own folder is private too.
  RETURN_IF_ERROR(WriteInPieces(options.file, produce, Readers::kOwner));
  Report(context, options.file, summary,
         absl::StrFormat("Wrote %s to %s.", Contents(summary), options.file));
  return absl::OkStatus();
}

absl::Status RunRestore(const Context& context, const BackupOptions& options) {
  ASSIGN_OR_RETURN(const PieceReader read, ReadInPieces(options.file));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  ASSIGN_OR_RETURN(const bool replace, AgreeToReplace(context, client, options.yes));
  const absl::StatusOr<v1::BackupSummary> summary = client.Restore(read, replace);
  RETURN_IF_ERROR(WithContext(summary.status(), "cannot restore " + options.file));
  const std::string active = summary->has_model_version()
                                 ? absl::StrFormat(" Model %d is active.", summary->model_version())
                                 : "";
  Report(context, options.file, *summary, "Restored " + Contents(*summary) + "." + active);
  return absl::OkStatus();
}

}  // namespace whatsit::cli
