#include "server/flags.h"

#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

#include <vector>

#include "server/logging.h"

namespace whatsit::server {
namespace {

using testing::HasSubstr;

auto Parse(std::vector<const char*> flags) {
  flags.insert(flags.begin(), "whatsit-server");
  return ParseFlags(static_cast<int>(flags.size()), flags.data());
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
  const auto options = std::get<ServerOptions>(Parse({}));
  EXPECT_EQ(options.listen.ToString(), "127.0.0.1:50051");
  EXPECT_EQ(options.data_folder, "whatsit-data");
}

TEST(Flags, SetTheOptions) {
  const auto options = std::get<ServerOptions>(Parse(
      {"--data", "a b", "--listen", "0.0.0.0:7", "--insecure", "--threads", "3", "--http", "off"}));
  EXPECT_EQ(options.listen.ToString(), "0.0.0.0:7");
  EXPECT_EQ(options.data_folder, "a b");
  EXPECT_EQ(options.threads, 3);
}

TEST(Flags, AMistakeNamesItsCause) {
  EXPECT_THAT(Complaint({"--lisen"}), HasSubstr("--lisen"));
  EXPECT_THAT(Complaint({"--listen", "50051"}), HasSubstr("HOST:PORT"));
  EXPECT_THAT(Complaint({"--listen", "0.0.0.0:0"}), HasSubstr("--insecure"));
  EXPECT_THAT(Complaint({"--threads", "0"}), HasSubstr("--threads"));
  EXPECT_THAT(Complaint({"--data", ""}), HasSubstr("--data"));
  EXPECT_THAT(Complaint({"--http", "127.0.0.1:0"}), HasSubstr("no web console"));
}

TEST(Log, KeepsAUsersTextOnOneLine) {
  StartLogging();
  testing::internal::CaptureStderr();
  spdlog::info("a {}", "tasse à\n\x1b[2J");
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::EndsWith(" info: a tasse à\\x0a\\x1b[2J\n"));
}

}  // namespace
}  // namespace whatsit::server
