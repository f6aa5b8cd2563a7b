#include "client/cli/video/reader.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "client/cli/video/channel.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

namespace fs = std::filesystem;

// The helper gets `socket` as its standard input.
absl::StatusOr<pid_t> StartHelper(std::vector<std::string> arguments, int socket) {
  std::error_code no_path;
  std::string program =
      fs::read_symlink("/proc/self/exe", no_path).replace_filename("whatsit-video");
  std::vector<char*> words = {program.data()};
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
  // In a group of its own, so that Ctrl-C is for whatsit to act on. It ends when the socket closes.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t process = 0;
  const int error = posix_spawn(&process, words[0], &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error == 0) return process;
  return absl::InvalidArgumentError(
      absl::StrFormat("cannot start %s, which reads videos: %s; install it beside whatsit", program,
                      std::strerror(error)));
}

absl::Status ReadFromHelper(const std::vector<std::string>& arguments, bool on_request,
                            const FrameHandler& on_frame) {
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot make a socket");
  }
  const absl::Cleanup close_ours = [&] { close(sockets[0]); };
  const absl::StatusOr<pid_t> helper = StartHelper(arguments, sockets[1]);
  close(sockets[1]);
  RETURN_IF_ERROR(helper.status());
  const absl::Cleanup end_helper = [&] {
    kill(*helper, SIGKILL);
    waitpid(*helper, nullptr, 0);
  };
  const FrameChannel channel(sockets[0]);
  while (true) {
    if (on_request) channel.Request();
    ASSIGN_OR_RETURN(const std::optional<VideoFrame> frame, channel.Receive());
    if (!frame) return absl::OkStatus();
    RETURN_IF_ERROR(on_frame(*frame));
  }
}

}  // namespace

absl::Status ReadVideo(const std::string& path, std::optional<int> max_frames,
                       const FrameHandler& on_frame) {
  return ReadFromHelper({"file", path, std::to_string(max_frames.value_or(0))},
                        /*on_request=*/false, on_frame);
}

std::optional<std::string> CameraDevice(const std::string& word) {
  std::error_code missing;
  if (fs::exists(word, missing)) {
    return fs::is_character_file(word, missing) ? std::optional(word) : std::nullopt;
  }
  if (!word.empty() && std::ranges::all_of(word, absl::ascii_isdigit)) return "/dev/video" + word;
  return std::nullopt;
}

absl::Status ReadCamera(const std::string& device, const FrameHandler& on_frame) {
  return ReadFromHelper({"camera", device}, /*on_request=*/true, on_frame);
}

}  // namespace whatsit::cli
