#include "server/access/authoriser.h"

#include <fstream>
#include <thread>

#include "server/access/listen_address.h"
#include "tests/support/programs.h"
#include "tests/support/status_matchers.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;

const std::string kSecret = "0123456789abcdef";

TEST(Tokens, AreReadAsEditorsSaveThem) {
  const TemporaryFolder folder;
  std::ofstream(folder / "tokens") << "\xEF\xBB\xBF# The fleet\r\n\r\n  Robot\tr1  " << kSecret
                                   << "\r\noperator ada " << kSecret << "2";
  Authoriser authoriser({.tokens = folder / "tokens"});
  ASSERT_OK(authoriser.LoadTokens());
  EXPECT_EQ(authoriser.Authorise({"Bearer " + kSecret}, Role::kRobot)->name, "r1");
  EXPECT_EQ(authoriser.Authorise({"bearer  " + kSecret + "2"}, Role::kOperator)->name, "ada");
  EXPECT_THAT(authoriser.Authorise({"Bearer " + kSecret}, Role::kOperator),
              FailsWith(StatusCode::kPermissionDenied, "r1 is a robot"));
  for (const std::string& header :
       {std::string(), std::string("Bearer"), kSecret, "Basic " + kSecret,
        "Bearer " + kSecret.substr(1), "Bearer " + kSecret + "3"}) {
    EXPECT_THAT(authoriser.Authorise({header}, Role::kRobot),
                FailsWith(StatusCode::kUnauthenticated, "token"));
  }
}

TEST(Tokens, AMistakeGivesItsLineAndNotItsText) {
  const std::vector<std::pair<std::string, const char*>> mistakes = {
      {kSecret, "line 1: it must be three words"},
      {"\n" + kSecret + " robot r1", "line 2: the first word"},
      {"robot " + kSecret + " r1", "line 1: a token must be 16"},
      {"robot r1 " + kSecret + "\noperator r2 " + kSecret, "line 2: an earlier line"},
      {"# robot r1 " + kSecret, "there is no token"}};
  for (const auto& [text, words] : mistakes) {
    const absl::Status status = Tokens::Parse(text).status();
    EXPECT_THAT(status, FailsWith(StatusCode::kInvalidArgument, words));
    EXPECT_THAT(status.ToString(), testing::Not(testing::HasSubstr(kSecret)));
  }
}

TEST(Authoriser, KeepsItsTokensThroughReloadsThatSucceedOrFail) {
  const TemporaryFolder folder;
  Authoriser authoriser({.tokens = folder / "tokens"});
  const auto ask = [&] { return authoriser.Authorise({"Bearer " + kSecret}, Role::kRobot); };
  EXPECT_THAT(authoriser.LoadTokens(), FailsWith(StatusCode::kInvalidArgument, "No such file"));
  EXPECT_FALSE(ask().ok());
  std::ofstream(folder / "tokens") << "robot r1 " << kSecret;
  ASSERT_OK(authoriser.LoadTokens());
  const std::jthread robot([&] {
    for (int call = 0; call < 200; ++call) EXPECT_OK(ask());
  });
  EXPECT_OK(authoriser.LoadTokens());
  std::ofstream(folder / "tokens") << "half a";
  EXPECT_FALSE(authoriser.LoadTokens().ok());
  EXPECT_OK(ask());
}

TEST(Authoriser, TakesTheRoleFromAWholeAttributeOfTheSubject) {
  const Authoriser authoriser({.tls = {.certificate = "c", .key = "k", .client_ca = "a"}});
  const auto is_operator = [&](const char* subject) {
    return authoriser.Authorise({.subject = subject}, Role::kOperator).ok();
  };
  EXPECT_TRUE(is_operator("CN=ada,OU=operator"));
  EXPECT_TRUE(is_operator(R"(CN=ada\\,OU=operator)"));
  for (const char* subject : {"", "CN=operator", "OU=operators", R"(CN=r1\,OU=operator)"}) {
    EXPECT_FALSE(is_operator(subject)) << subject;
  }
}

TEST(ListenAddress, NeedsAHostAndAPort) {
  EXPECT_EQ(ListenAddress::Parse("[::1]:80")->ToString(), "[::1]:80");
  for (const char* text : {"", "50051", ":1", "host", "host:", "host:65536", "host:-1", "::1:80"}) {
    EXPECT_THAT(ListenAddress::Parse(text), FailsWith(StatusCode::kInvalidArgument, "HOST:PORT"))
        << text;
  }
}

TEST(ListenAddress, KnowsLoopbackFromLookAlikes) {
  for (const char* host : {"127.0.0.1", "127.8.9.10", "localhost", "[::1]"}) {
    EXPECT_TRUE(ListenAddress{.host = host}.IsLoopback()) << host;
  }
  for (const char* host : {"0.0.0.0", "[::]", "192.0.2.127", "127.0.0.1.example", "robot"}) {
    EXPECT_FALSE(ListenAddress{.host = host}.IsLoopback()) << host;
  }
}

}  // namespace
}  // namespace whatsit::server
