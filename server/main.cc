#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>
#include <malloc.h>
#include <sys/resource.h>
#include <tbb/global_control.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <opencv2/core/utility.hpp>

#include "core/base/status.h"
#include "server/convert/exceptions.h"
#include "server/flags.h"
#include "server/observe/log.h"
#include "server/rpc/server.h"

namespace whatsit::server {
namespace {

// Call it before any thread starts: they inherit the block, so that only sigwait gets the signals.
sigset_t BlockSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGHUP);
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

// Each robot's connection is an open file, and the usual soft limit is 1,024.
void AllowManyConnections() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

void PrepareProcess() {
  KeepFreedBuffers();
  AllowManyConnections();
  // A reader of the log that goes away must not take the server with it, nor a file that is full.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Each request has one thread. OpenCV's own would compete with the other requests.
  cv::setNumThreads(0);
  StartLogging();
  // gRPC's entries repeat ours at great length, and may quote a header that holds a token.
  if (std::getenv("GRPC_VERBOSITY") == nullptr) gpr_set_log_function([](gpr_log_func_args*) {});
  // Protobuf's say that a message does not parse, which its sender is told.
  google::protobuf::SetLogHandler(nullptr);
}

void Announce(const Server& server, const ServerOptions& options) {
  Log(Severity::kInfo, "listening",
      {{"address", server.address()},
       {"http", server.http_address()},
       {"data", std::filesystem::absolute(options.data_folder).string()}});
  const bool exposed =
      !options.listen.IsLoopback() || (options.http && !options.http->listen.IsLoopback());
  if (exposed && !options.access.IsSecure()) {
    Log(Severity::kWarning, "serving other machines without both encryption and authentication");
  }
  std::cout << "listening on " << server.address() << '\n';
  if (!server.http_address().empty()) {
    std::cout << "console at " << (options.access.tls.enabled() ? "https://" : "http://")
              << server.http_address() << "/\n";
  }
  std::cout << std::flush;
}

void ServeUntilStopped(Server& server, const sigset_t& signals) {
  for (int signal = 0; sigwait(&signals, &signal) == 0 && signal == SIGHUP;) {
    if (const absl::Status status = server.ReloadTokens(); status.ok()) {
      Log(Severity::kInfo, "read the tokens again, if there are any");
    } else {
      Log(Severity::kError, "kept the tokens", {{"cause", std::string(status.message())}});
    }
  }
  Log(Severity::kInfo, "shutting down");
}

absl::Status Serve(const Flags& flags) {
  const sigset_t signals = BlockSignals();
  PrepareProcess();
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism,
                                    flags.server.threads);
  ASSIGN_OR_RETURN(const auto backbone, OpenBackbone(flags.backbone));
  ASSIGN_OR_RETURN(const auto server, Server::Start(flags.server, Engine::Real(backbone)));
  Announce(*server, flags.server);
  ServeUntilStopped(*server, signals);
  // A second signal ends the process at once, which loses nothing that was acknowledged.
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  return absl::OkStatus();
}

int Run(int argc, const char* const* argv) {
  const std::variant<Flags, ExitStatus> flags = ParseFlags(argc, argv);
  if (const auto* exit = std::get_if<ExitStatus>(&flags)) return exit->code;
  const absl::Status status = CatchExceptions([&] { return Serve(std::get<Flags>(flags)); });
  if (status.ok()) return EXIT_SUCCESS;
  Log(Severity::kError, std::string(status.message()));
  return EXIT_FAILURE;
}

}  // namespace
}  // namespace whatsit::server

int main(int argc, char** argv) { return whatsit::server::Run(argc, argv); }
