// Managing models, objects and jobs, through the client.

#include <future>
#include <utility>

#include "core/model/archive.h"
#include "tests/server/server_fixture.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;
using testing::ElementsAre;

constexpr int kMug = 10;
constexpr int kBowl = 100;

// Version 1 knows a mug, and version 2 also a bowl.
class Managing : public ServerFixture {
 protected:
  void SetUp() override {
    ServerFixture::SetUp();
    Teach({GreyView("mug", kMug, "cup")});
    Teach({GreyView("bowl", kBowl, "dish")});
  }

  absl::StatusOr<v1::RecognizeResponse> Ask(int grey, const std::string& model = "") {
    v1::RecognizeRequest request;
    *request.mutable_frame()->mutable_image() = GreyImage(grey);
    request.set_model(model);
    return client->Recognize(request);
  }

  // Every guess, best first, as "category/instance".
  std::vector<std::string> Guesses(int grey, const std::string& model = "") {
    const v1::RecognizeResponse response = Ask(grey, model).value();
    std::vector<std::string> guesses;
    for (const v1::Candidate& guess : response.objects(0).candidates()) {
      guesses.push_back(guess.category() + "/" + guess.instance());
    }
    return guesses;
  }

  std::string Export(const std::string& model) {
    std::string file;
    EXPECT_OK(client->ExportModel(model, [&](std::string_view piece) {
      file += piece;
      return absl::OkStatus();
    }));
    return file;
  }

  absl::StatusOr<v1::ModelDetails> Import(std::string file) {
    return client->ImportModel([&] { return std::exchange(file, ""); });
  }

  void MoveToAnEmptyDatabase() {
    options.data_folder = folder / "other";
    Restart();
  }
};

TEST_F(Managing, APinOutlastsTrainingsAndRestartsUntilLatestEndsIt) {
  EXPECT_TRUE(client->ActivateModel("1")->pinned());
  Teach({GreyView("pot", 200)});
  Restart();
  EXPECT_EQ(Ask(kMug)->model_version(), 1);
  EXPECT_TRUE(client->GetStatus()->pinned());
  EXPECT_FALSE(client->GetStatus()->needs_training());
  EXPECT_THAT(client->ActivateModel("9"), FailsWith(StatusCode::kNotFound, "no model 9"));

  EXPECT_EQ(client->ActivateModel("latest")->version(), 3);
  Teach({GreyView("pan", 210)});
  EXPECT_EQ(Ask(kMug)->model_version(), 4);
}

TEST_F(Managing, LabelsMoveSurviveRestartsAndCanBeRemoved) {
  ASSERT_OK(client->LabelModel("2", "stable"));
  EXPECT_THAT(client->LabelModel("1", "stable")->labels(), ElementsAre("stable"));
  Restart();
  EXPECT_EQ(Ask(kMug, "stable")->model_version(), 1);
  ASSERT_OK(client->DeleteLabel("stable"));
  EXPECT_THAT(Ask(kMug, "stable"), FailsWith(StatusCode::kNotFound, "label \"stable\""));
  EXPECT_THAT(client->DeleteLabel("stable"), FailsWith(StatusCode::kNotFound, "label"));
  for (const char* label : {"7", "+7", "99999999999", "latest", "", "a\n"}) {
    EXPECT_THAT(client->LabelModel("1", label), FailsWith(StatusCode::kInvalidArgument, "label"));
  }
}

TEST_F(Managing, AVersionInUseCannotBeDeletedAndNoNumberComesBack) {
  ASSERT_OK(client->LabelModel("2", "canary"));
  EXPECT_THAT(client->DeleteModel("2"), FailsWith(StatusCode::kFailedPrecondition, "is active"));
  ASSERT_OK(client->ActivateModel("1"));
  EXPECT_THAT(client->DeleteModel("2"), FailsWith(StatusCode::kFailedPrecondition, "canary"));
  EXPECT_THAT(client->DeleteModel(""), FailsWith(StatusCode::kInvalidArgument, "missing"));
  ASSERT_OK(client->DeleteLabel("canary"));
  ASSERT_OK(Ask(kMug, "2"));
  ASSERT_OK(client->DeleteModel("2"));
  EXPECT_THAT(Ask(kMug, "2"), FailsWith(StatusCode::kNotFound, "no model 2"));
  EXPECT_EQ(client->Train()->model_version(), 3);
}

