#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/records.h"
#include "client/cli/wording.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

constexpr auto kRight = Table::Align::kRight;

std::vector<std::string> Row(const v1::Object& object) {
  return {object.instance(), OrNothing(object.category()), absl::StrCat(object.view_count())};
}

std::string Angle(bool known, float degrees) {
  return known ? absl::StrFormat("%.1f°", degrees) : kNothing;
}

std::string Box(const v1::Region& region) {
  if (!region.has_box()) return kNothing;
  const v1::Box& box = region.box();
  return absl::StrFormat("%dx%d at %d,%d", box.width(), box.height(), box.x(), box.y());
}

std::string Description(const v1::Object& object, const std::vector<v1::View>& views) {
  Table facts(std::vector<Table::Column>(2));
  facts.AddRow({"instance", object.instance()});
  facts.AddRow({"category", OrNothing(object.category())});
  facts.AddRow({"id", object.id()});
  facts.AddRow({"created", LocalTime(object.create_time())});
  facts.AddRow({"views", views.empty() ? "none; it came with an imported model"
                                       : absl::StrCat(views.size())});
  Table table({{"VIEW"}, {"ANGLE", kRight}, {"ELEVATION", kRight}, {"BOX"}});
  for (const v1::View& view : views) {
    table.AddRow({view.id(), Angle(view.has_angle_degrees(), view.angle_degrees()),
                  Angle(view.has_elevation_degrees(), view.elevation_degrees()),
                  Box(view.region())});
  }
  return facts.Text() + (views.empty() ? "" : "\n") + table.Text();
}

}  // namespace

absl::Status RunObjectsList(const Context& context) {
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  return PrintList(context, client.ListObjects(),
                   Table({{"INSTANCE"}, {"CATEGORY"}, {"VIEWS", kRight}}), Row,
                   "No objects yet. Next: whatsit add\n");
}

absl::Status RunObjectsShow(const Context& context, const ObjectOptions& options) {
  RETURN_IF_ERROR(CheckText({options.instance}));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  ASSIGN_OR_RETURN(const v1::Object object, client.GetObject(options.instance));
  ASSIGN_OR_RETURN(const std::vector<v1::View> views, client.ListViews(options.instance));
  context.console.Print(context.json ? JsonLine().Merge(object).AddList("views", views).Text()
                                     : Description(object, views));
  return absl::OkStatus();
}

absl::Status RunObjectsRename(const Context& context, const ObjectOptions& options) {
  RETURN_IF_ERROR(CheckText({options.instance, options.new_instance}));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  ASSIGN_OR_RETURN(const v1::Object object,
                   client.RenameObject(options.instance, options.new_instance));
  PrintResult(context, JsonLine().Merge(object),
              absl::StrFormat(R"(Renamed "%s" to "%s" in every model.)", options.instance,
                              object.instance()));
  return absl::OkStatus();
}

absl::Status RunObjectsMove(const Context& context, const ObjectOptions& options) {
  RETURN_IF_ERROR(CheckText({options.instance, options.category}));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  ASSIGN_OR_RETURN(const v1::Object object, client.MoveObject(options.instance, options.category));
  PrintResult(context, JsonLine().Merge(object),
              absl::StrFormat(
                  R"("%s" now %s in every model. Next, to relearn the categories: whatsit train)",
                  object.instance(),
                  object.category().empty() ? "stands alone"
                                            : "has the category \"" + object.category() + "\""));
  return absl::OkStatus();
}

absl::Status RunObjectsDelete(const Context& context, const ObjectOptions& options) {
  RETURN_IF_ERROR(CheckText({options.instance}));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  ASSIGN_OR_RETURN(const v1::Object object, client.GetObject(options.instance));
  const std::string what =
      absl::StrFormat(R"("%s" and its %s)", object.instance(), Count(object.view_count(), "view"));
  RETURN_IF_ERROR(ConfirmDeletion(context, options.yes, what));
  RETURN_IF_ERROR(client.DeleteObject(options.instance));
  PrintResult(context, JsonLine().Merge(object),
              "Deleted " + what + ". No model names it any more.");
  return absl::OkStatus();
}

absl::Status RunObjectsDeleteView(const Context& context, const ObjectOptions& options) {
  RETURN_IF_ERROR(CheckText({options.view_id}));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  ASSIGN_OR_RETURN(const v1::View view, client.GetView(options.view_id));
  const std::string what = absl::StrFormat(R"(the view %s of "%s")", view.id(), view.instance());
  RETURN_IF_ERROR(ConfirmDeletion(context, options.yes, what));
  RETURN_IF_ERROR(client.DeleteView(view.id()));
  PrintResult(context, JsonLine().Add("view_id", view.id()).Add("instance", view.instance()),
              "Deleted " + what + ". Next: whatsit train");
  return absl::OkStatus();
}

}  // namespace whatsit::cli
