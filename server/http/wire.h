#pragma once

#include <httplib.h>

#include <map>
#include <string>
#include <vector>

#include "server/admission/allowance.h"
#include "server/http/route.h"

// Bodies, replies and failures, to and from cpp-httplib's form.

namespace whatsit::server {

// What every reply tells a browser.
httplib::Headers ProtectiveHeaders();

// InvalidArgument unless it is UTF-8 text, with each name once.
absl::StatusOr<std::map<std::string, std::string>> ReadQuery(const httplib::Request& request);

// Appends the body to `body`, and returns the shares of `bytes` that it takes up.
absl::StatusOr<std::vector<Allowance::Share>> ReadBody(const httplib::Request& request,
                                                       const httplib::ContentReader& reader,
                                                       Allowance& bytes, std::string& body);

// Closing a connection that has unread bytes resets it, and the peer may lose the refusal. This
// reads a small body to its end.
void DiscardBody(const httplib::Request& request, const httplib::ContentReader& reader);

void WriteReply(HttpReply reply, httplib::Response& response);
void WriteFailure(const absl::Status& status, httplib::Response& response);

}  // namespace whatsit::server
