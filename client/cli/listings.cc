#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "client/cli/commands.h"
#include "client/cli/json_line.h"
#include "client/cli/terminal/table.h"
#include "client/cli/wording.h"
#include "client/cpp/client.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

constexpr auto kRight = Table::Align::kRight;

std::vector<std::string> Row(const v1::Object& object) {
  return {object.instance(), OrNothing(object.category()), absl::StrCat(object.view_count())};
}

std::vector<std::string> Row(const v1::Model& model) {
  return {absl::StrCat(model.version()),
          model.active() ? "yes" : "no",
          absl::AsciiStrToLower(v1::TrainingSettings::Method_Name(model.settings().method())),
          absl::StrCat(model.object_count()),
          absl::StrCat(model.view_count()),
          model.has_validation_accuracy() ? Percent(model.validation_accuracy()) : kNothing,
          absl::StrFormat("%.1f MB", model.size_bytes() * 1e-6),
          absl::FormatTime("%Y-%m-%d %H:%M", absl::FromUnixSeconds(model.create_time().seconds()),
                           absl::LocalTimeZone())};
}

template <typename Record>
absl::Status PrintList(const Context& context, const absl::StatusOr<std::vector<Record>>& records,
                       Table table, const std::string& if_empty) {
  RETURN_IF_ERROR(records.status());
  if (context.json) {
    for (const Record& record : *records) context.console.Print(JsonLine().Merge(record).Text());
    return absl::OkStatus();
  }
  for (const Record& record : *records) table.AddRow(Row(record));
  context.console.Print(records->empty() ? if_empty : table.Text());
  return absl::OkStatus();
}

std::string TrainingState(const v1::ServerStatus& status) {
  if (status.has_training()) {
    return absl::StrFormat("running, %.0f%% done", 100 * status.training().fraction_done());
  }
  if (status.view_count() == 0) return "nothing to learn; run `whatsit add`";
  return status.needs_training() ? "there are new views; run `whatsit train`" : "up to date";
}

}  // namespace

absl::Status RunObjectsList(const Context& context) {
  return PrintList(context, client::Client(context.server).ListObjects(),
                   Table({{"INSTANCE"}, {"CATEGORY"}, {"VIEWS", kRight}}),
                   "No objects yet. Next: whatsit add\n");
}

absl::Status RunModelsList(const Context& context) {
  return PrintList(context, client::Client(context.server).ListModels(),
                   Table({{"VERSION", kRight},
                          {"ACTIVE"},
                          {"METHOD"},
                          {"OBJECTS", kRight},
                          {"VIEWS", kRight},
                          {"VALIDATION", kRight},
                          {"SIZE", kRight},
                          {"CREATED"}}),
                   "No models yet. Next: whatsit train\n");
}

absl::Status RunStatus(const Context& context) {
  ASSIGN_OR_RETURN(const v1::ServerStatus status, client::Client(context.server).GetStatus());
  if (context.json) {
    context.console.Print(JsonLine().Merge(status).Text());
    return absl::OkStatus();
  }
  Table table(std::vector<Table::Column>(2));
  table.AddRow({"server", context.server + ", version " + status.server_version()});
  table.AddRow({"objects", absl::StrCat(status.object_count())});
  table.AddRow({"views", absl::StrCat(status.view_count())});
  table.AddRow({"models", absl::StrCat(status.model_count())});
  table.AddRow(
      {"active model", status.has_model_version() ? absl::StrCat(status.model_version()) : "none"});
  table.AddRow({"training", TrainingState(status)});
  for (const std::string& warning : status.warnings()) table.AddRow({"warning", warning});
  context.console.Print(table.Text());
  return absl::OkStatus();
}

}  // namespace whatsit::cli
