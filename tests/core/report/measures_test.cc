#include "core/report/measures.h"

#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "core/report/confusions.h"
#include "core/report/figures.h"
#include "core/report/scene_score.h"
#include "tests/core/report/outcomes.h"

namespace whatsit {
namespace {

using ::testing::_;
using ::testing::Contains;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Key;
using ::testing::Not;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;

std::map<std::string, double> ValuesOf(const std::vector<Measure>& measures) {
  std::map<std::string, double> values;
  for (const Measure& measure : measures) values[measure.key] = measure.value;
  return values;
}

std::map<std::string, double> ByKey(const std::vector<Outcome>& outcomes) {
  return ValuesOf(MeasureOutcomes(outcomes));
}

auto Is(const std::string& key, double value) { return Pair(key, DoubleNear(value, 1e-6)); }

std::vector<Outcome> Mixed() {
  return {
      Guessed("a1", "a1", 0.95F, 350, 8),  // 18 degrees off, across zero.
      Guessed("a1", "a1", 1, 90, 90),     Guessed("a2", "a2", 0.55F, 0, 90),
      Guessed("a2", "a1", 0.99F, 10, 46), Guessed("b1", "a1", 0.25F, 0, 0),
      Guessed("a?", "a1", 0.92F, 0, 180), Guessed("b?", "b1", 0.1F, 0, 45),
      Guessed("x?", "b1", 0.97F, 0, 0),
  };
}

TEST(Measures, MatchAWorkedExample) {
  EXPECT_THAT(ByKey(Mixed()),
              UnorderedElementsAre(
                  Is("category_accuracy", 6.0 / 7), Is("instance_accuracy", 3.0 / 5),
                  Is("pose_mean", (0.9 + 1 + 0.5 + 0 + 0) / 5), Is("pose_median", 0.5),
                  Is("pose_mean_given_category", (0.9 + 1 + 0.5 + 0.8 + 0 + 0.75) / 6),
                  Is("pose_median_given_category", (0.75 + 0.8) / 2),
                  Is("pose_mean_given_instance", 0.8), Is("pose_median_given_instance", 0.9),
                  Is("angle_error_mean_degrees", 36), Is("angle_error_median_degrees", 18),
                  Is("angle_error_stddev_degrees", std::sqrt((18 * 18 + 36 * 36 + 54 * 54) / 3.0)),
                  Is("known_named_rate", 2.0 / 5), Is("wrong_name_rate", 1.0 / 5),
                  Is("stranger_named_rate", 2.0 / 3), Is("stranger_category_rate", 1.0 / 2),
                  Is("stranger_wrong_category_rate", 1.0 / 3),
                  Is("expected_calibration_error", ((4.83 - 2) + 0.45 + 0.25 + 0.1) / 8)));
}

TEST(Measures, WithNoCasesAreAbsent) {
  EXPECT_THAT(ByKey({}), IsEmpty());
  EXPECT_THAT(
      ByKey({Guessed("x?", "a1", 0.1F)}),
      UnorderedElementsAre(Is("stranger_named_rate", 0), Is("stranger_wrong_category_rate", 0),
                           Is("expected_calibration_error", 0.1)));
  EXPECT_THAT(ByKey({Guessed("a1", "a1", 1)}), Not(Contains(Key(HasSubstr("stranger")))));
}

TEST(Measures, AModelWithoutAnglesHasNoPose) {
  EXPECT_THAT(ByKey({Guessed("a1", "a1", 1, 10), Guessed("a1", "a2", 1, 20)}),
              Not(Contains(Key(HasSubstr("pose")))));
}

TEST(Measures, AViewWithOnlyACategoryIsNoStranger) {
  Outcome outcome = Guessed("a?", "a1", 1);
  outcome.truth.instance.clear();
  EXPECT_THAT(ByKey({outcome}), ElementsAre(Is("category_accuracy", 1)));
}

TEST(Measures, RoundingNeverHidesAMistake) {
  EXPECT_EQ(FormatValue(Measure::Unit::kFraction, 1), "100%");
  EXPECT_EQ(FormatValue(Measure::Unit::kFraction, 0.999999), "99.99%");
  EXPECT_EQ(FormatValue(Measure::Unit::kFraction, 0.000001), "0.01%");
  EXPECT_EQ(FormatValue(Measure::Unit::kDegrees, 1.256), "1.26°");
}

LabelledBox ObjectAt(int x, const std::string& instance) {
  return {{x, 0, 30, 30}, Guessed(instance, "", 0).truth};
}

Answer AnswerAt(int x, const std::string& guess, float confidence) {
  Answer answer = Guessed("", guess, confidence).answer;
  answer.box = {x, 0, 30, 30};
  return answer;
}

// Boxes 30 wide overlap by a half when they are 10 apart.
TEST(SceneScore, MatchesEachObjectOnceAndCountsEveryWrongName) {
  SceneScore score;
  score.AddScene({ObjectAt(0, "a1"), ObjectAt(100, "a2"), ObjectAt(200, "b1"), ObjectAt(300, "x?")},
                 {AnswerAt(5, "a2", 1), AnswerAt(1, "a1", 1), AnswerAt(110, "a2", 1),
                  AnswerAt(211, "b1", 1), AnswerAt(300, "b1", 0.2F)});
  score.AddScene({}, {AnswerAt(0, "a1", 0.1F)});
  EXPECT_THAT(ValuesOf(score.Measures()),
              UnorderedElementsAre(Is("box_recall", 3.0 / 4), Is("box_precision", 3.0 / 6),
                                   Is("box_f1", 0.6), Is("name_precision", 2.0 / 4)));
  const std::map<std::string, double> named = ByKey(score.outcomes());
  EXPECT_NEAR(named.at("known_named_rate"), 2.0 / 3, 1e-6);
  EXPECT_NEAR(named.at("expected_calibration_error"), 0.2 / 3, 1e-6);
  EXPECT_EQ(FindConfusions(score.outcomes(), 9).total, 0);
}

TEST(SceneScore, JudgesNoNameOnAnObjectWithoutOne) {
  SceneScore score;
  score.AddScene({{.box = {0, 0, 30, 30}}}, {AnswerAt(0, "a1", 1)});
  EXPECT_THAT(ValuesOf(score.Measures()),
              UnorderedElementsAre(Is("box_recall", 1), Is("box_precision", 1), Is("box_f1", 1)));
}

TEST(Confusions, WrongNamesComeBeforeMoreFrequentDoubts) {
  const Confusions found = FindConfusions(
      {Guessed("a1", "a2", 0.3F, 0, 0), Guessed("a1", "a2", 0.6F, 0, 170),
       Guessed("x?", "b1", 0.95F), Guessed("y?", "b1", 0.5F), Guessed("a2", "a2", 1, 10),
       Guessed("a2", "a2", 1, 200), Guessed("b1", "a1", 0.2F)},
      2);
  EXPECT_EQ(found.total, 3);
  ASSERT_THAT(found.worst, ElementsAre(_, _));
  EXPECT_EQ(found.worst[0].truth, "x?");
  EXPECT_TRUE(found.worst[0].stranger);
  EXPECT_THAT(found.worst[1].views, ElementsAre(1, 0));
  EXPECT_EQ(found.worst[1].view_of_guess, 5);
}

TEST(Figures, TheCurveAgreesWithTheNamedRatesAtTheirThreshold) {
  const Chart chart = AcceptRejectCurve(Mixed()).value();
  ASSERT_EQ(chart.series.size(), 3);
  EXPECT_EQ(chart.series[0].points[90], cv::Point2d(90, 40));
  EXPECT_EQ(chart.series[1].points[90], cv::Point2d(90, 20));
  EXPECT_EQ(chart.series[2].points[90], cv::Point2d(90, 200.0 / 3));
}

TEST(Figures, TheHistogramKeepsOutliersInItsLastBar) {
  std::vector<Outcome> outcomes(99, Guessed("a1", "a1", 1, 0, 0.6F));
  outcomes.push_back(Guessed("a1", "a1", 1, 0, 180));
  const Chart chart = AngleErrorHistogram(outcomes).value();
  EXPECT_EQ(chart.series[0].points[2], cv::Point2d(0.625, 99));
  EXPECT_EQ(chart.series[0].points.back().y, 1);
  EXPECT_THAT(chart.x.label, HasSubstr("1 above 5°"));
}

}  // namespace
}  // namespace whatsit
