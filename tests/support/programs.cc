#include "tests/support/programs.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "client/cli/sources/files.h"

namespace whatsit {
namespace {

// A test can do nothing without processes and files.
void Require(bool succeeded, const char* call) {
  if (succeeded) return;
  std::perror(call);
  std::abort();
}

int Create(const std::string& path) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  Require(file >= 0, "open");
  return file;
}

// Takes over the files `out` and `err`.
pid_t Spawn(std::vector<std::string> command, int out, int err) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  const pid_t process = fork();
  Require(process >= 0, "fork");
  if (process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    execv(words[0], words.data());
    _exit(127);
  }
  close(out);
  close(err);
  return process;
}

ProgramResult Wait(pid_t process, const TemporaryFolder& streams) {
  int status = 0;
  while (waitpid(process, &status, 0) < 0) Require(errno == EINTR, "waitpid");
  return {.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = cli::ReadFile(streams / "out").value_or(""),
          .err = cli::ReadFile(streams / "err").value_or("")};
}

std::string ReadLine(int file) {
  std::string line;
  for (char c = 0; read(file, &c, 1) == 1 && c != '\n';) line += c;
  return line;
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "whatsit-XXXXXX";
  Require(mkdtemp(name.data()) != nullptr, "mkdtemp");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

ProgramResult RunProgram(const std::vector<std::string>& command) {
  const TemporaryFolder streams;
  return Wait(Spawn(command, Create(streams / "out"), Create(streams / "err")), streams);
}

ProgramResult RunCli(const std::string& server, const std::vector<std::string>& arguments) {
  std::vector<std::string> command = {"/usr/bin/env", "WHATSIT_SERVER=" + server,
                                      WHATSIT_PROGRAM_FOLDER "/whatsit"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return RunProgram(command);
}

absl::StatusOr<std::unique_ptr<ServerProcess>> ServerProcess::Start(
    const std::filesystem::path& data_folder, const std::vector<std::string>& more_flags) {
  const std::string program = WHATSIT_PROGRAM_FOLDER "/whatsit-server";
  std::vector<std::string> command = {program,       "--data", data_folder, "--listen",
                                      "127.0.0.1:0", "--http", "off"};
  command.insert(command.end(), more_flags.begin(), more_flags.end());
  int out[2];
  Require(pipe2(out, O_CLOEXEC) == 0, "pipe2");
  std::unique_ptr<ServerProcess> server(new ServerProcess);
  server->process_ = Spawn(command, out[1], Create(server->scratch_ / "err"));
  const std::string line = ReadLine(out[0]);
  close(out[0]);

  constexpr std::string_view kReady = "listening on ";
  if (!line.starts_with(kReady)) {
    return absl::UnavailableError(program + " did not start: " + line + server->Stop().err);
  }
  server->address_ = line.substr(kReady.size());
  return server;
}

ServerProcess::~ServerProcess() {
  if (process_ != 0) Stop();
}

ProgramResult ServerProcess::Stop() {
  // Process 0 would be the whole group.
  Require(process_ != 0 && kill(process_, SIGTERM) == 0, "kill");
  return Wait(std::exchange(process_, 0), scratch_);
}

}  // namespace whatsit
