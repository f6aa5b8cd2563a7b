#include "tests/server/training_fixture.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::IsEmpty;

class Warm : public TrainingFixture {
 protected:
  Warm() { Train(); }

  // Publishes version 2, and returns its refit, which runs until fake.Release.
  Job Outgrow(const v1::TrainRequest& request = {}) {
    fake.plan = UpdatePlan::kWarmThenRefit;
    fake.Hold();
    Add(GreyView("bowl", 20));
    EXPECT_TRUE(Train(request).model().outgrown());
    fake.WaitForFits(2);
    fake.plan = UpdatePlan::kWarm;
    return trainer->Current();
  }

  v1::Model Finish(const Job& job) {
    fake.Release();
    return Await(job).value().model();
  }
};

using Refit = Warm;
using Interference = TrainingFixture;

TEST_F(Warm, ListsTheViewsOfChangedObjectsAlone) {
  const std::string first = Add(GreyView("bowl", 20)).view_id();
  const std::string second = Add(GreyView("bowl", 21)).view_id();
  Train();
  EXPECT_THAT(fake.listed_views(), ElementsAre(first, second));
  ASSERT_OK(objects->DeleteView(first));
  Train();
  EXPECT_THAT(fake.listed_views(), ElementsAre(second));
  ASSERT_OK(objects->DeleteObject("bowl"));
  EXPECT_EQ(Train().model().object_count(), 1);
  EXPECT_THAT(fake.listed_views(), IsEmpty());
  EXPECT_EQ(fake.fit_count(), 1);
}

TEST_F(Warm, AViewGetsANewIdWithNewPixelsButNotWithANewAngle) {
  v1::AddObjectsRequest view = GreyView("mug", 10);
  view.set_angle_degrees(5);
  const std::string id = Add(view).view_id();
  Train();
  EXPECT_THAT(fake.listed_views(), ElementsAre(id));
  v1::Box& box = *view.mutable_region()->mutable_box();
  box.set_width(32);
  box.set_height(16);
  Add(view);
  Train();
  EXPECT_NE(fake.listed_views().at(0), id);
  EXPECT_EQ(StoredViewId(fake.listed_views().at(0)), id);
}

TEST_F(Warm, GivesWayToAFullTrainingWhenTheEngineOrTheMethodAsks) {
  Add(GreyView("bowl", 20));
  v1::TrainRequest request;
  request.mutable_settings()->set_method(v1::TrainingSettings::LAI);
  EXPECT_EQ(Train(request).model().origin(), v1::Model::FULL);
  EXPECT_EQ(Train().model().parent_version(), 1);
  Add(GreyView("pot", 30));
  fake.plan = UpdatePlan::kRefit;
  EXPECT_EQ(Train().model().origin(), v1::Model::FULL);
}

TEST_F(Warm, StartsFromTheNewestVersionAndLeavesAPinAlone) {
  Add(GreyView("bowl", 20));
  Train();
  ASSERT_OK(registry->Activate("1"));
  EXPECT_TRUE(Train().unchanged());
  Add(GreyView("pot", 30));
  const v1::TrainResponse last = Train();
  EXPECT_EQ(last.model().parent_version(), 2);
  EXPECT_EQ(last.pinned_version(), 1);
  EXPECT_EQ(registry->ActiveVersion(), 1);
}

TEST_F(Refit, HoldsUpNoTrainingAndThenCatchesUp) {
  const Job refit = Outgrow();
  EXPECT_TRUE(refit->LatestEvent()->refit());
  Add(GreyView("pot", 30));
  EXPECT_EQ(Train().model_version(), 3);
  EXPECT_EQ(trainer->Current(), refit);

  const v1::Model model = Finish(refit);
  EXPECT_EQ(model.origin(), v1::Model::REFIT);
  EXPECT_EQ(registry->ActiveVersion(), 4);
  EXPECT_EQ(registry->Get("")->model->ObjectIds().size(), 3);
  EXPECT_EQ(fake.fit_count(), 2);
  EXPECT_TRUE(Train().unchanged());
  EXPECT_EQ(trainer->Current(), nullptr);
}

TEST_F(Refit, OfAModelThatWasNotActivatedIsNotEither) {
  v1::TrainRequest request;
  request.set_no_activate(true);
  EXPECT_FALSE(Finish(Outgrow(request)).active());
}

TEST_F(Refit, DoesNotUndoARollback) {
  const Job refit = Outgrow();
  ASSERT_OK(registry->Activate("1"));
  EXPECT_EQ(Finish(refit).version(), 3);
  EXPECT_EQ(registry->ActiveVersion(), 1);
}

TEST_F(Refit, IsTakenUpAgainByTheNextTrainingAfterARestart) {
  Outgrow();
  Restart();
  EXPECT_EQ(registry->ActiveVersion(), 2);
  EXPECT_TRUE(Train().unchanged());
  EXPECT_EQ(Finish(trainer->Current()).origin(), v1::Model::REFIT);
}

TEST_F(Refit, CanBeResumedWithNoTraining) {
  Outgrow();
  Restart();
  ASSERT_OK(trainer->ResumeRefit());
  EXPECT_EQ(Finish(trainer->Current()).origin(), v1::Model::REFIT);
}

TEST_F(Refit, CanBeCancelled) {
  const Job refit = Outgrow();
  EXPECT_EQ(trainer->CancelCurrent(), refit);
  EXPECT_THAT(Await(refit), FailsWith(StatusCode::kCancelled, "was cancelled"));
  EXPECT_EQ(trainer->Current(), nullptr);
}

TEST_F(Interference, ATrainingStartsAgainIfAViewIsDeletedUnderIt) {
  Add(GreyView("bowl", 20));
  const Job job = SubmitAndHold();
  ASSERT_OK(objects->DeleteObject("bowl"));
  fake.Release();
  EXPECT_EQ(Await(job).value().model().object_count(), 1);
}

TEST_F(Interference, AdviceHasTheNamesOfTheMomentWhenItIsGiven) {
  Add(GreyView("bowl", 20));
  const Job job = SubmitAndHold();
  v1::UpdateObjectRequest rename;
  rename.set_instance("mug");
  rename.set_new_instance("cup");
  ASSERT_OK(objects->UpdateObject(rename));
  fake.Release();
  const v1::Advice advice = Await(job).value().advice().at(0);
  EXPECT_EQ(advice.instance(), "bowl");
  EXPECT_EQ(advice.confusion().other_instance(), "cup");
}

}  // namespace
}  // namespace whatsit::server
