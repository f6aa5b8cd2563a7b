#include "client/cpp/client.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <future>
#include <opencv2/core.hpp>

#include "proto/transport.h"
#include "tests/server/server_fixture.h"

namespace whatsit::client {
namespace {

using absl::StatusCode;
using server::GreyImage;
using server::GreyView;

using Calls = server::ServerFixture;

// A port of the loopback interface on which nothing is ever answered.
class DeadPort {
 public:
  enum Manner { kRefuses, kStaysSilent };

  explicit DeadPort(Manner manner) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(place);
    EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&place), size), 0);
    EXPECT_EQ(getsockname(socket_, reinterpret_cast<sockaddr*>(&place), &size), 0);
    if (manner == kStaysSilent) listen(socket_, 8);
    address_ = "127.0.0.1:" + std::to_string(ntohs(place.sin_port));
  }
  ~DeadPort() { close(socket_); }

  const std::string& address() const { return address_; }

 private:
  int socket_;
  std::string address_;
};

TEST(Images, CopyAPartOfAMatWithoutItsPadding) {
  const cv::Mat1b whole = (cv::Mat1b(2, 3) << 'a', 'b', 'c', 'd', 'e', 'f');
  ASSERT_OK_AND_ASSIGN(const v1::Image image, MaskImage(whole.colRange(1, 3)));
  EXPECT_EQ(image.raw().data(), "bcef");
  EXPECT_EQ(image.raw().width(), 2);
  EXPECT_EQ(image.raw().step(), 2);
}

TEST(Images, RefuseAnUnfitMat) {
  const cv::Mat floats = cv::Mat::zeros(4, 4, CV_32FC3);
  EXPECT_THAT(ColorImage({}, ChannelOrder::kBgr), FailsWith(StatusCode::kInvalidArgument, "empty"));
  EXPECT_THAT(ColorImage(floats, ChannelOrder::kBgr),
              FailsWith(StatusCode::kInvalidArgument, "is CV_32FC3"));
  EXPECT_THAT(DepthImage(floats), FailsWith(StatusCode::kInvalidArgument, "CV_16UC1"));
  EXPECT_THAT(MaskImage(floats), FailsWith(StatusCode::kInvalidArgument, "CV_8UC1"));
}

TEST(Unreachable, EveryKindOfCallNamesTheAddressTheCauseAndTheNextStep) {
  const DeadPort port(DeadPort::kRefuses);
  const auto is_explained =
      FailsWith(StatusCode::kUnavailable, port.address() + " (Connection refused); start whatsit-");
  EXPECT_THAT(Client(port.address()).GetStatus(), is_explained);
  EXPECT_THAT(Client(port.address()).Train(), is_explained);
  client::Upload upload = Client(port.address()).StartUpload();
  EXPECT_OK(upload.Add(GreyView("mug", 1)));
  EXPECT_THAT(upload.Finish(), is_explained);
}

TEST(Unreachable, ASilentPeerIsGivenUpOn) {
  const DeadPort port(DeadPort::kStaysSilent);
  const std::chrono::milliseconds soon(100);
  EXPECT_THAT(Client(port.address(), {.connect_timeout = soon}).Train(),
              FailsWith(StatusCode::kUnavailable, port.address()));
  EXPECT_THAT(Client(port.address(), {.call_timeout = soon}).GetStatus(),
              FailsWith(StatusCode::kDeadlineExceeded, "within 0.1 s"));
}

TEST_F(Calls, RespectTheChannelOrder) {
  Teach({GreyView("dark", 10), GreyView("light", 200)});
  const cv::Mat3b pixels(16, 16, cv::Vec3b(10, 0, 200));
  EXPECT_EQ(client->Recognize(pixels, ChannelOrder::kRgb)->objects(0).instance(), "dark");
  EXPECT_EQ(client->Recognize(pixels, ChannelOrder::kBgr)->objects(0).instance(), "light");
}

TEST_F(Calls, CarryARawFullHdRgbdFrameBothWays) {
  v1::AddObjectsRequest view;
  view.set_instance("wall");
  v1::Frame& frame = *view.mutable_frame();
  *frame.mutable_image() = ColorImage(cv::Mat3b::zeros(1080, 1920), ChannelOrder::kBgr).value();
  *frame.mutable_depth() = DepthImage(cv::Mat1f::ones(1080, 1920)).value();
  ASSERT_OK_AND_ASSIGN(const v1::View stored, client->GetView(Upload({view})[0].view_id()));
  EXPECT_TRUE(stored.frame().SerializeAsString() == frame.SerializeAsString());
}

TEST_F(Calls, AViewOverTheLimitIsRejectedAlone) {
  client::Upload upload = client->StartUpload();
  v1::AddObjectsRequest huge;
  *huge.mutable_frame()->mutable_image() = EncodedImage(std::string(v1::kMaxMessageBytes, 'x'));
  EXPECT_OK(upload.Add(huge));
  EXPECT_OK(upload.Add(GreyView("mug", 1)));
  ASSERT_OK_AND_ASSIGN(const v1::AddObjectsResponse response, upload.Finish());
  EXPECT_THAT(response.results().at(0).reason(), testing::HasSubstr("256 MiB"));
  EXPECT_EQ(response.results().at(1).outcome(), v1::ViewResult::ADDED);
  EXPECT_THAT(upload.Add(GreyView("mug", 2)),
              FailsWith(StatusCode::kFailedPrecondition, "finished"));
}

