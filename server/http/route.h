#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "server/access/authoriser.h"

namespace whatsit::server {

// A request that has passed the listener's checks.
struct HttpRequest {
  // Empty if it was not given.
  std::string Parameter(const std::string& name) const {
    const auto found = query.find(name);
    return found == query.end() ? "" : found->second;
  }

  std::map<std::string, std::string> query;
  std::string body;
  Proof proof;
  std::string peer;
  // Not set on a route that needs no role.
  Caller caller;
};

struct HttpReply {
  std::string content_type;
  std::string body;
  std::map<std::string, std::string> headers;
  // If set, it waits for the next piece of the body, and gives nothing at the end.
  std::function<std::optional<std::string>()> next_piece;
};

struct Route {
  // GET, which must change nothing, or POST.
  std::string method;
  std::string path;
  // None only for what is the same on every server.
  std::optional<Role> role;
  // Called from several threads.
  std::function<absl::StatusOr<HttpReply>(HttpRequest)> serve;
};

}  // namespace whatsit::server