TEST_F(Managing, RenamingAndMovingShowAtOnceInEveryVersion) {
  ASSERT_OK(Ask(kMug, "1"));
  ASSERT_OK(client->RenameObject("mug", "beaker"));
  EXPECT_FALSE(client->GetStatus()->needs_training());
  ASSERT_OK(client->MoveObject("beaker", "glass"));
  EXPECT_TRUE(client->GetStatus()->needs_training());
  EXPECT_THAT(Guesses(kMug, "1"), ElementsAre("glass/beaker"));
  ASSERT_OK(client->MoveObject("bowl", ""));
  EXPECT_THAT(Guesses(kMug), ElementsAre("glass/beaker", "/bowl"));
  EXPECT_THAT(client->RenameObject("bowl", "beaker"),
              FailsWith(StatusCode::kAlreadyExists, "beaker"));
  EXPECT_THAT(client->RenameObject("bowl", ""), FailsWith(StatusCode::kInvalidArgument, "missing"));
  EXPECT_THAT(client->GetObject("mug"), FailsWith(StatusCode::kNotFound, "mug"));
}

TEST_F(Managing, ADeletedObjectComesBackByNoRoute) {
  const std::string older = Export("2");
  const std::string mug_alone = Export("1");
  ASSERT_OK(client->DeleteObject("mug"));
  EXPECT_THAT(Guesses(kMug), ElementsAre("dish/bowl"));
  Teach({GreyView("mug", 200)});
  Restart();
  ASSERT_OK(client->ActivateModel("2"));
  EXPECT_THAT(Guesses(kMug), ElementsAre("dish/bowl"));
  EXPECT_THAT(Ask(kMug, "1"), FailsWith(StatusCode::kFailedPrecondition, "has been deleted"));
  EXPECT_EQ(client->GetModel("1")->objects_size(), 0);
  EXPECT_EQ(Import(older)->objects_size(), 1);
  EXPECT_THAT(Guesses(kMug, "4"), ElementsAre("dish/bowl"));
  EXPECT_THAT(Import(mug_alone), FailsWith(StatusCode::kFailedPrecondition, "deleted here"));
}

TEST_F(Managing, ARejectedViewShiftsNoOtherViewsAngle) {
  // The second is refused as it arrives, and the fourth by the store, since it is the mug's.
  const std::vector greys = {200, 201, 202, kMug, 204};
  std::vector<v1::AddObjectsRequest> views;
  for (const int grey : greys) views.emplace_back(GreyView("pot", grey)).set_angle_degrees(grey);
  views[1].set_elevation_degrees(91);
  EXPECT_EQ(std::ranges::count(Upload(views), v1::ViewResult::REJECTED, &v1::ViewResult::outcome),
            2);
  ASSERT_OK(client->Train());
  for (const int grey : {200, 202, 204}) EXPECT_EQ(Ask(grey)->objects(0).angle_degrees(), grey);
}

TEST_F(Managing, AnObjectKeepsItsLastView) {
  const std::string id = client->ListViews("mug")->at(0).id();
  EXPECT_THAT(client->DeleteView(id), FailsWith(StatusCode::kFailedPrecondition, "last view"));
  Upload({GreyView("mug", 50)});
  ASSERT_OK(client->DeleteView(id));
  EXPECT_THAT(client->DeleteView(id), FailsWith(StatusCode::kNotFound, "no view"));
  ASSERT_OK(client->Train());
  EXPECT_FALSE(Ask(kMug)->objects(0).has_instance());
}

