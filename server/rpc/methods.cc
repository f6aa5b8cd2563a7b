#include "server/rpc/methods.h"

#include <array>
#include <utility>

namespace whatsit::server {
namespace {

constexpr auto kRules = std::to_array<std::pair<std::string_view, MethodRule>>({
    {"Recognize", {Role::kRobot, Lane::kRecognize}},
    {"Watch", {Role::kRobot, Lane::kWatch}},
    {"ListObjects", {Role::kRobot}},
    {"GetObject", {Role::kRobot}},
    {"ListViews", {Role::kRobot}},
    {"GetView", {Role::kRobot}},
    {"ListModels", {Role::kRobot}},
    {"GetModel", {Role::kRobot}},
    {"GetStatus", {Role::kRobot}},
    {"FollowTraining", {Role::kRobot, Lane::kFollow}},
    {"ExportModel", {Role::kRobot, Lane::kFollow}},
    {kReflectionMethod, {Role::kRobot, Lane::kFollow}},
    {"AddObjects", {Role::kOperator, Lane::kTeach}},
    {"Train", {Role::kOperator, Lane::kTeach}},
    {"ImportModel", {Role::kOperator, Lane::kBulk}},
    {"Backup", {Role::kOperator, Lane::kBulk}},
    {"Restore", {Role::kOperator, Lane::kBulk}},
});

}  // namespace

MethodRule RuleOf(std::string_view method) {
  for (const auto& [name, rule] : kRules) {
    if (name == method) return rule;
  }
  return {};
}

}  // namespace whatsit::server
