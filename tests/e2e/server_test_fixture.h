#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/cli/sources/files.h"
#include "tests/e2e/json.h"
#include "tests/support/programs.h"
#include "tests/support/status_matchers.h"

namespace whatsit {

// An empty server, and a folder for the user's files.
class ServerTest : public testing::Test {
 protected:
  void SetUp() override { StartServer(); }

  void StartServer() { ASSERT_OK_AND_ASSIGN(server_, ServerProcess::Start(folder_ / "data")); }

  // The standard output of a command that must succeed.
  std::string Succeed(const std::vector<std::string>& arguments) const {
    const ProgramResult result = server_->Cli(arguments);
    EXPECT_EQ(result.exit_status, 0) << result.err;
    return result.out;
  }

  // Returns its path.
  std::string Write(const std::string& name, const std::string& bytes) const {
    EXPECT_OK(cli::WriteFile(folder_ / name, bytes));
    return folder_ / name;
  }

  TemporaryFolder folder_;
  std::unique_ptr<ServerProcess> server_;
};

}  // namespace whatsit
