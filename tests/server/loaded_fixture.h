#pragma once

#include <chrono>
#include <future>
#include <string>
#include <thread>

#include "absl/strings/match.h"
#include "tests/server/http_client.h"
#include "tests/server/server_fixture.h"
#include "tests/server/turnstile.h"

namespace whatsit::server {

// A taught server with one thread and small limits, whose recognitions a test can hold up.
class Loaded : public ServerFixture {
 protected:
  void SetUp() override {
    options.threads = 1;
    options.limits = {.queue = 2, .megapixels = 1, .stall_timeout = std::chrono::milliseconds(300)};
    options.http = {.listen = {.port = 0}};
    turnstile.Attach(engine);
    ServerFixture::SetUp();
    Teach({GreyView("mug", 10), GreyView("rock", 100)});
  }

  void TearDown() override {
    turnstile.Open();
    server.reset();
  }

  std::string Metrics() const {
    return httplib::Client(server->http_address()).Get("/metrics")->body;
  }

  // Returns once the metrics have this line.
  void Await(const std::string& line) const {
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(15);
    while (!absl::StrContains(Metrics(), "\nwhatsit_" + line + "\n")) {
      ASSERT_LT(std::chrono::steady_clock::now(), give_up) << line << " is not in\n" << Metrics();
      std::this_thread::yield();
    }
  }

  std::future<absl::Status> AskInBackground(const client::Client& asker) const {
    return std::async(std::launch::async, [asker] { return asker.Recognize(Ask(10)).status(); });
  }

  // Takes the one thread, until the turnstile opens.
  std::future<absl::Status> Occupy() {
    turnstile.Close();
    auto call = AskInBackground(*client);
    turnstile.WaitForCount(1);
    return call;
  }

  Turnstile turnstile;
};

}  // namespace whatsit::server
