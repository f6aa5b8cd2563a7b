#include "server/flags.h"

#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

#include <vector>

#include "server/observe/log.h"

namespace whatsit::server {
namespace {

using testing::HasSubstr;

auto Parse(std::vector<const char*> flags) {
  flags.insert(flags.begin(), "whatsit-server");
  return ParseFlags(static_cast<int>(flags.size()), flags.data());
}

ServerOptions Options(const std::vector<const char*>& flags) {
  return std::get<Flags>(Parse(flags)).server;
}

// What is printed for flags that are wrong usage.
std::string Complaint(const std::vector<const char*>& flags) {
  testing::internal::CaptureStderr();
  const auto parsed = Parse(flags);
  std::string printed = testing::internal::GetCapturedStderr();
  EXPECT_EQ(std::get<ExitStatus>(parsed).code, 2);
  EXPECT_THAT(printed, HasSubstr("--help"));
  return printed;
}

TEST(Flags, DefaultToLoopback) {
  const auto options = Options({});
  EXPECT_EQ(options.listen.ToString(), "127.0.0.1:50051");
  EXPECT_EQ(options.data_folder, "whatsit-data");
  EXPECT_EQ(options.http->listen.ToString(), "127.0.0.1:8080");
  EXPECT_TRUE(options.http_is_optional);
  EXPECT_FALSE(Options({"--http", "127.0.0.1:8080"}).http_is_optional);
}

TEST(Flags, SetTheOptions) {
  const auto options = Options(
      {"--data", "a b", "--listen", "0.0.0.0:7", "--insecure", "--threads", "3", "--http", "off"});
  EXPECT_EQ(options.listen.ToString(), "0.0.0.0:7");
  EXPECT_EQ(options.data_folder, "a b");
  EXPECT_EQ(options.threads, 3);
  EXPECT_FALSE(options.http);
}

TEST(Flags, AMistakeNamesItsCause) {
  EXPECT_THAT(Complaint({"--lisen"}), HasSubstr("--lisen"));
  EXPECT_THAT(Complaint({"--listen", "50051"}), HasSubstr("HOST:PORT"));
  EXPECT_THAT(Complaint({"--listen", "0.0.0.0:0"}), HasSubstr("--insecure"));
  EXPECT_THAT(Complaint({"--threads", "0"}), HasSubstr("--threads"));
  EXPECT_THAT(Complaint({"--data", ""}), HasSubstr("--data"));
  EXPECT_THAT(Complaint({"--tokens", ""}), HasSubstr("--tokens"));
  EXPECT_THAT(Complaint({"--cert", "c"}), HasSubstr("--key"));
  EXPECT_THAT(Complaint({"--client-ca", "a"}), HasSubstr("--cert"));
  EXPECT_THAT(Complaint({"--backbone-provider", "cuda"}), HasSubstr("requires --backbone"));
}

TEST(Flags, OtherMachinesAreServedOnlyWithBothEncryptionAndAuthentication) {
  for (const char* flag : {"--listen", "--http"}) {
    EXPECT_THAT(Complaint({flag, "0.0.0.0:0"}), HasSubstr("--insecure"));
    EXPECT_THAT(Complaint({flag, "[::]:0", "--tokens", "t"}), HasSubstr("--insecure"));
    EXPECT_THAT(Complaint({flag, "a:0", "--cert", "c", "--key", "k"}), HasSubstr("--insecure"));
    for (const char* proof : {"--tokens", "--client-ca"}) {
      EXPECT_TRUE(
          Options({flag, "0.0.0.0:0", "--cert", "c", "--key", "k", proof, "f"}).access.IsSecure());
    }
  }
}

TEST(Backbone, AMissingOneNamesTheFolderAndTheNextStep) {
  const auto flags = std::get<Flags>(Parse({"--backbone", "no-such-folder"}));
  EXPECT_THAT(OpenBackbone(flags.backbone).status().ToString(),
              testing::AllOf(HasSubstr("no-such-folder"), HasSubstr("./run backbone")));
}

TEST(Log, KeepsAUsersTextOnOneLine) {
  StartLogging();
  testing::internal::CaptureStderr();
  const std::string text = "à \"\\\n\x1b\u009b\xff";
  spdlog::info("{}", text);
  Log(Severity::kError, "b", {{"text", text}, {"count", 3}, {"list", std::vector{text, text}}});
  const std::string log = testing::internal::GetCapturedStderr();
  const std::string json = R"("à \"\\\u000a\u001b\u009b\ufffd")";
  EXPECT_THAT(log, HasSubstr(R"(Z","level":"info","message":)" + json + "}\n{\"time\":"));
  EXPECT_THAT(log, testing::EndsWith(R"("level":"error","message":"b","text":)" + json +
                                     R"(,"count":3,"list":[)" + json + "," + json + "]}\n"));
}

}  // namespace
}  // namespace whatsit::server
