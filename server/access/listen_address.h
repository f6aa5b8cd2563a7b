#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace whatsit::server {

struct ListenAddress {
  // Reads HOST:PORT, with an IPv6 host in brackets. InvalidArgument for anything else.
  static absl::StatusOr<ListenAddress> Parse(const std::string& text);

  // Whether only this machine can connect.
  bool IsLoopback() const;
  std::string ToString() const;

  std::string host = "127.0.0.1";
  // Zero asks for any free port.
  int port = 50051;
};

}  // namespace whatsit::server
