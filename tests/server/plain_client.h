#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "client/cpp/credentials.h"
#include "whatsit/v1/object_database.grpc.pb.h"

namespace whatsit::server {

inline constexpr char kHealthCheck[] = "/grpc.health.v1.Health/Check";
inline constexpr char kServing[] = "\x08\x01";
inline constexpr char kReflection[] =
    "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
inline constexpr char kListServices[] = "\x3a\x01*";

// Of a method of whatsit.v1.ObjectDatabase.
std::string PathOf(const std::string& method);

// A client as one in another language would be: gRPC's defaults, and none of our library.
class PlainClient {
 public:
  explicit PlainClient(const std::string& address, const client::Credentials& credentials = {});

  // Its calls carry no token.
  v1::ObjectDatabase::Stub& stub() const { return *stub_; }

  // Sends the bytes of one message to a method of any kind, and returns those of all that come
  // back.
  absl::StatusOr<std::string> Call(const std::string& path, const std::string& message) const;

  // Starts a call and then does nothing, until the result is destroyed, which cancels it.
  std::shared_ptr<void> OpenIdle(const std::string& path) const;

 private:
  struct Stream;

  std::string token_;
  std::shared_ptr<grpc::Channel> channel_;
  std::unique_ptr<v1::ObjectDatabase::Stub> stub_;
};

}  // namespace whatsit::server
