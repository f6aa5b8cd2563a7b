#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <vector>

#include "client/cpp/client.h"
#include "server/rpc/server.h"
#include "tests/server/fake_engine.h"
#include "tests/support/programs.h"
#include "tests/support/status_matchers.h"

namespace whatsit::server {

// As GreyImage, but of any size.
inline v1::Image PlainImage(int grey, int width, int height) {
  v1::Image image = GreyImage(grey);
  image.mutable_raw()->set_width(width);
  image.mutable_raw()->set_height(height);
  image.mutable_raw()->mutable_data()->assign(width * height, static_cast<char>(grey));
  return image;
}

inline v1::RecognizeRequest Ask(int grey) {
  v1::RecognizeRequest request;
  *request.mutable_frame()->mutable_image() = GreyImage(grey);
  return request;
}

// A server in this process, on a free port of the loopback interface, and a client of it.
class ServerFixture : public testing::Test {
 protected:
  void SetUp() override {
    Restart();
    client.emplace(server->address(), client_options);
    options.listen = ListenAddress::Parse(server->address()).value();
  }

  // On the same folder and port.
  void Restart() {
    server.reset();
    server = Server::Start(options, engine).value();
  }

  std::vector<v1::ViewResult> Upload(const std::vector<v1::AddObjectsRequest>& views) {
    client::Upload upload = client->StartUpload();
    for (const v1::AddObjectsRequest& view : views) EXPECT_OK(upload.Add(view));
    const v1::AddObjectsResponse response = upload.Finish().value();
    return {response.results().begin(), response.results().end()};
  }

  void Teach(const std::vector<v1::AddObjectsRequest>& views) {
    for (const v1::ViewResult& result : Upload(views)) EXPECT_EQ(result.reason(), "");
    EXPECT_OK(client->Train());
  }

  TemporaryFolder folder;
  FakeEngine fake;
  Engine engine = fake.engine();
  ServerOptions options{.data_folder = folder.path(), .listen = {.port = 0}, .threads = 2};
  client::ClientOptions client_options{.restart_patience = {}, .busy_patience = {}};
  std::unique_ptr<Server> server;
  std::optional<client::Client> client;
};

}  // namespace whatsit::server
