#include <google/protobuf/descriptor.h>

#include <fstream>
#include <set>

#include "client/cli/issuer/credentials_folder.h"
#include "tests/server/http_client.h"
#include "tests/server/plain_client.h"
#include "tests/server/server_fixture.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;
using testing::HasSubstr;
using testing::Not;

// Whoever adds a call for robots says so here too.
const std::set<std::string> kRobotCalls = {
    "Recognize", "Watch",      "ListObjects", "GetObject",      "ListViews", "GetView",
    "GetModel",  "ListModels", "ExportModel", "FollowTraining", "GetStatus"};

// A server with a fleet of one operator, ada, and one robot, r1. The fixture's client is ada's.
class Guarded : public ServerFixture {
 protected:
  struct Demands {
    bool tls = true;
    bool certificates = false;
    bool tokens = false;
  };

  void SetUp() override {
    ASSERT_OK(
        cli::IssueCredentials(fleet.path(), {.members = {{"operator", "ada"}, {"robot", "r1"}}}));
  }

  void Start(const Demands& chosen) {
    demands = chosen;
    if (demands.tls) options.access.tls = {fleet / "server.pem", fleet / "server.key"};
    if (demands.certificates) options.access.tls.client_ca = fleet / "ca.pem";
    if (demands.tokens) options.access.tokens = fleet / "tokens";
    options.http = {.listen = {.port = 0}, .host_names = {"whatsit"}};
    client_options.credentials = CredentialsOf("ada");
    ServerFixture::SetUp();
  }

  // All that the server demands.
  client::Credentials CredentialsOf(const std::string& name) const {
    return client::ReadCredentials(
               {.ca = demands.tls ? fleet / "ca.pem" : "",
                .certificate = demands.certificates ? fleet / (name + ".pem") : "",
                .key = demands.certificates ? fleet / (name + ".key") : "",
                .token = demands.tokens ? fleet / (name + ".token") : ""})
        .value();
  }

  absl::Status StatusWith(const client::Credentials& credentials) const {
    return client::Client(server->address(), {.credentials = credentials}).GetStatus().status();
  }

  // The names of the service's methods that end with `code`.
  std::set<std::string> Walk(const client::Credentials& credentials, StatusCode code) const {
    const PlainClient plain(server->address(), credentials);
    std::set<std::string> found;
    for (const std::string& method : AllCalls()) {
      if (plain.Call(PathOf(method), "").status().code() == code) found.insert(method);
    }
    return found;
  }

  static std::set<std::string> AllCalls() {
    const auto* service = google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
        v1::ObjectDatabase::service_full_name());
    std::set<std::string> names;
    for (int index = 0; index < service->method_count(); ++index) {
      names.insert(service->method(index)->name());
    }
    return names;
  }

  // The HTTP status, or 0 if there is no reply.
  int Scrape(const std::string& name, const httplib::Headers& headers = {}) const {
    const bool certified = demands.certificates && !name.empty();
    httplib::Client http((demands.tls ? "https://" : "http://") + server->http_address(),
                         certified ? fleet / (name + ".pem") : "",
                         certified ? fleet / (name + ".key") : "");
    http.set_ca_cert_path(fleet / "ca.pem");
    if (demands.tokens && !name.empty()) http.set_bearer_token_auth(CredentialsOf(name).token);
    const httplib::Result result = http.Get("/metrics", headers);
    return result ? result->status : 0;
  }

  TemporaryFolder fleet;
  Demands demands;
};

class EverySetup : public Guarded, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override {
    constexpr std::array<Demands, 4> kSetups = {{{.tls = false, .tokens = true},
                                                 {.tokens = true},
                                                 {.certificates = true},
                                                 {.certificates = true, .tokens = true}}};
    Guarded::SetUp();
    Start(kSetups[GetParam()]);
  }

  // A robot, with its token or else its certificate taken away.
  client::Credentials Stranger() const {
    client::Credentials credentials = CredentialsOf("r1");
    credentials.token.clear();
    if (!demands.tokens) credentials.certificate_pem = credentials.key_pem = "";
    return credentials;
  }

  StatusCode StrangersCode() const {
    return demands.tokens ? StatusCode::kUnauthenticated : StatusCode::kUnavailable;
  }
};