TEST_F(Calls, GoOnAfterAnUploadIsAbandoned) {
  EXPECT_OK(client->StartUpload().Add(GreyView("mug", 1)));
  Upload({GreyView("mug", 1)});
  EXPECT_EQ(client->GetStatus()->view_count(), 1);
}

TEST_F(Calls, SucceedAsSoonAsTheServerIsBack) {
  Teach({GreyView("mug", 1)});
  server.reset();
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT(client->GetStatus(), FailsWith(StatusCode::kUnavailable, "cannot reach"));
  }
  Restart();
  EXPECT_OK(client->Recognize(GreyImage(1)));
}

TEST_F(Calls, RideOutARestartWhateverTheirSize) {
  Teach({GreyView("mug", 1)});
  const Client patient(server->address());
  ASSERT_OK(patient.GetStatus());
  // A training is under way when the server stops, and the other calls begin while it is away.
  Upload({GreyView("bowl", 100)});
  fake.plan = whatsit::UpdatePlan::kRefit;
  fake.Hold();
  auto training = std::async(std::launch::async, [&] { return patient.Train(); });
  fake.WaitForFits(2);
  server.reset();
  fake.Release();
  auto answer = std::async(std::launch::async,
                           [&] { return patient.Recognize(server::PlainImage(1, 1280, 720)); });
  auto added = std::async(std::launch::async, [&] {
    client::Upload upload = patient.StartUpload();
    EXPECT_OK(upload.Add(GreyView("rock", 200)));
    return upload.Finish();
  });
  EXPECT_THAT(client->GetStatus(), FailsWith(StatusCode::kUnavailable, "cannot reach"));
  Restart();
  EXPECT_EQ(answer.get().value().objects(0).instance(), "mug");
  EXPECT_EQ(added.get().value().results(0).outcome(), v1::ViewResult::ADDED);
  EXPECT_GE(training.get().value().model().object_count(), 2);
}

TEST_F(Calls, ThatWouldDoTheirWorkTwiceAreNotRepeated) {
  Upload({GreyView("mug", 1)});
  fake.Hold();
  v1::TrainRequest full;
  full.set_full(true);
  auto training = std::async(
      std::launch::async, [&, address = server->address()] { return Client(address).Train(full); });
  fake.WaitForFits(1);
  Restart();
  EXPECT_THAT(training.get(), FailsWith(StatusCode::kUnavailable, "shut down"));
}

TEST(Credentials, ATokenIsNotSentInClearToAHostThatMayBeAnotherMachine) {
  // The resolver takes this for the loopback port, and the rule does not.
  const DeadPort port(DeadPort::kRefuses);
  const std::string address = "ipv4:" + port.address();
  ClientOptions options{.credentials = {.token = "0123456789abcdef"}};
  const auto is_withheld = FailsWith(StatusCode::kFailedPrecondition, "unencrypted");
  EXPECT_THAT(Client(address, options).GetStatus(), is_withheld);
  EXPECT_THAT(Client(address, options).StartWatch().Receive(), is_withheld);
  const auto was_tried = FailsWith(StatusCode::kUnavailable, "Connection refused");
  EXPECT_THAT(Client(port.address(), options).GetStatus(), was_tried);
  options.allow_token_in_clear = true;
  EXPECT_THAT(Client(address, options).GetStatus(), was_tried);
}

TEST(Credentials, AreReadAsEditorsSaveThemOrRefusedByName) {
  const TemporaryFolder folder;
  std::ofstream(folder / "token") << "\xEF\xBB\xBF 0123456789abcdef\r\n";
  std::ofstream(folder / "tokens") << "robot r1 0123456789abcdef\n";
  EXPECT_EQ(ReadCredentials({.token = folder / "token"})->token, "0123456789abcdef");
  EXPECT_THAT(ReadCredentials({.token = folder / "tokens"}),
              FailsWith(StatusCode::kInvalidArgument, "tokens must hold one token"));
  EXPECT_THAT(ReadCredentials({.ca = folder / "token"}),
              FailsWith(StatusCode::kInvalidArgument, "token holds no certificate"));
  EXPECT_THAT(ReadCredentials({.key = folder / "absent"}),
              FailsWith(StatusCode::kInvalidArgument, "absent: No such file"));
}

TEST_F(Calls, IgnoreAProxyInTheEnvironment) {
  const DeadPort proxy(DeadPort::kRefuses);
  setenv("grpc_proxy", ("http://" + proxy.address()).c_str(), /*overwrite=*/1);
  setenv("no_grpc_proxy", "none.invalid", /*overwrite=*/1);
  EXPECT_OK(Client(server->address()).GetStatus());
  unsetenv("grpc_proxy");
  unsetenv("no_grpc_proxy");
}

}  // namespace
}  // namespace whatsit::client
