#include <malloc.h>
#include <spdlog/spdlog.h>
#include <tbb/global_control.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <opencv2/core/utility.hpp>

#include "core/base/status.h"
#include "server/convert/exceptions.h"
#include "server/flags.h"
#include "server/logging.h"
#include "server/rpc/server.h"

namespace whatsit::server {
namespace {

// Call it before any thread starts: they inherit the block, so that only sigwait gets the signals.
sigset_t BlockStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

// By default glibc hands a camera frame's buffers back to the kernel after each request, and
// faulting them in again takes as long as the recognition. Each of its arenas may now keep this
// much.
void KeepFreedBuffers() {
  constexpr int kKeptBytes = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kKeptBytes);
  mallopt(M_TRIM_THRESHOLD, kKeptBytes);
}

absl::Status Serve(const ServerOptions& options) {
  KeepFreedBuffers();
  const sigset_t stop_signals = BlockStopSignals();
  // A reader of the log that goes away must not take the server with it.
  std::signal(SIGPIPE, SIG_IGN);
  // Each request has one thread. OpenCV's own would compete with the other requests.
  cv::setNumThreads(0);
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, options.threads);

  ASSIGN_OR_RETURN(const auto server, Server::Start(options, Engine::Real()));
  std::cout << "listening on " << server->address() << '\n' << std::flush;
  spdlog::info("the data folder is {}", std::filesystem::absolute(options.data_folder).string());
  if (!options.listen.IsLoopback()) {
    spdlog::warn("anyone who can reach {} can read and change the data", server->address());
  }

  int signal = 0;
  sigwait(&stop_signals, &signal);
  spdlog::info("shutting down");
  // A second signal ends the process at once, which loses nothing that was acknowledged.
  pthread_sigmask(SIG_UNBLOCK, &stop_signals, nullptr);
  return absl::OkStatus();
}

int Run(int argc, const char* const* argv) {
  const std::variant<ServerOptions, ExitStatus> flags = ParseFlags(argc, argv);
  if (const auto* exit = std::get_if<ExitStatus>(&flags)) return exit->code;
  StartLogging();
  const absl::Status status =
      CatchExceptions([&] { return Serve(std::get<ServerOptions>(flags)); });
  if (status.ok()) return EXIT_SUCCESS;
  spdlog::error("{}", std::string(status.message()));
  return EXIT_FAILURE;
}

}  // namespace
}  // namespace whatsit::server

int main(int argc, char** argv) { return whatsit::server::Run(argc, argv); }
