#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <cmath>
#include <future>

#include "tests/server/server_fixture.h"
#include "whatsit/v1/object_database.grpc.pb.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;
using testing::HasSubstr;

using Uploading = ServerFixture;
using Serving = ServerFixture;

v1::AddObjectsRequest Spoilt(void (*spoil)(v1::AddObjectsRequest&)) {
  v1::AddObjectsRequest view = GreyView("bad", 1);
  spoil(view);
  return view;
}

std::shared_ptr<grpc::Channel> Connect(const Server& server) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel(server.address(), grpc::InsecureChannelCredentials(), arguments);
}

// Calls a method whose messages this program lacks, with their bytes.
std::string CallRaw(const Server& server, const std::string& method, const std::string& request) {
  const auto channel = Connect(server);
  grpc::GenericStub stub(channel);
  grpc::ClientContext context;
  grpc::Slice slice(request);
  const grpc::ByteBuffer sent(&slice, 1);
  grpc::ByteBuffer received;
  std::promise<grpc::Status> done;
  stub.UnaryCall(&context, method, {}, &sent, &received,
                 [&](const grpc::Status& status) { done.set_value(status); });
  EXPECT_EQ(done.get_future().get().error_message(), "");
  EXPECT_TRUE(received.DumpToSingleSlice(&slice).ok());
  return {slice.begin(), slice.end()};
}

TEST_F(Uploading, EachBadViewGetsItsReasonAndTheGoodOnesAreStored) {
  const std::vector<std::pair<const char*, v1::AddObjectsRequest>> bad = {
      {"is missing", GreyView("", 1)},
      {"limit is 256", GreyView(std::string(257, 'a'), 1)},
      {"control character", GreyView("a\x1b[2J", 1)},
      {"category name has a control", GreyView("a", 1, "b\u009b")},
      {"space", GreyView("a ", 1)},
      {"UTF-8", GreyView("caf\xe9", 1)},
      {"angle", Spoilt([](auto& v) { v.set_angle_degrees(INFINITY); })},
      {"elevation", Spoilt([](auto& v) { v.set_elevation_degrees(NAN); })},
      {"elevation is 91", Spoilt([](auto& v) { v.set_elevation_degrees(91); })},
      {"cannot decode",
       Spoilt([](auto& v) { v.mutable_frame()->mutable_image()->set_encoded("x"); })},
      {"mask is empty",
       Spoilt([](auto& v) { *v.mutable_region()->mutable_mask() = GreyImage(0); })},
      {"covers nothing", Spoilt([](auto& v) { v.mutable_region()->mutable_box(); })},
  };
  std::vector<v1::AddObjectsRequest> views;
  for (const auto& [words, view] : bad) {
    views.push_back(GreyView("café ©", views.size()));
    views.push_back(view);
  }
  const std::vector<v1::ViewResult> results = Upload(views);
  for (size_t index = 0; index < bad.size(); ++index) {
    EXPECT_EQ(results[2 * index].outcome(), v1::ViewResult::ADDED);
    EXPECT_EQ(results[2 * index + 1].outcome(), v1::ViewResult::REJECTED);
    EXPECT_THAT(results[2 * index + 1].reason(), HasSubstr(bad[index].first));
  }
  EXPECT_EQ(client->GetStatus()->object_count(), 1);
  EXPECT_EQ(client->GetStatus()->view_count(), bad.size());
}

TEST_F(Uploading, AnglesAreWrapped) {
  v1::AddObjectsRequest view = GreyView("mug", 1);
  view.set_angle_degrees(-90);
  EXPECT_EQ(client->GetView(Upload({view})[0].view_id())->angle_degrees(), 270);
}

TEST_F(Uploading, ABoxAroundTheWholePictureIsTheSameRegionAsNone) {
  v1::AddObjectsRequest boxed = GreyView("bowl", 1);
  boxed.mutable_region()->mutable_box()->set_width(100);
  boxed.mutable_region()->mutable_box()->set_height(100);
  EXPECT_THAT(Upload({GreyView("mug", 1), boxed})[1].reason(), HasSubstr("taught as \"mug\""));
}

