#include "server/console/console.h"

#include <filesystem>
#include <map>
#include <string>

#include "absl/strings/str_format.h"
#include "server/console/api.h"
#include "server/console/assets.h"
#include "server/console/pictures.h"
#include "server/console/plan.h"
#include "server/http/json.h"

namespace whatsit::server {
namespace {

Route AssetRoute(const Asset& asset) {
  static const std::map<std::string, std::string> types = {{".css", "text/css"},
                                                           {".html", "text/html"},
                                                           {".js", "text/javascript"},
                                                           {".svg", "image/svg+xml"}};
  const std::string name(asset.name);
  const std::string type = types.at(std::filesystem::path(name).extension()) + "; charset=utf-8";
  return {"GET", name == "index.html" ? "/" : "/" + name, std::nullopt,
          [type, asset](const HttpRequest&) { return HttpReply{type, std::string(asset.bytes)}; }};
}

HttpReply Session(const HttpRequest& request) {
  return JsonReply(absl::StrFormat(R"({"name":%s,"role":"%s"})", JsonString(request.caller.name),
                                   request.caller.role == Role::kOperator ? "operator" : "robot"));
}

}  // namespace

std::vector<Route> ConsoleRoutes(ServiceLink* service, Gate* decoding) {
  std::vector<Route> routes = ApiRoutes(service);
  for (Route& route : PictureRoutes(service, decoding)) routes.push_back(std::move(route));
  routes.push_back({"POST", "/console/Plan", service->RoleFor("AddObjects"), PlanUpload});
  routes.push_back({"POST", "/console/Session", Role::kRobot, Session});
  for (const Asset& asset : Assets()) routes.push_back(AssetRoute(asset));
  return routes;
}

}  // namespace whatsit::server
