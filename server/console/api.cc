#include "server/console/api.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/struct.pb.h>

#include <functional>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "server/admission/allowance.h"
#include "server/http/json.h"
#include "whatsit/v1/recognition.pb.h"

namespace whatsit::server {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::Message;
using google::protobuf::MethodDescriptor;

// Each holds one of the listener's threads for as long as a training lasts.
constexpr int kMaxOpenStreams = 16;
constexpr size_t kMaxRequestLines = 1000;

// The others stream frames or whole files, for which one request and its reply are no fit.
bool SuitsHttp(const std::string& method) {
  static const std::set<std::string> others = {"Backup", "ExportModel", "ImportModel", "Restore",
                                               "Watch"};
  return !others.contains(method);
}

std::unique_ptr<Message> NewMessage(const Descriptor* type) {
  return std::unique_ptr<Message>(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
}

// One per line if the method takes a stream of them.
absl::StatusOr<std::vector<std::unique_ptr<Message>>> ParseRequests(const MethodDescriptor& method,
                                                                    const std::string& body) {
  std::vector<std::unique_ptr<Message>> requests;
  if (!method.client_streaming()) {
    requests.push_back(NewMessage(method.input_type()));
    if (!body.empty()) RETURN_IF_ERROR(FromJson(body, *requests.back()));
    return requests;
  }
  for (const absl::string_view line : absl::StrSplit(body, '\n', absl::SkipWhitespace())) {
    if (requests.size() == kMaxRequestLines) {
      return absl::OutOfRangeError(absl::StrCat("send at most ", kMaxRequestLines, " at once"));
    }
    requests.push_back(NewMessage(method.input_type()));
    RETURN_IF_ERROR(WithContext(FromJson({line.data(), line.size()}, *requests.back()),
                                absl::StrCat("line ", requests.size())));
  }
  return requests;
}

// A stream of responses as JSON Lines. A failure on the way is the last line.
struct LineStream {
  std::optional<std::string> operator()() {
    if (responses == nullptr) return std::nullopt;
    const absl::StatusOr<bool> more = responses->Next(*response);
    if (more.value_or(false)) return ToJson(*response) + "\n";
    responses = nullptr;
    return more.ok() ? std::nullopt : std::optional(ErrorJson(more.status()) + "\n");
  }

  std::shared_ptr<Allowance> seat;
  std::shared_ptr<ServiceLink::Responses> responses;
  std::shared_ptr<Message> response;
};

class Gateway {
 public:
  explicit Gateway(ServiceLink* service) : service_(service) {}

  absl::StatusOr<HttpReply> Forward(const MethodDescriptor* method, const HttpRequest& request) {
    if (!request.query.empty()) {
      return absl::InvalidArgumentError("this route takes no query; send its fields as JSON");
    }
    ASSIGN_OR_RETURN(const auto owned, ParseRequests(*method, request.body));
    std::vector<const Message*> requests;
    requests.reserve(owned.size());
    for (const auto& message : owned) requests.push_back(message.get());
    if (method->server_streaming()) return Stream(*method, request, requests);
    const std::unique_ptr<Message> response = NewMessage(method->output_type());
    RETURN_IF_ERROR(service_->Ask(method->name(), request, requests, *response));
    return JsonReply(ToJson(*response));
  }

  // The query holds the other fields of the request.
  absl::StatusOr<HttpReply> RecognizeFile(HttpRequest request) {
    google::protobuf::Struct fields;
    for (const auto& [name, value] : request.query) {
      (*fields.mutable_fields())[name].set_string_value(value);
    }
    v1::RecognizeRequest question;
    RETURN_IF_ERROR(WithContext(FromJson(ToJson(fields), question), "the query"));
    question.mutable_frame()->mutable_image()->set_encoded(std::move(request.body));
    v1::RecognizeResponse answer;
    RETURN_IF_ERROR(service_->Ask("Recognize", request, {{&question}}, answer));
    return JsonReply(ToJson(answer));
  }

 private:
  // Waits for the first response, so that a call that is refused gets its HTTP status.
  absl::StatusOr<HttpReply> Stream(const MethodDescriptor& method, const HttpRequest& sender,
                                   std::span<const Message* const> requests) {
    ASSIGN_OR_RETURN(Allowance::Share seat, streams_.Take());
    LineStream stream{std::move(seat), service_->Call(method.name(), sender, requests),
                      NewMessage(method.output_type())};
    ASSIGN_OR_RETURN(const bool has_any, stream.responses->Next(*stream.response));
    HttpReply reply{.content_type = "application/jsonl"};
    if (!has_any) return reply;
    reply.body = ToJson(*stream.response) + "\n";
    reply.next_piece = std::move(stream);
    return reply;
  }

  ServiceLink* service_;
  Allowance streams_{kMaxOpenStreams, "trainings followed over HTTP"};
};

}  // namespace

std::vector<Route> ApiRoutes(ServiceLink* service) {
  const auto gateway = std::make_shared<Gateway>(service);
  std::vector<Route> routes = {{"POST", "/v1/RecognizeFile", service->RoleFor("Recognize"),
                                std::bind_front(&Gateway::RecognizeFile, gateway)}};
  const auto* methods = google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
      "whatsit.v1.ObjectDatabase");
  for (int index = 0; index < methods->method_count(); ++index) {
    const MethodDescriptor* method = methods->method(index);
    if (!SuitsHttp(method->name())) continue;
    routes.push_back({"POST", "/v1/" + method->name(), service->RoleFor(method->name()),
                      std::bind_front(&Gateway::Forward, gateway, method)});
  }
  return routes;
}

}  // namespace whatsit::server