TEST_F(Managing, AnExportHasCurrentNamesAndAnswersInAnEmptyDatabase) {
  ASSERT_OK(client->RenameObject("bowl", "basin"));
  ASSERT_OK(client->DeleteObject("mug"));
  const std::string file = Export("");
  MoveToAnEmptyDatabase();
  EXPECT_EQ(Import(file)->model().origin(), v1::Model::IMPORTED);
  EXPECT_THAT(Ask(kBowl), FailsWith(StatusCode::kFailedPrecondition, "models activate"));
  Restart();
  EXPECT_THAT(Guesses(kBowl, "1"), ElementsAre("dish/basin"));
  EXPECT_EQ(client->GetObject("basin")->view_count(), 0);

  Teach({GreyView("pot", 200)});
  EXPECT_THAT(Guesses(200), ElementsAre("/pot"));
  ASSERT_OK(client->DeleteModel("1"));
  EXPECT_EQ(client->ListObjects()->size(), 1);
}

TEST_F(Managing, ATrainingNamesTheImportedObjectsThatItLeavesOut) {
  const std::string file = Export("1");
  MoveToAnEmptyDatabase();
  ASSERT_OK(Import(file));
  ASSERT_OK(client->ActivateModel("latest"));
  Upload({GreyView("pot", 200)});
  ASSERT_OK_AND_ASSIGN(const v1::TrainResponse last, client->Train({}));
  ASSERT_EQ(last.advice_size(), 1);
  EXPECT_EQ(last.advice(0).instance(), "mug");
  EXPECT_EQ(last.advice(0).few_views().view_count(), 0);
}

TEST_F(Managing, AnImportedNamesakeIsRenamedAndDeletedWithTheTaughtObject) {
  const std::string file = Export("2");
  MoveToAnEmptyDatabase();
  Teach({GreyView("mug", 50, "cup")});
  ASSERT_OK(Import(file));
  EXPECT_EQ(Ask(kMug)->model_version(), 1);
  ASSERT_OK(client->RenameObject("mug", "beaker"));
  EXPECT_THAT(Guesses(kMug, "2"), ElementsAre("cup/beaker", "dish/bowl"));
  ASSERT_OK(client->DeleteObject("beaker"));
  ASSERT_OK(Import(file));
  for (const char* model : {"2", "3"}) EXPECT_THAT(Guesses(kMug, model), ElementsAre("dish/bowl"));
}

TEST_F(Managing, ABadFileIsRefusedAndLeavesNothing) {
  const std::string file = Export("2");
  EXPECT_THAT(Import(file.substr(0, file.size() - 1)),
              FailsWith(StatusCode::kInvalidArgument, "cut short"));
  EXPECT_THAT(Import(""), FailsWith(StatusCode::kInvalidArgument, "not an exported model"));

  std::string_view bytes = file;
  ASSERT_OK_AND_ASSIGN(Archive archive, ReadArchive([&] { return std::exchange(bytes, {}); }));
  const auto import = [&] {
    std::string altered;
    EXPECT_OK(WriteArchive(
        archive, [&](std::string_view piece) { return altered += piece, absl::OkStatus(); }));
    return Import(altered);
  };
  archive.names.begin()->second.instance = "a\x1b[2J";
  EXPECT_THAT(import(), FailsWith(StatusCode::kInvalidArgument, "control character"));
  archive.names.erase(archive.names.begin());
  EXPECT_THAT(import(), FailsWith(StatusCode::kInvalidArgument, "do not match"));
  EXPECT_EQ(client->ListModels()->size(), 2);
}

TEST_F(Managing, OthersCanFollowAndCancelATraining) {
  EXPECT_EQ(client->FollowTraining().value(), std::nullopt);
  EXPECT_FALSE(client->CancelTraining().value());
  v1::TrainRequest request;
  request.set_full(true);
  const auto start = [&] {
    const int fits = fake.fit_count();
    fake.Hold();
    auto training = std::async(std::launch::async, [&] { return client->Train(request); });
    fake.WaitForFits(fits + 1);
    return training;
  };

  auto cancelled = start();
  EXPECT_TRUE(client->CancelTraining().value());
  EXPECT_THAT(cancelled.get(), FailsWith(StatusCode::kCancelled, "was cancelled"));

  [[maybe_unused]] const auto followed = start();
  const auto last = client->FollowTraining([&](const v1::TrainResponse&) { fake.Release(); });
  EXPECT_EQ(last.value().value().model_version(), 3);
}

}  // namespace
}  // namespace whatsit::server
