#include "client/cli/json_line.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <stdexcept>
#include <string_view>

#include "absl/strings/str_join.h"
#include "core/dataset/text.h"

namespace whatsit::cli {
namespace {

std::string ToJson(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  options.preserve_proto_field_names = true;
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) throw std::logic_error("cannot print JSON: " + status.ToString());
  return json;
}

std::string Quote(std::string_view text) {
  google::protobuf::Value value;
  std::string& repaired = *value.mutable_string_value();
  for (size_t good = Utf8PrefixSize(text); good < text.size(); good = Utf8PrefixSize(text)) {
    repaired.append(text, 0, good).append("\uFFFD");
    text.remove_prefix(good + 1);
  }
  repaired += text;
  return ToJson(value);
}

}  // namespace

JsonLine& JsonLine::Add(const std::string& key, const std::string& text) {
  return Append(Quote(key) + ":" + Quote(text));
}

JsonLine& JsonLine::Add(const std::string& key, double number) {
  google::protobuf::Value value;
  value.set_number_value(number);
  return Append(Quote(key) + ":" + ToJson(value));
}

JsonLine& JsonLine::Merge(const google::protobuf::Message& message) {
  const std::string object = ToJson(message);
  return Append(object.substr(1, object.size() - 2));
}

JsonLine& JsonLine::AppendList(const std::string& key, const std::vector<std::string>& elements) {
  return Append(Quote(key) + ":[" + absl::StrJoin(elements, ",") + "]");
}

JsonLine& JsonLine::Append(const std::string& members) {
  if (!members_.empty() && !members.empty()) members_ += ",";
  members_ += members;
  return *this;
}

}  // namespace whatsit::cli
