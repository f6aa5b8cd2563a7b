#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "server/http/route.h"

namespace google::protobuf {
class Message;
}

// JSON, through Protobuf's mapping.

namespace whatsit::server {

// One line without its end, with the names of the .proto files and with zero values.
std::string ToJson(const google::protobuf::Message& message);

// InvalidArgument, naming the field, for anything that the message has no place for.
absl::Status FromJson(std::string_view json, google::protobuf::Message& message);

// With its quotes.
std::string JsonString(const std::string& text);

// {"error":{"code":"NOT_FOUND","message":"..."}}
std::string ErrorJson(const absl::Status& status);

HttpReply JsonReply(std::string json);

}  // namespace whatsit::server
