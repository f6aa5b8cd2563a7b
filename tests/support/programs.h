#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

// The built programs, run as a user runs them.

namespace whatsit {

// A new, empty folder that is removed with all in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

struct ProgramResult {
  // As a shell gives it: 128 plus the signal, if one ended the program.
  int exit_status = 0;
  std::string out;
  std::string err;
};

// Runs a program, given by its path, to its end.
ProgramResult RunProgram(const std::vector<std::string>& command);

// Runs build/bin/whatsit to its end, with WHATSIT_SERVER set to `server`.
ProgramResult RunCli(const std::string& server, const std::vector<std::string>& arguments);

// build/bin/whatsit-server on a free port of the loopback interface. It never outlives this object,
// nor the thread that started it.
class ServerProcess {
 public:
  // Returns once it listens. A failure has its log.
  static absl::StatusOr<std::unique_ptr<ServerProcess>> Start(
      const std::filesystem::path& data_folder, const std::vector<std::string>& more_flags = {});

  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess();

  // HOST:PORT.
  const std::string& address() const { return address_; }

  pid_t pid() const { return process_; }

  ProgramResult Cli(const std::vector<std::string>& arguments) const {
    return RunCli(address_, arguments);
  }

  // Sends SIGTERM and waits for the end. At most once. `err` is the server's log.
  ProgramResult Stop();

 private:
  ServerProcess() = default;

  TemporaryFolder scratch_;
  pid_t process_ = 0;
  std::string address_;
};

}  // namespace whatsit
