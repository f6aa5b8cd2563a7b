#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

// The folder that holds a fleet's credentials:
//
//   ca.pem, ca.key                    the authority
//   server.pem, server.key, tokens    for the server
//   NAME.pem, NAME.key, NAME.token    for each client
//
// Only their owner can read the files that are not .pem.

namespace whatsit::cli {

struct Member {
  // "robot" or "operator".
  std::string role;
  std::string name;
};

struct Fleet {
  // How clients call the server. Its own machine can always say localhost or a loopback address.
  std::vector<std::string> hosts;
  std::vector<Member> members;
};

// Whether the folder has an authority, and whether it has the server's certificate.
bool HasAuthority(const std::filesystem::path& folder);
bool HasServer(const std::filesystem::path& folder);

// Adds the members to the folder, with the authority and the server's certificate if it lacks them.
// It replaces nothing: a member that it has already, or hosts for a server that it has, are
// AlreadyExists. After a failure the folder's files are as they were.
absl::Status IssueCredentials(const std::filesystem::path& folder, const Fleet& fleet);

}  // namespace whatsit::cli
