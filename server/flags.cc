#include "server/flags.h"

#include <tbb/info.h>

#include <CLI/CLI.hpp>
#include <string>

#include "server/logging.h"

namespace whatsit::server {
namespace {

constexpr int kWrongUsage = 2;
constexpr int kMaxThreads = 1024;

ListenAddress CheckedAddress(const std::string& text, bool insecure) {
  const absl::StatusOr<ListenAddress> address = ListenAddress::Parse(text);
  if (!address.ok())
    throw CLI::ValidationError("--listen", std::string(address.status().message()));
  if (!address->IsLoopback() && !insecure) {
    throw CLI::ValidationError(
        "--listen", text +
                        " is open to other machines, and the server has no encryption or "
                        "authentication; add --insecure if you trust everyone on the network");
  }
  return *address;
}

std::string Mistake(const CLI::App* /*app*/, const CLI::Error& error) {
  return "whatsit-server: " + EscapeControlCharacters(error.what()) +
         "\nRun `whatsit-server --help` for the flags.\n";
}

}  // namespace

std::variant<ServerOptions, ExitStatus> ParseFlags(int argc, const char* const* argv) {
  ServerOptions options{.threads = tbb::info::default_concurrency()};
  std::string data = options.data_folder;
  std::string listen = options.listen.ToString();
  std::string http = "off";
  bool insecure = false;

  CLI::App app("Serves a shared object memory over gRPC.", "whatsit-server");
  app.option_defaults()->always_capture_default();
  app.failure_message(Mistake);
  app.set_version_flag("--version", "whatsit-server " WHATSIT_VERSION);
  app.add_option("--data", data, "The folder of the database; made if missing")->type_name("DIR");
  app.add_option("--listen", listen, "The address to serve on; port 0 picks a free one")
      ->type_name("HOST:PORT");
  app.add_flag("--insecure", insecure, "Allow an address that other machines can reach");
  app.add_option("--threads", options.threads, "Recognitions at once, and threads for training")
      ->check(CLI::Range(1, kMaxThreads).description(""))
      ->type_name("N");
  app.add_option("--http", http, "There is no web console, so only `off` is taken")->type_name("");
  try {
    app.parse(argc, argv);
    if (data.empty()) throw CLI::ValidationError("--data", "the folder's name is empty");
    if (http != "off") {
      throw CLI::ValidationError("--http", "this release has no web console; use --http off");
    }
    options.data_folder = data;
    options.listen = CheckedAddress(listen, insecure);
  } catch (const CLI::ParseError& error) {
    return ExitStatus{app.exit(error) == 0 ? 0 : kWrongUsage};
  }
  return options;
}

}  // namespace whatsit::server
