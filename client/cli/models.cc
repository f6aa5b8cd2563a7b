#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/records.h"
#include "client/cli/sources/files.h"
#include "client/cli/wording.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

std::string Activity(const v1::Model& model) {
  if (model.pinned()) return "pinned";
  return model.active() ? "yes" : "no";
}

std::string Method(const v1::Model& model) {
  return absl::AsciiStrToLower(v1::TrainingSettings::Method_Name(model.settings().method()));
}

std::string Origin(const v1::Model& model) {
  if (model.has_parent_version()) return absl::StrCat("warm from ", model.parent_version());
  return absl::AsciiStrToLower(v1::Model::Origin_Name(model.origin()));
}

std::string Labels(const v1::Model& model) {
  return OrNothing(absl::StrJoin(model.labels(), ", "));
}

std::string Validation(const v1::Model& model) {
  return model.has_validation_accuracy() ? Percent(model.validation_accuracy()) : kNothing;
}

std::string Megabytes(int64_t bytes) { return absl::StrFormat("%.1f MB", bytes * 1e-6); }

std::vector<std::string> Row(const v1::Model& model) {
  return {absl::StrCat(model.version()),
          Activity(model),
          Method(model),
          Origin(model),
          absl::StrCat(model.object_count()),
          absl::StrCat(model.view_count()),
          Validation(model),
          Megabytes(model.size_bytes()),
          LocalTime(model.create_time()),
          Labels(model)};
}

std::string Settings(const v1::TrainingSettings& settings) {
  std::string text = absl::StrCat("seed ", settings.seed());
  if (settings.has_lambda()) absl::StrAppend(&text, ", lambda ", settings.lambda());
  if (settings.has_iterations()) absl::StrAppend(&text, ", ", Count(settings.iterations(), "step"));
  return settings.greedy() ? text + ", greedy" : text;
}

std::string Description(const v1::ModelDetails& details) {
  const v1::Model& model = details.model();
  Table facts(std::vector<Table::Column>(2));
  facts.AddRow({"version", absl::StrCat(model.version())});
  facts.AddRow({"active", Activity(model)});
  facts.AddRow({"labels", Labels(model)});
  facts.AddRow({"method", Method(model) + ", " + Settings(model.settings())});
  if (!model.backbone_checksum().empty()) facts.AddRow({"backbone", model.backbone_checksum()});
  facts.AddRow({"origin", Origin(model)});
  facts.AddRow({"learned", Count(model.view_count(), "view") + " of " +
                               Count(model.object_count(), "object")});
  facts.AddRow({"validation", Validation(model)});
  facts.AddRow({"size", Megabytes(model.size_bytes())});
  facts.AddRow({"created", LocalTime(model.create_time())});
  Table objects({{"INSTANCE"}, {"CATEGORY"}});
  for (const v1::Object& object : details.objects()) {
    objects.AddRow({object.instance(), OrNothing(object.category())});
  }
  return facts.Text() + "\n" +
         (details.objects().empty() ? "All its objects have been deleted.\n" : objects.Text());
}

}  // namespace

absl::Status RunModelsList(const Context& context) {
  constexpr auto kRight = Table::Align::kRight;
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  return PrintList(context, client.ListModels(),
                   Table({{"VERSION", kRight},
                          {"ACTIVE"},
                          {"METHOD"},
                          {"ORIGIN"},
                          {"OBJECTS", kRight},
                          {"VIEWS", kRight},
                          {"VALIDATION", kRight},
                          {"SIZE", kRight},
                          {"CREATED"},
                          {"LABELS"}}),
                   Row, "No models yet. Next: whatsit train\n");
}

absl::Status RunModelsShow(const Context& context, const ModelOptions& options) {
  RETURN_IF_ERROR(CheckText({options.model}));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  ASSIGN_OR_RETURN(const v1::ModelDetails details, client.GetModel(options.model));
  context.console.Print(
      context.json ? JsonLine().Merge(details.model()).AddList("objects", details.objects()).Text()
                   : Description(details));
  return absl::OkStatus();
}

