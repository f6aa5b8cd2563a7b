#include "server/http/json.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <utility>

#include "absl/strings/str_format.h"
#include "server/convert/failure_text.h"

namespace whatsit::server {

std::string ToJson(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = true;
  std::string json;
  const auto printed = google::protobuf::util::MessageToJsonString(message, &json, options);
  return printed.ok() ? json : ErrorJson(absl::InternalError("the reply has no form in JSON"));
}

absl::Status FromJson(std::string_view json, google::protobuf::Message& message) {
  const auto parsed =
      google::protobuf::util::JsonStringToMessage({json.data(), json.size()}, &message);
  if (parsed.ok()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "this is not a %s in JSON: %s", message.GetTypeName(), std::string(parsed.message())));
}

std::string JsonString(const std::string& text) {
  google::protobuf::Value value;
  value.set_string_value(text);
  std::string json;
  return google::protobuf::util::MessageToJsonString(value, &json).ok() ? json : R"("")";
}

std::string ErrorJson(const absl::Status& status) {
  return absl::StrFormat(R"({"error":{"code":"%s","message":%s}})",
                         absl::StatusCodeToString(status.code()), JsonString(FailureText(status)));
}

HttpReply JsonReply(std::string json) {
  return {.content_type = "application/json", .body = std::move(json) + "\n"};
}

}  // namespace whatsit::server
