#include "server/http/wire.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "core/dataset/text.h"
#include "proto/security.h"
#include "proto/transport.h"
#include "server/http/json.h"

namespace whatsit::server {
namespace {

constexpr size_t kMebibyte = 1 << 20;

// Without either header, cpp-httplib would wait for the peer to close.
bool HasBody(const httplib::Request& request) {
  return request.has_header("Content-Length") || request.has_header("Transfer-Encoding");
}

absl::Status CheckSize(uint64_t bytes) {
  if (bytes <= uint64_t{v1::kMaxMessageBytes}) return absl::OkStatus();
  return absl::OutOfRangeError(absl::StrFormat("a request may have up to %d MiB; send less at once",
                                               v1::kMaxMessageBytes / kMebibyte));
}

// As google.rpc.Code maps them, but for a request that is too large.
int HttpStatusOf(absl::StatusCode code) {
  using enum absl::StatusCode;
  static const std::map<absl::StatusCode, int> statuses = {
      {kInvalidArgument, 400},  {kFailedPrecondition, 400}, {kUnauthenticated, 401},
      {kPermissionDenied, 403}, {kNotFound, 404},           {kAlreadyExists, 409},
      {kAborted, 409},          {kOutOfRange, 413},         {kResourceExhausted, 429},
      {kCancelled, 499},        {kUnavailable, 503},        {kDeadlineExceeded, 504}};
  const auto found = statuses.find(code);
  return found == statuses.end() ? 500 : found->second;
}

void WriteInPieces(HttpReply reply, httplib::Response& response) {
  response.set_chunked_content_provider(
      reply.content_type, [first = std::move(reply.body), next = std::move(reply.next_piece)](
                              size_t offset, httplib::DataSink& sink) {
        const std::optional<std::string> piece = offset == 0 && !first.empty() ? first : next();
        if (piece) return sink.write(piece->data(), piece->size());
        sink.done();
        return true;
      });
}

}  // namespace

httplib::Headers ProtectiveHeaders() {
  return {{"Cache-Control", "no-store"},
          // With no trusted types, the page has no way to turn text into markup or code.
          {"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
           "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
           "require-trusted-types-for 'script'; trusted-types 'none'"},
          {"Cross-Origin-Opener-Policy", "same-origin"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"Referrer-Policy", "same-origin"},
          {"X-Content-Type-Options", "nosniff"}};
}

absl::StatusOr<std::map<std::string, std::string>> ReadQuery(const httplib::Request& request) {
  std::map<std::string, std::string> query;
  for (const auto& [name, value] : request.params) {
    if (Utf8PrefixSize(name) < name.size() || Utf8PrefixSize(value) < value.size()) {
      return absl::InvalidArgumentError("the query is not UTF-8 text");
    }
    if (!query.emplace(name, value).second) {
      return absl::InvalidArgumentError(absl::StrFormat("the query gives %s twice", name));
    }
  }
  return query;
}

absl::StatusOr<std::vector<Allowance::Share>> ReadBody(const httplib::Request& request,
                                                       const httplib::ContentReader& reader,
                                                       Allowance& bytes, std::string& body) {
  std::vector<Allowance::Share> held;
  if (!HasBody(request)) return held;
  if (request.is_multipart_form_data()) {
    return absl::InvalidArgumentError("send the bytes alone and no form, as --data-binary does");
  }
  RETURN_IF_ERROR(CheckSize(request.get_header_value<uint64_t>("Content-Length")));
  const auto append = [&](std::string_view piece) -> absl::Status {
    RETURN_IF_ERROR(CheckSize(body.size() + piece.size()));
    while (held.size() * kMebibyte < body.size() + piece.size()) {
      ASSIGN_OR_RETURN(held.emplace_back(), bytes.Take(kMebibyte));
    }
    body += piece;
    return absl::OkStatus();
  };
  absl::Status status;
  const bool is_whole = reader([&](const char* data, size_t size) {
    status = append({data, size});
    return status.ok();
  });
  RETURN_IF_ERROR(status);
  if (!is_whole) return absl::AbortedError("the request broke off; send it again");
  return held;
}

void DiscardBody(const httplib::Request& request, const httplib::ContentReader& reader) {
  if (!HasBody(request) || request.is_multipart_form_data()) return;
  size_t total = 0;
  reader([&](const char* /*data*/, size_t size) { return (total += size) < kMebibyte; });
}

void WriteReply(HttpReply reply, httplib::Response& response) {
  response.status = 200;
  for (const auto& [name, value] : reply.headers) response.set_header(name, value);
  if (reply.next_piece) return WriteInPieces(std::move(reply), response);
  response.set_content(reply.body, reply.content_type);
}

void WriteFailure(const absl::Status& status, httplib::Response& response) {
  WriteReply(JsonReply(ErrorJson(status)), response);
  response.status = HttpStatusOf(status.code());
  if (absl::IsUnauthenticated(status)) response.set_header("WWW-Authenticate", v1::kBearerScheme);
}

}  // namespace whatsit::server
