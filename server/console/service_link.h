#pragma once

#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "core/base/status.h"
#include "server/http/route.h"

namespace google::protobuf {
class Message;
}

namespace whatsit::server {

// The console's only way to the data: the calls of whatsit.v1.ObjectDatabase, made in the name of a
// request's sender. So they are authorised, admitted, counted and logged as any other. Safe to
// share between threads.
class ServiceLink {
 public:
  using Message = google::protobuf::Message;

  // For one thread. Destroying it cancels the call, and must come before the link's end.
  class Responses {
   public:
    virtual ~Responses() = default;

    // Waits for the next one. False at the end; neither that nor a failure has anything after it.
    virtual absl::StatusOr<bool> Next(Message& response) = 0;
  };

  virtual ~ServiceLink() = default;

  virtual Role RoleFor(const std::string& method) const = 0;

  // Sends all the requests before any response is read.
  virtual std::unique_ptr<Responses> Call(const std::string& method, const HttpRequest& sender,
                                          std::span<const Message* const> requests) = 0;

  // A whole call of a method that has one response.
  absl::Status Ask(const std::string& method, const HttpRequest& sender,
                   std::span<const Message* const> requests, Message& response) {
    const std::unique_ptr<Responses> responses = Call(method, sender, requests);
    ASSIGN_OR_RETURN(const bool answered, responses->Next(response));
    if (!answered) return absl::InternalError(method + " has not answered");
    // The outcome comes after the response, which a read that finds nothing leaves as it is.
    return responses->Next(response).status();
  }
};

}  // namespace whatsit::server
