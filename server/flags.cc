#include "server/flags.h"

#include <tbb/info.h>

#include <CLI/CLI.hpp>
#include <string>

#include "server/observe/log.h"

namespace whatsit::server {
namespace {

constexpr int kWrongUsage = 2;

// The flags that only make sense together.
struct Exposure {
  std::string listen = ListenAddress().ToString();
  std::string http = HttpOptions().listen.ToString();
  std::vector<std::string> http_names;
  bool insecure = false;
};

// An empty name, as from a shell variable that is not set, must not turn a protection off.
CLI::Option* AddPath(CLI::App& app, const std::string& flag, std::filesystem::path& path,
                     const std::string& help) {
  const auto set = [flag, &path](const std::string& name) {
    if (name.empty()) throw CLI::ValidationError(flag, "the name is empty");
    path = name;
  };
  return app.add_option_function<std::string>(flag, set, help)
      ->type_name("FILE")
      ->default_str(path.string());
}

void AddCount(CLI::App& app, const char* flag, int& count, int least, int most, const char* help) {
  app.add_option(flag, count, help)->check(CLI::Range(least, most).description(""))->type_name("N");
}

void AddGeneral(CLI::App& app, Flags& flags, Exposure& exposure) {
  AddPath(app, "--data", flags.server.data_folder, "The folder of the database; made if missing")
      ->type_name("DIR");
  app.add_option("--listen", exposure.listen, "The address to serve on; port 0 picks a free one")
      ->type_name("HOST:PORT");
  app.add_option("--http", exposure.http, "The address of the console and /metrics")
      ->type_name("HOST:PORT|off");
  app.add_option("--http-name", exposure.http_names, "Another name for that host, if without TLS")
      ->type_name("NAME")
      ->default_str("");
  CLI::Option* backbone =
      AddPath(app, "--backbone", flags.backbone.folder, "A pretrained network to learn with");
  app.add_option("--backbone-provider", flags.backbone.provider,
                 "Where it runs: cpu, cuda, tensorrt or openvino")
      ->type_name("NAME")
      ->needs(backbone->type_name("DIR"));
}

void AddAccess(CLI::App& app, AccessOptions& access, Exposure& exposure) {
  app.option_defaults()->group("Access (`whatsit credentials` makes the files)");
  CLI::Option* certificate =
      AddPath(app, "--cert", access.tls.certificate, "The server's certificate; turns TLS on");
  certificate->needs(AddPath(app, "--key", access.tls.key, "Its key")->needs(certificate));
  AddPath(app, "--client-ca", access.tls.client_ca, "Demand client certificates of this authority")
      ->needs(certificate);
  AddPath(app, "--tokens", access.tokens, "Demand one of these tokens; SIGHUP reads them again");
  app.add_flag("--insecure", exposure.insecure,
               "Serve other machines without both TLS and authentication");
}

void AddLimits(CLI::App& app, ServerOptions& options) {
  app.option_defaults()->group("Limits");
  Limits& limits = options.limits;
  AddCount(app, "--threads", options.threads, 1, 1024,
           "Recognitions at once, and threads for training");
  AddCount(app, "--queue", limits.queue, 0, 10'000, "Recognitions that may wait; more are refused");
  AddCount(app, "--watches", limits.watches, 0, 10'000, "Watch streams that may be open");
  AddCount(app, "--megapixels", limits.megapixels, 1, 100'000, "Decoded at once");
}

ListenAddress CheckedAddress(const char* flag, const std::string& text, const AccessOptions& access,
                             bool insecure) {
  const absl::StatusOr<ListenAddress> address = ListenAddress::Parse(text);
  if (!address.ok()) throw CLI::ValidationError(flag, std::string(address.status().message()));
  if (address->IsLoopback() || access.IsSecure() || insecure) return *address;
  throw CLI::ValidationError(
      flag, text +
                " is open to other machines, which needs both encryption (--cert and --key) and "
                "authentication (--tokens or --client-ca); `whatsit credentials` makes the files. "
                "Or add --insecure if you trust everyone on the network");
}

void Expose(const Exposure& exposure, ServerOptions& options) {
  options.listen = CheckedAddress("--listen", exposure.listen, options.access, exposure.insecure);
  if (exposure.http == "off") return;
  options.http = {
      .listen = CheckedAddress("--http", exposure.http, options.access, exposure.insecure),
      .host_names = exposure.http_names};
}

std::string Mistake(const CLI::App* /*app*/, const CLI::Error& error) {
  return "whatsit-server: " + EscapeControlCharacters(error.what()) +
         "\nRun `whatsit-server --help` for the flags.\n";
}

}  // namespace

std::variant<Flags, ExitStatus> ParseFlags(int argc, const char* const* argv) {
  Flags flags{.server = {.threads = tbb::info::default_concurrency()}};
  Exposure exposure;
  CLI::App app("Serves a shared object memory over gRPC.", "whatsit-server");
  app.option_defaults()->always_capture_default();
  app.failure_message(Mistake);
  app.set_version_flag("--version", "whatsit-server " WHATSIT_VERSION);
  AddGeneral(app, flags, exposure);
  AddAccess(app, flags.server.access, exposure);
  AddLimits(app, flags.server);
  try {
    app.parse(argc, argv);
    Expose(exposure, flags.server);
  } catch (const CLI::ParseError& error) {
    return ExitStatus{app.exit(error) == 0 ? 0 : kWrongUsage};
  }
  flags.server.http_is_optional = app.count("--http") == 0;
  return flags;
}

}  // namespace whatsit::server