INSTANTIATE_TEST_SUITE_P(Access, EverySetup, testing::Range(0, 4));

TEST_P(EverySetup, GuardsEveryCallOfTheServiceDescriptor) {
  EXPECT_EQ(Walk(Stranger(), StrangersCode()), AllCalls());
  std::set<std::string> operator_calls = AllCalls();
  for (const std::string& method : kRobotCalls) EXPECT_EQ(operator_calls.erase(method), 1);
  EXPECT_EQ(Walk(CredentialsOf("r1"), StatusCode::kPermissionDenied), operator_calls);
  for (const StatusCode code : {StatusCode::kUnauthenticated, StatusCode::kPermissionDenied,
                                StatusCode::kUnimplemented, StatusCode::kUnavailable}) {
    EXPECT_THAT(Walk(CredentialsOf("ada"), code), testing::IsEmpty());
  }
}

TEST_P(EverySetup, GuardsReflectionAndMetricsButAsksNoTokenOfAHealthCheck) {
  const PlainClient stranger(server->address(), Stranger());
  EXPECT_EQ(stranger.Call(kReflection, kListServices).status().code(), StrangersCode());
  EXPECT_OK(PlainClient(server->address(), CredentialsOf("r1")).Call(kReflection, kListServices));
  EXPECT_EQ(stranger.Call(kHealthCheck, "").value_or(""), demands.tokens ? kServing : "");
  EXPECT_EQ(Scrape(""), demands.certificates ? 0 : 401);
  EXPECT_EQ(Scrape("r1"), 200);
}

TEST_P(EverySetup, LogsWhoChangedWhatAndNoToken) {
  testing::internal::CaptureStderr();
  Teach({GreyView("mug", 1)});
  EXPECT_OK(client->RenameObject("mug", "cup"));
  client::Credentials wrong = CredentialsOf("r1");
  wrong.token += "not-a-real-token";
  const absl::Status refusal = StatusWith(wrong);
  const std::string log = testing::internal::GetCapturedStderr();

  const std::string who = demands.tokens ? "ada" : "[^\"]*CN=ada[^\"]*";
  for (const char* change :
       {R"("instances":\["mug"\],"added":1)", R"("new_instance":"cup")", "Train"}) {
    EXPECT_THAT(log, testing::ContainsRegex(std::string(change) + "[^\n]*\"caller\":\"" + who +
                                            "\",\"peer\":\"ipv4:127.0.0.1:"));
  }
  if (!demands.tokens) return;
  EXPECT_THAT(refusal, FailsWith(StatusCode::kUnauthenticated, "does not know this token"));
  EXPECT_THAT(log, HasSubstr("denied a call"));
  for (const char* name : {"ada", "r1"}) {
    EXPECT_THAT(log + refusal.ToString(), Not(HasSubstr(CredentialsOf(name).token)));
  }
}

TEST_F(Guarded, AWithdrawnTokenEndsItsStreams) {
  Start({.tokens = true});
  client::Watch watch =
      client::Client(server->address(), {.credentials = CredentialsOf("r1")}).StartWatch();
  watch.Send({});
  EXPECT_OK(watch.Receive());
  std::ofstream(fleet / "tokens") << "operator ada " << CredentialsOf("ada").token;
  ASSERT_OK(server->ReloadTokens());
  watch.Send({});
  EXPECT_THAT(watch.Receive(), FailsWith(StatusCode::kUnauthenticated, "token"));
  EXPECT_OK(client->GetStatus());
}

