#include "core/base/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/json_line.h"
#include "client/cli/terminal/table.h"

namespace whatsit::cli {
namespace {

std::string ActiveModel(const v1::ServerStatus& status) {
  std::string text = status.has_model_version() ? absl::StrCat(status.model_version()) : "none";
  if (status.has_refused_model_version()) {
    absl::StrAppend(&text, ", because model ", status.refused_model_version(), " was refused");
  }
  return status.pinned() ? text + " (pinned)" : text;
}

std::string TrainingState(const v1::ServerStatus& status) {
  if (status.has_training()) {
    return absl::StrFormat("%s, %.0f%% done; `whatsit train --follow` watches it",
                           status.training().refit() ? "refitting in the background" : "running",
                           100 * status.training().fraction_done());
  }
  if (status.view_count() == 0) return "nothing to learn; run `whatsit add`";
  return status.needs_training() ? "the objects have changed; run `whatsit train`" : "up to date";
}

}  // namespace

absl::Status RunStatus(const Context& context) {
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  ASSIGN_OR_RETURN(const v1::ServerStatus status, client.GetStatus());
  if (context.json) {
    context.console.Print(JsonLine().Merge(status).Text());
    return absl::OkStatus();
  }
  Table table(std::vector<Table::Column>(2));
  table.AddRow({"server", context.server + ", version " + status.server_version()});
  table.AddRow({"objects", absl::StrCat(status.object_count())});
  table.AddRow({"views", absl::StrCat(status.view_count())});
  table.AddRow({"models", absl::StrCat(status.model_count())});
  table.AddRow({"active model", ActiveModel(status)});
  table.AddRow({"training", TrainingState(status)});
  if (!status.backbone_checksum().empty()) table.AddRow({"backbone", status.backbone_checksum()});
  for (const std::string& warning : status.warnings()) table.AddRow({"warning", warning});
  context.console.Print(table.Text());
  return absl::OkStatus();
}

}  // namespace whatsit::cli