absl::Status RunModelsActivate(const Context& context, const ModelOptions& options) {
  RETURN_IF_ERROR(CheckText({options.model}));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  ASSIGN_OR_RETURN(const v1::Model model, client.ActivateModel(options.model));
  PrintResult(context, JsonLine().Merge(model),
              absl::StrFormat(
                  "Model %d is active%s", model.version(),
                  model.pinned()
                      ? " and pinned. To follow new versions again: whatsit models activate latest"
                      : ", and new versions will replace it."));
  return absl::OkStatus();
}

absl::Status RunModelsLabel(const Context& context, const ModelOptions& options) {
  RETURN_IF_ERROR(CheckText({options.model, options.label}));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  ASSIGN_OR_RETURN(const v1::Model model, client.LabelModel(options.model, options.label));
  PrintResult(context, JsonLine().Merge(model),
              absl::StrFormat(R"("%s" now means model %d.)", options.label, model.version()));
  return absl::OkStatus();
}

absl::Status RunModelsUnlabel(const Context& context, const ModelOptions& options) {
  RETURN_IF_ERROR(CheckText({options.label}));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  RETURN_IF_ERROR(client.DeleteLabel(options.label));
  PrintResult(context, JsonLine().Add("label", options.label),
              absl::StrFormat(R"(Removed the label "%s".)", options.label));
  return absl::OkStatus();
}

absl::Status RunModelsDelete(const Context& context, const ModelOptions& options) {
  RETURN_IF_ERROR(CheckText({options.model}));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  // By its version, since a name may move while the user thinks. A damaged model has no details.
  const absl::StatusOr<v1::ModelDetails> details = client.GetModel(options.model);
  if (!absl::IsDataLoss(details.status())) RETURN_IF_ERROR(details.status());
  const std::string name = details.ok() ? absl::StrCat(details->model().version()) : options.model;
  RETURN_IF_ERROR(ConfirmDeletion(context, options.yes, "model " + name));
  RETURN_IF_ERROR(client.DeleteModel(name));
  PrintResult(context, JsonLine().Add("model", name), "Deleted model " + name + ".");
  return absl::OkStatus();
}

absl::Status RunModelsExport(const Context& context, const ModelOptions& options) {
  RETURN_IF_ERROR(CheckText({options.model}));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  ASSIGN_OR_RETURN(const v1::ModelDetails details, client.GetModel(options.model));
  const int version = details.model().version();
  const auto produce = [&](const PieceWriter& write) {
    return client.ExportModel(absl::StrCat(version), write);
  };
  RETURN_IF_ERROR(WriteInPieces(options.file, produce));
  PrintResult(context, JsonLine().Add("version", version).Add("file", options.file),
              absl::StrFormat("Wrote model %d, with %s, to %s.", version,
                              Count(details.objects_size(), "object"), options.file));
  return absl::OkStatus();
}

absl::Status RunModelsImport(const Context& context, const ModelOptions& options) {
  ASSIGN_OR_RETURN(const PieceReader read, ReadInPieces(options.file));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  const absl::StatusOr<v1::ModelDetails> details = client.ImportModel(read);
  RETURN_IF_ERROR(WithContext(details.status(), "cannot import " + options.file));
  const v1::Model& model = details->model();
  const int deleted = model.object_count() - details->objects_size();
  PrintResult(
      context, JsonLine().Merge(model),
      absl::StrFormat(
          "Imported model %1$d (not active) with %2$s%3$s. Next: whatsit models activate %1$d",
          model.version(), Count(details->objects_size(), "object"),
          deleted > 0 ? absl::StrFormat(", leaving out %d deleted here", deleted) : ""));
  return absl::OkStatus();
}

}  // namespace whatsit::cli
