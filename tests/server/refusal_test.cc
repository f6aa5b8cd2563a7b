// Models that cannot serve: damaged ones, and those of another backbone.

#include "tests/server/site_fixture.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Damage = SiteFixture;

class Backbones : public SiteFixture {
 protected:
  // Empty: with none.
  void RestartWith(const std::string& checksum) {
    engine = fake.engine(checksum.empty() ? nullptr : std::make_shared<FakeBackbone>(checksum));
    Restart();
  }
};

TEST_F(Damage, TheStatusNamesTheRefusedModelAndTheOneThatServes) {
  DamageNewestChunk();
  Restart();
  EXPECT_EQ(site->registry.RefusedVersion(), 2);
  EXPECT_EQ(site->registry.Get("")->version, 1);
  EXPECT_THAT(site->registry.Warnings(),
              ElementsAre(AllOf(HasSubstr("model 2 was refused"), HasSubstr("model 1 serves"))));
  ASSERT_OK(site->Train());
  EXPECT_EQ(site->registry.RefusedVersion(), std::nullopt);
}

TEST_F(Damage, AModelThatIsAskedForIsReadOnceAndNeverActivated) {
  ASSERT_OK(site->registry.Activate("1"));
  DamageNewestChunk();
  EXPECT_THAT(site->registry.Activate("2"), FailsWith(StatusCode::kDataLoss, "model 2"));
  const int loads = fake.load_count();
  EXPECT_THAT(site->registry.Get("2"), FailsWith(StatusCode::kDataLoss, "model 2"));
  EXPECT_EQ(fake.load_count(), loads);
  EXPECT_EQ(site->registry.Get("")->version, 1);
  EXPECT_THAT(site->registry.Warnings(), ElementsAre(HasSubstr("model 2 was refused")));
  ASSERT_OK(site->registry.Delete("2"));
  EXPECT_THAT(site->registry.Warnings(), IsEmpty());
}

TEST_F(Damage, APictureThatStillDecodesIsNotLearned) {
  Tamper("UPDATE images SET bytes = (SELECT bytes FROM images WHERE number = 2) WHERE number = 1");
  v1::TrainRequest full;
  full.set_full(true);
  EXPECT_THAT(site->Train(full), FailsWith(StatusCode::kDataLoss, "of \"mug\" is damaged"));
}

TEST_F(Backbones, ADatabaseTakesOneOnWithASingleTraining) {
  RestartWith("abc");
  EXPECT_EQ(site->registry.Get("")->version, 2);
  EXPECT_FALSE(site->registry.loader().HasBackboneOf(site->models.Get(2)->record));
  ASSERT_OK_AND_ASSIGN(const v1::TrainResponse trained, site->Train());
  EXPECT_FALSE(trained.unchanged());
  EXPECT_EQ(trained.model().origin(), v1::Model::FULL);
  EXPECT_EQ(trained.model().backbone_checksum(), "abc");
  EXPECT_TRUE(site->Train()->unchanged());

  const v1::Model warm = site->models.Get(Teach(GreyView("pot", 200)))->record;
  EXPECT_EQ(warm.origin(), v1::Model::WARM);
  EXPECT_EQ(warm.backbone_checksum(), "abc");
}

TEST_F(Backbones, AMissingOrDifferentOneIsNamedAndNoOlderModelServes) {
  RestartWith("abc");
  ASSERT_OK(site->Train());
  for (const auto& [checksum, words] : {std::pair("", "has none"), {"xyz", "has another, xyz"}}) {
    RestartWith(checksum);
    EXPECT_EQ(site->registry.ActiveVersion(), std::nullopt);
    EXPECT_EQ(site->registry.RefusedVersion(), 3);
    EXPECT_THAT(site->registry.Get(""), FailsWith(StatusCode::kFailedPrecondition, words));
    EXPECT_THAT(site->registry.Warnings(),
                ElementsAre(AllOf(HasSubstr("backbone abc"), HasSubstr("--backbone"),
                                  testing::Not(HasSubstr("damaged")))));
  }
  EXPECT_EQ(site->Train()->model().backbone_checksum(), "xyz");
  EXPECT_THAT(site->registry.Warnings(), IsEmpty());
  EXPECT_THAT(site->registry.Activate("3"), FailsWith(StatusCode::kFailedPrecondition, "abc"));
}

TEST_F(Backbones, ThePapersMethodsHaveNothingToTakeOn) {
  v1::TrainRequest lai;
  lai.mutable_settings()->set_method(v1::TrainingSettings::LAI);
  ASSERT_OK(site->Train(lai));
  RestartWith("abc");
  EXPECT_TRUE(site->Train(lai)->unchanged());
}

TEST_F(Backbones, ABackupIsRestoredWithoutItsBackboneAndSaysSo) {
  RestartWith("abc");
  ASSERT_OK(site->Train());
  const std::string file = site->Backup().value();
  RestartWith("");
  EXPECT_THAT(site->Restore(file, true)->warnings, ElementsAre(HasSubstr("backbone abc")));
}

}  // namespace
}  // namespace whatsit::server
