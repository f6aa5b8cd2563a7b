#include <cmath>
#include <future>
#include <opencv2/core.hpp>

#include "tests/server/plain_client.h"
#include "tests/server/server_fixture.h"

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
    return PlainClient(server->address()).stub().ListModels(&context, request, &response);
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
  const PlainClient plain(server->address());
  const std::string service = v1::ObjectDatabase::service_full_name();
  const std::string first_field = std::string("\x0a") + static_cast<char>(service.size()) + service;
  EXPECT_EQ(plain.Call(kHealthCheck, first_field).value(), kServing);
  EXPECT_THAT(plain.Call(kReflection, kListServices).value(), HasSubstr(service));
  const std::string describe_service = "\x22" + first_field.substr(1);
  EXPECT_THAT(plain.Call(kReflection, describe_service).value(), HasSubstr("CancelTraining"));
}

TEST_F(Serving, ABackupRestoresOverDataOnlyOnRequest) {
  Teach({GreyView("mug", 1)});
  std::string file;
  ASSERT_OK_AND_ASSIGN(const v1::BackupSummary taken, client->Backup([&](std::string_view piece) {
    file += piece;
    return absl::OkStatus();
  }));
  EXPECT_EQ(taken.view_count(), 1);
  Teach({GreyView("bowl", 200)});
  const auto restore = [&](std::string rest, bool replace) {
    return client->Restore([&] { return std::exchange(rest, ""); }, replace);
  };

  EXPECT_THAT(restore(file, false), FailsWith(StatusCode::kFailedPrecondition, ""));
  EXPECT_THAT(restore(file.substr(0, file.size() - 1), true),
              FailsWith(StatusCode::kInvalidArgument, ""));
  EXPECT_EQ(client->Recognize(GreyImage(200))->objects(0).instance(), "bowl");
  EXPECT_EQ(restore(file, true).value().model_version(), 1);
  EXPECT_FALSE(client->Recognize(GreyImage(200))->objects(0).has_instance());
  EXPECT_EQ(client->Recognize(GreyImage(1))->objects(0).instance(), "mug");
}

// These clients have gRPC's default limit of 4 MiB on what they receive.
using DefaultClient = ServerFixture;

TEST_F(DefaultClient, SendsARawFullHdRgbdFrame) {
  Teach({GreyView("wall", 7)});
  v1::RecognizeRequest request;
  *request.mutable_frame()->mutable_image() = PlainImage(7, 1920, 1080);
  *request.mutable_frame()->mutable_depth() =
      client::DepthImage(cv::Mat1f::ones(1080, 1920)).value();
  request.set_include_mask(true);
  v1::RecognizeResponse response;
  response.ParseFromString(PlainClient(server->address())
                               .Call(PathOf("Recognize"), request.SerializeAsString())
                               .value());
  EXPECT_EQ(response.objects().at(0).instance(), "wall");
}

TEST_F(DefaultClient, UploadsManyBatchesInOneStreamAndFetchesTheirBackup) {
  constexpr int kViews = 700;
  const PlainClient plain(server->address());
  grpc::ClientContext context;
  v1::AddObjectsResponse response;
  const auto upload = plain.stub().AddObjects(&context, &response);
  for (int index = 0; index < kViews; ++index) {
    v1::AddObjectsRequest view = GreyView("mug", 0);
    *view.mutable_frame()->mutable_image() = PlainImage(0, 100, 100 + index);
    ASSERT_TRUE(upload->Write(view));
  }
  upload->WritesDone();
  ASSERT_TRUE(upload->Finish().ok());
  EXPECT_EQ(response.results_size(), kViews);
  EXPECT_GT(plain.Call(PathOf("Backup"), "").value().size(), 30'000'000);
}

TEST_F(DefaultClient, FetchesALargeExportWhichImportsAgain) {
  // The fake's models ignore blanks at the end of a chunk.
  constexpr size_t kPadding = 9 << 20;
  engine.fit = [fit = engine.fit, load = engine.load.from_chunks](auto&&... arguments) {
    FittedModel fitted = fit(arguments...).value();
    const Chunk padded = Chunk::Of(fitted.model->ToChunks()[0].bytes + std::string(kPadding, ' '));
    fitted.model = load(std::span(&padded, 1), nullptr).value();
    return fitted;
  };
  Restart();
  Teach({GreyView("mug", 1)});
  const std::string pieces = PlainClient(server->address()).Call(PathOf("ExportModel"), "").value();
  EXPECT_GT(pieces.size(), kPadding);
  std::string file;
  ASSERT_OK(client->ExportModel("", [&](std::string_view piece) {
    file += piece;
    return absl::OkStatus();
  }));
  EXPECT_EQ(client->ImportModel([&] { return std::exchange(file, ""); }).value().objects_size(), 1);
}

}  // namespace
}  // namespace whatsit::server
