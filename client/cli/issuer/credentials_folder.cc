#include "client/cli/issuer/credentials_folder.h"

#include <algorithm>
#include <set>
#include <sstream>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/issuer/certificates.h"
#include "client/cli/sources/files.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

namespace fs = std::filesystem;

// The most that a certificate's CN holds.
constexpr size_t kMaxNameBytes = 64;

bool Exists(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

// A name is also a file's name, and a word of the tokens file.
absl::Status CheckName(const std::string& name) {
  const auto is_allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
  };
  if (!name.empty() && name.size() <= kMaxNameBytes && absl::ascii_isalnum(name[0]) &&
      std::ranges::all_of(name, is_allowed) && name != "ca" && name != "server") {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      R"("%s" cannot name a client; use up to %d of a-z, A-Z, 0-9, "-", "_" and ".", starting )"
      R"(with a letter or a digit, and neither "ca" nor "server")",
      name, kMaxNameBytes));
}

// The tokens file decides, because a client's own files may have moved to its machine.
absl::Status CheckAreNew(const std::vector<Member>& members, const std::string& tokens) {
  std::set<std::string> names;
  std::istringstream lines(tokens);
  for (std::string line; std::getline(lines, line);) {
    Member listed;
    std::istringstream(line) >> listed.role >> listed.name;
    if (!listed.role.starts_with('#')) names.insert(listed.name);
  }
  for (const Member& member : members) {
    RETURN_IF_ERROR(CheckName(member.name));
    if (names.insert(member.name).second) continue;
    return absl::AlreadyExistsError(
        absl::StrFormat(R"(the name "%s" is taken; give each client its own)", member.name));
  }
  return absl::OkStatus();
}

// The files that one run adds to the folder.
class Additions {
 public:
  explicit Additions(fs::path folder) : folder_(std::move(folder)) {}

  absl::Status AddAuthorityIfMissing() {
    if (HasAuthority(folder_)) {
      ASSIGN_OR_RETURN(authority_.certificate, ReadFile(folder_ / "ca.pem"));
      ASSIGN_OR_RETURN(authority_.key, ReadFile(folder_ / "ca.key"));
      return absl::OkStatus();
    }
    if (HasServer(folder_)) {
      return absl::FailedPreconditionError(
          "there is a server.pem without its ca.pem; put that back, or use a new folder");
    }
    ASSIGN_OR_RETURN(authority_, MakeAuthority());
    Add("ca", authority_);
    return absl::OkStatus();
  }

  absl::Status AddServerIfMissing(std::vector<std::string> hosts) {
    if (HasServer(folder_)) {
      if (hosts.empty()) return absl::OkStatus();
      return absl::AlreadyExistsError(
          "the server has its certificate; to give it other hosts, first remove server.pem and "
          "server.key");
    }
    hosts.insert(hosts.end(), {"localhost", "127.0.0.1", "::1"});
    ASSIGN_OR_RETURN(const Identity server, IssueToServer(authority_, hosts));
    Add("server", server);
    return absl::OkStatus();
  }

  absl::Status AddMember(const Member& member) {
    ASSIGN_OR_RETURN(const Identity client, IssueToClient(authority_, member.name, member.role));
    ASSIGN_OR_RETURN(const std::string token, MakeToken());
    Add(member.name, client);
    files_.push_back({folder_ / (member.name + ".token"), token + "\n", Readers::kOwner});
    absl::StrAppend(&token_lines_, member.role, " ", member.name, " ", token, "\n");
    return absl::OkStatus();
  }

  // `tokens` is what that file holds now.
  absl::Status Write(const std::string& tokens) const {
    std::vector<fs::path> written;
    absl::Cleanup undo = [&] {
      std::error_code ignored;
      for (const fs::path& path : written) fs::remove(path, ignored);
    };
    for (const NewFile& file : files_) {
      RETURN_IF_ERROR(CreateFile(file.path, file.text, file.readers));
      written.push_back(file.path);
    }
    // An editor may have left the last line open.
    const std::string line_end = tokens.empty() || tokens.ends_with('\n') ? "" : "\n";
    RETURN_IF_ERROR(AppendToFile(folder_ / "tokens", line_end + token_lines_, Readers::kOwner));
    std::move(undo).Cancel();
    return absl::OkStatus();
  }

 private:
  struct NewFile {
    fs::path path;
    std::string text;
    Readers readers;
  };

  void Add(const std::string& name, const Identity& identity) {
    files_.push_back({folder_ / (name + ".key"), identity.key, Readers::kOwner});
    files_.push_back({folder_ / (name + ".pem"), identity.certificate, Readers::kAnyone});
  }

  fs::path folder_;
  Identity authority_;
  std::vector<NewFile> files_;
  std::string token_lines_;
};

}  // namespace

bool HasAuthority(const fs::path& folder) { return Exists(folder / "ca.pem"); }

bool HasServer(const fs::path& folder) { return Exists(folder / "server.pem"); }

absl::Status IssueCredentials(const fs::path& folder, const Fleet& fleet) {
  std::string tokens;
  if (Exists(folder / "tokens")) {
    ASSIGN_OR_RETURN(tokens, ReadFile(folder / "tokens"));
  }
  RETURN_IF_ERROR(CheckAreNew(fleet.members, tokens));
  Additions additions(folder);
  RETURN_IF_ERROR(additions.AddAuthorityIfMissing());
  RETURN_IF_ERROR(additions.AddServerIfMissing(fleet.hosts));
  for (const Member& member : fleet.members) RETURN_IF_ERROR(additions.AddMember(member));
  return additions.Write(tokens);
}

}  // namespace whatsit::cli