TEST_F(Guarded, ARestoreWhoseTokenIsWithdrawnBeforeItEndsChangesNothing) {
  Start({.tokens = true});
  std::string file;
  ASSERT_OK(client->Backup([&](std::string_view piece) {
    file += piece;
    return absl::OkStatus();
  }));
  Upload({GreyView("mug", 1)});
  const client::Credentials robot = CredentialsOf("r1");
  const auto withdraw_at_the_end = [&] {
    if (file.empty()) {
      std::ofstream(fleet / "tokens") << "robot r1 " << robot.token;
      EXPECT_OK(server->ReloadTokens());
    }
    return std::exchange(file, "");
  };
  EXPECT_THAT(client->Restore(withdraw_at_the_end, /*replace=*/true),
              FailsWith(StatusCode::kUnauthenticated, "token"));
  EXPECT_EQ(client::Client(server->address(), {.credentials = robot}).GetStatus()->view_count(), 1);
}

TEST_F(Guarded, AHandshakeThatFailsNamesTheNextStep) {
  Start({.certificates = true});
  const TemporaryFolder other;
  ASSERT_OK(cli::IssueCredentials(other.path(), {.members = {{"operator", "eve"}}}));
  const auto status = [&](const client::CredentialFiles& files) {
    return StatusWith(client::ReadCredentials(files).value());
  };
  EXPECT_THAT(status({}), FailsWith(StatusCode::kUnavailable, "with --ca"));
  EXPECT_THAT(status({fleet / "ca.pem"}), FailsWith(StatusCode::kUnavailable, "--cert and --key"));
  EXPECT_THAT(status({fleet / "ca.pem", other / "eve.pem", other / "eve.key"}),
              FailsWith(StatusCode::kUnavailable, "--cert and --key"));
  EXPECT_THAT(status({other / "ca.pem", fleet / "r1.pem", fleet / "r1.key"}),
              FailsWith(StatusCode::kUnavailable, "signed by the authority"));
  EXPECT_THAT(client::ReadCredentials({fleet / "ca.pem", fleet / "r1.pem", fleet / "ada.key"}),
              FailsWith(StatusCode::kInvalidArgument, "ada.key is not the key of"));
}

TEST_F(Guarded, UnfitFilesStopTheServerBeforeItMakesAFolder) {
  const auto start = [&](const AccessOptions& access) {
    return Server::Start({.data_folder = folder / "new", .listen = {.port = 0}, .access = access},
                         engine);
  };
  const auto names = [](const char* words) {
    return FailsWith(StatusCode::kInvalidArgument, words);
  };
  EXPECT_THAT(start({{fleet / "server.pem", fleet / "ada.key"}}), names("ada.key is not the key"));
  EXPECT_THAT(start({{fleet / "server.key", fleet / "server.pem"}}),
              names("no usable certificate"));
  EXPECT_THAT(start({{fleet / "server.pem", fleet / "server.key", fleet / "tokens"}}),
              names("tokens holds no certificate"));
  EXPECT_THAT(start({.tokens = fleet / "ada.token"}), names("ada.token: line 1"));
  EXPECT_THAT(start({.tokens = fleet.path()}), names("Is a directory"));
  EXPECT_FALSE(std::filesystem::exists(folder / "new"));
}

TEST_F(Guarded, WithoutTlsMetricsAreNotServedUnderAStrangeName) {
  Start({.tls = false});
  for (const char* host : {"localhost:1", "127.0.0.1", "[::1]:80", "WHATSIT:8080"}) {
    EXPECT_EQ(Scrape("", {{"Host", host}}), 200) << host;
  }
  for (const char* host : {"other.example", "127.0.0.1.example:80"}) {
    EXPECT_EQ(Scrape("", {{"Host", host}}), 403) << host;
  }
}

TEST_F(Guarded, ASecondServerDoesNotShareTheHttpPort) {
  Start({.tls = false});
  ServerOptions second{.data_folder = folder / "other", .listen = {.port = 0}};
  second.http = {.listen = ListenAddress::Parse(server->http_address()).value()};
  EXPECT_THAT(Server::Start(second, engine),
              FailsWith(StatusCode::kFailedPrecondition, "--http off"));
  second.http_is_optional = true;
  EXPECT_EQ(Server::Start(second, engine).value()->http_address(), "");
}

}  // namespace
}  // namespace whatsit::server
