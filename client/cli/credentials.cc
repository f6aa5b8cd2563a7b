#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "client/cli/commands.h"
#include "client/cli/issuer/credentials_folder.h"
#include "client/cli/json_line.h"
#include "client/cli/terminal/printable.h"
#include "client/cli/usage_error.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

std::string ThisMachine() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  return gethostname(name.data(), HOST_NAME_MAX) == 0 ? name.data() : "localhost";
}

// A new fleet needs someone to run it, and with no names given it gets a robot too.
Fleet FleetOf(const CredentialsOptions& options) {
  Fleet fleet{.hosts = options.hosts};
  if (fleet.hosts.empty() && !HasServer(options.folder)) fleet.hosts = {ThisMachine()};
  const bool is_new = !HasAuthority(options.folder) && options.operators.empty();
  if (is_new) fleet.members.push_back({"operator", "operator"});
  if (is_new && options.robots.empty()) fleet.members.push_back({"robot", "robot"});
  for (const std::string& name : options.operators) fleet.members.push_back({"operator", name});
  for (const std::string& name : options.robots) fleet.members.push_back({"robot", name});
  return fleet;
}

// As one word of a shell's command.
std::string Quoted(const std::string& word) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("-_./:").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  return "'" + Printable(absl::StrReplaceAll(word, {{"'", R"('\'')"}})) + "'";
}

std::string Flag(const char* flag, const std::filesystem::path& file) {
  return absl::StrFormat(" %s %s", flag, Quoted(file));
}

std::string ServerCommand(const std::filesystem::path& folder) {
  return "whatsit-server --listen 0.0.0.0:50051" + Flag("--cert", folder / "server.pem") +
         Flag("--key", folder / "server.key") + Flag("--client-ca", folder / "ca.pem") +
         Flag("--tokens", folder / "tokens");
}

// Without hosts, the server's was settled on an earlier run.
std::string ClientCommand(const std::filesystem::path& folder, const Fleet& fleet,
                          const std::string& name) {
  std::string host = fleet.hosts.empty() ? "HOST" : fleet.hosts.front();
  if (host.find(':') != std::string::npos) host = "[" + host + "]";
  return "whatsit --server " + Quoted(host + ":50051") + Flag("--ca", folder / "ca.pem") +
         Flag("--cert", folder / (name + ".pem")) + Flag("--key", folder / (name + ".key")) +
         Flag("--token-file", folder / (name + ".token")) + " status";
}

std::string AsJson(const std::string& folder, const Fleet& fleet) {
  const auto line = [](const Member& member, const std::string& command) {
    return JsonLine()
        .Add("role", member.role)
        .Add("name", member.name)
        .Add("command", command)
        .Text();
  };
  std::string lines = fleet.hosts.empty() ? "" : line({"server", "server"}, ServerCommand(folder));
  for (const Member& member : fleet.members) {
    lines += line(member, ClientCommand(folder, fleet, member.name));
  }
  return lines;
}

std::string AsText(const std::string& folder, const Fleet& fleet) {
  std::string text = fleet.hosts.empty() ? "Give the server the new " +
                                               Quoted(std::filesystem::path(folder) / "tokens") +
                                               ", and send it SIGHUP.\n"
                                         : "Start the server:\n  " + ServerCommand(folder) + "\n";
  for (const Member& member : fleet.members) {
    absl::StrAppendFormat(&text, "\nAs the %s \"%s\":\n  %s\n", member.role, member.name,
                          ClientCommand(folder, fleet, member.name));
  }
  return text + "\nCopy to each machine only the files that its command names. Keep ca.key safe.\n";
}

}  // namespace

absl::Status RunCredentials(const Context& context, const CredentialsOptions& options) {
  const Fleet fleet = FleetOf(options);
  if (fleet.hosts.empty() && fleet.members.empty()) {
    return UsageError(options.folder + " has its credentials; add to them with --robot NAME");
  }
  RETURN_IF_ERROR(WithContext(IssueCredentials(options.folder, fleet), "nothing was issued"));
  context.console.Print((context.json ? AsJson : AsText)(options.folder, fleet));
  return absl::OkStatus();
}

}  // namespace whatsit::cli