TEST_F(Uploading, ManyBatchesKeepTheirOrderAndSurviveARestart) {
  std::vector<v1::AddObjectsRequest> views;
  for (int index = 0; index < 1100; ++index) {
    views.push_back(GreyView("object " + std::to_string(index), index % 256));
    views.back().mutable_frame()->mutable_image()->mutable_raw()->mutable_data()->at(0) =
        index / 256;
  }
  const std::vector<v1::ViewResult> results = Upload(views);
  Restart();
  ASSERT_OK_AND_ASSIGN(const std::vector<v1::View> listed, client->ListViews());
  ASSERT_EQ(listed.size(), views.size());
  for (size_t index = 0; index < views.size(); ++index) {
    ASSERT_EQ(listed[index].id(), results[index].view_id());
    ASSERT_EQ(listed[index].instance(), views[index].instance());
  }
  EXPECT_EQ(client->ListObjects()->size(), views.size());
}

TEST_F(Serving, RefusesBadPaging) {
  const auto list = [&](int size, const char* token) {
    v1::ListModelsRequest request;
    request.set_page_size(size);
    request.set_page_token(token);
    grpc::ClientContext context;
    v1::ListModelsResponse response;
    return v1::ObjectDatabase::NewStub(Connect(*server))->ListModels(&context, request, &response);
  };
  EXPECT_TRUE(list(0, "").ok());
  EXPECT_THAT(list(-1, "").error_message(), HasSubstr("page_size"));
  EXPECT_THAT(list(1, "x").error_message(), HasSubstr("page_token"));
}

TEST_F(Serving, TrainRefusesNoViewsAndBadSettings) {
  EXPECT_THAT(client->Train(), FailsWith(StatusCode::kFailedPrecondition, "whatsit add"));
  v1::TrainRequest request;
  request.mutable_settings()->set_lambda(NAN);
  EXPECT_THAT(client->Train(request), FailsWith(StatusCode::kInvalidArgument, "lambda"));
}

TEST_F(Serving, StatusFollowsTheLifeOfADatabase) {
  EXPECT_FALSE(client->GetStatus()->needs_training());
  Upload({GreyView("mug", 1)});
  EXPECT_TRUE(client->GetStatus()->needs_training());
  EXPECT_FALSE(client->GetStatus()->has_model_version());

  fake.Hold();
  std::optional<v1::TrainResponse> meanwhile;
  ASSERT_OK(client->Train({}, [&](const v1::TrainResponse&) {
    if (!meanwhile) meanwhile = client->GetStatus()->training();
    fake.Release();
  }));
  EXPECT_EQ(meanwhile->objective(), 0.25);
  EXPECT_TRUE(meanwhile->has_time_left());

  ASSERT_OK_AND_ASSIGN(const v1::ServerStatus trained, client->GetStatus());
  EXPECT_EQ(trained.model_version(), 1);
  EXPECT_FALSE(trained.needs_training() || trained.has_training());
  Upload({GreyView("mug", 2)});
  EXPECT_TRUE(client->GetStatus()->needs_training());
}

TEST_F(Serving, ShutdownEndsATrainingAndTellsItsCaller) {
  Upload({GreyView("mug", 1)});
  fake.Hold();
  auto training = std::async(std::launch::async, [&] { return client->Train(); });
  fake.WaitForFits(1);
  server.reset();
  EXPECT_THAT(training.get(), FailsWith(StatusCode::kUnavailable, "shut down before"));
}

TEST_F(Serving, ASecondServerRefusesTheSameFolderOrPort) {
  EXPECT_THAT(Server::Start({.data_folder = folder.path(), .listen = {.port = 0}}, engine),
              FailsWith(StatusCode::kFailedPrecondition, "another whatsit-server"));
  EXPECT_THAT(Server::Start({.data_folder = folder / "other", .listen = options.listen}, engine),
              FailsWith(StatusCode::kFailedPrecondition, "port is in use"));
}

TEST_F(Serving, AnswersHealthChecksAndReflection) {
  const std::string service = v1::ObjectDatabase::service_full_name();
  const std::string first_field = std::string("\x0a") + static_cast<char>(service.size()) + service;
  EXPECT_EQ(CallRaw(*server, "/grpc.health.v1.Health/Check", first_field), "\x08\x01");  // SERVING.
  const std::string list_services = "\x3a\x01*";
  EXPECT_THAT(CallRaw(*server, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
                      list_services),
              HasSubstr(service));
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
