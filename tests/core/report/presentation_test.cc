#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "absl/strings/str_cat.h"
#include "core/report/chart.h"
#include "core/report/draw.h"
#include "core/report/html_report.h"
#include "core/report/lettering.h"
#include "tests/core/report/outcomes.h"

namespace whatsit {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr char kMarkup[] = "<b id=\"x\">&'\x01";
constexpr char kEscaped[] = "&lt;b id=&quot;x&quot;&gt;&amp;&#39; ";

cv::Mat3b Noise(size_t index) {
  cv::Mat3b picture(96, 96);
  cv::RNG(index).fill(picture, cv::RNG::UNIFORM, 0, 256);
  return picture;
}

TEST(Chart, PlacesPointsInProportionOnRoundAxes) {
  // The plot runs from (62, 260) to (474, 44), and y is rounded up to 10.
  const std::string svg =
      ChartSvg({.x = {.high = 4}, .series = {{.points = {{0, 0}, {2, 5}, {9, 9}}}}});
  EXPECT_THAT(svg, HasSubstr(R"(points="62.0,260.0 268.0,152.0 474.0,65.6 ")"));
}

TEST(Chart, WithoutARangeHasNoUndefinedNumbers) {
  for (const Chart& chart : {Chart(), Chart{.series = {{"", Series::Style::kBars, {{0, 0}}}}}}) {
    EXPECT_THAT(ChartSvg(chart), AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
  }
}

TEST(Chart, KeepsAllNamesAsText) {
  const Chart chart{kMarkup,
                    {.label = kMarkup, .names = {kMarkup}},
                    {.label = kMarkup, .unit = kMarkup},
                    {{kMarkup}}};
  EXPECT_THAT(ChartSvg(chart), AllOf(HasSubstr(kEscaped), Not(HasSubstr("<b id"))));
}

TEST(HtmlReport, ShowsMeasuresFiguresAndThumbnails) {
  const std::string html = HtmlReport(
      {"Kitchen"},
      {Guessed("a1", "a1", 1, 0, 3), Guessed("a1", "a1", 1, 0, 2), Guessed("a2", "a1", 0.5F)},
      Noise);
  EXPECT_THAT(html, AllOf(HasSubstr("Instance accuracy</dt><dd>66.67%"), HasSubstr("2.50°"),
                          HasSubstr(R"(aria-label="Angle error")"),
                          HasSubstr(R"(aria-label="Accept and reject")"),
                          HasSubstr(R"(aria-label="Calibration")"),
                          HasSubstr(R"(<img alt="a2" src="data:image/jpeg;base64,/9j/)")));
}

TEST(HtmlReport, KeepsAllNamesAsText) {
  EXPECT_THAT(
      HtmlReport({kMarkup, kMarkup}, {Guessed(kMarkup, "a1", 1), Guessed("a1", kMarkup, 1)}, Noise),
      AllOf(HasSubstr(kEscaped), Not(HasSubstr("<b id"))));
}

TEST(HtmlReport, NeedsNeitherOutcomesNorPictures) {
  const auto none = [](size_t) { return cv::Mat3b(); };
  EXPECT_THAT(HtmlReport({}, {}, none), AllOf(HasSubstr("0 views"), Not(HasSubstr("<svg"))));
  EXPECT_THAT(HtmlReport({}, {Guessed("a1", "a2", 1)}, none),
              AllOf(HasSubstr("<bdi>a2</bdi>"), Not(HasSubstr("<img"))));
}

TEST(HtmlReport, StaysSmallForAHugeSet) {
  std::vector<Outcome> outcomes;
  outcomes.reserve(50'000);
  for (int i = 0; i < 50'000; ++i) {
    outcomes.push_back(
        Guessed(absl::StrCat("a", i % 5000), absl::StrCat("a", (i + 1) % 5000), i / 5e4F));
  }
  int pictures = 0;
  const std::string html = HtmlReport({}, outcomes, [&](size_t) { return Noise(++pictures); });
  EXPECT_THAT(html, HasSubstr("the worst 20 of 5000 pairs"));
  EXPECT_LE(pictures, 100);
  EXPECT_LT(html.size(), 1'000'000);
}

cv::Mat3b Drawn(Answer answer, cv::Size size = {300, 200},
                const cv::Rect& box = {100, 80, 60, 90}) {
  answer.box = box;
  return DrawMarks(cv::Mat3b::zeros(size), {{answer}});
}

TEST(DrawMarks, OutlinesTheBoxOnACopy) {
  const cv::Mat3b picture = cv::Mat3b::zeros(200, 300);
  const cv::Mat3b drawn = DrawMarks(picture, {{.answer = {.box = {100, 80, 60, 90}}}});
  EXPECT_EQ(cv::norm(picture), 0);
  EXPECT_NE(drawn(169, 159), cv::Vec3b());
  EXPECT_EQ(drawn(170, 160), cv::Vec3b());
  EXPECT_EQ(cv::norm(drawn(cv::Rect(105, 85, 50, 80))), 0);
}

TEST(DrawMarks, ShowsWhatWasNamedAndNoGuess) {
  const auto drawn = [](const char* guess, float confidence, float degrees) {
    return Drawn(Guessed("a1", guess, confidence, 0, degrees).answer);
  };
  EXPECT_GT(cv::norm(drawn("a1", 1, 10), drawn("a2", 1, 10)), 0);
  EXPECT_GT(cv::norm(drawn("a1", 1, 10), drawn("a1", 0.95F, 10)), 0);
  EXPECT_GT(cv::norm(drawn("a1", 1, 10), drawn("a1", 1, 20)), 0);
  EXPECT_EQ(cv::norm(drawn("a1", 0.2F, 10), drawn("b2", 0.3F, 20)), 0);
}

TEST(DrawMarks, LookAlikesWithLongNamesDifferOnATinyPicture) {
  const auto drawn = [](const char* ending) {
    return Drawn(Guessed("a1", std::string(200, 'n') + ending, 1).answer, {32, 20},
                 {20, 0, 12, 20});
  };
  EXPECT_EQ(drawn("é1").size(), cv::Size(128, 80));
  EXPECT_GT(cv::norm(drawn("é1"), drawn("é2")), 0);
}

Mark NamedAt(const cv::Rect& box) {
  Mark mark{Guessed("a1", "a1", 1).answer};
  mark.answer.box = box;
  return mark;
}

int CountOf(const cv::Vec3b& colour, const cv::Mat3b& picture) {
  return std::count(picture.begin(), picture.end(), colour);
}

TEST(DrawMarks, FollowsTheMaskAndPointsTheArrow) {
  Mark mark = NamedAt({100, 80, 100, 100});
  mark.mask = cv::Mat1b::zeros(100, 100);
  mark.mask.rowRange(0, 80) = 255;
  mark.facing = FacingAtAngle(90);
  const cv::Mat3b drawn = DrawMarks(cv::Mat3b::zeros(200, 300), {mark});
  EXPECT_NE(drawn(159, 150), cv::Vec3b());
  EXPECT_EQ(drawn(179, 150), cv::Vec3b());
  EXPECT_EQ(drawn(130, 125), cv::Vec3b::all(255));
  EXPECT_EQ(drawn(130, 175), cv::Vec3b());
}

TEST(DrawMarks, ShowsTheBestViewsOfNamedObjectsSideBySide) {
  const cv::Vec3b blue(1, 2, 250);
  std::vector<Mark> marks = {NamedAt({100, 80, 20, 40}), NamedAt({125, 80, 20, 40})};
  for (Mark& mark : marks) mark.best_view = cv::Mat3b(50, 50, blue);
  const cv::Mat3b picture = cv::Mat3b::zeros(200, 300);
  const int both = CountOf(blue, DrawMarks(picture, marks));
  marks[1].answer.instance_named = false;
  EXPECT_GT(both, 0);
  EXPECT_EQ(both, 2 * CountOf(blue, DrawMarks(picture, marks)));
}

TEST(Facing, FollowsTheProjectionOfAStepForward) {
  const cv::Vec3f position(0.3F, -0.2F, 0.8F);
  const cv::Vec3f front(0.6F, 0, -0.8F);
  const auto project = [](const cv::Vec3f& p) { return cv::Point2f(p[0], p[1]) / p[2]; };
  const cv::Point2f step = project(position + 1e-3F * front) - project(position);
  EXPECT_LT(cv::norm(FacingInPicture(front, position) - step * position[2] * 1e3F), 0.01);
}

TEST(Lettering, PutsAnAccentAboveItsLetterAndTakesAnyBytes) {
  const cv::Mat1b plain = Lettering("e", 40, 100);
  for (const char* accented : {"é", "e\u0301"}) {
    const cv::Mat1b ink = Lettering(accented, 40, 100);
    ASSERT_EQ(ink.size(), plain.size());
    EXPECT_EQ(cv::norm(ink.rowRange(12, 40), plain.rowRange(12, 40)), 0);
    EXPECT_GT(cv::norm(ink.rowRange(0, 12), plain.rowRange(0, 12)), 0);
  }
  EXPECT_GT(cv::norm(Lettering("è", 40, 100), Lettering("é", 40, 100)), 0);
  EXPECT_EQ(Lettering("\x80\xFF\xBF\xBF\xBF\xBF\xBF\n杯", 13, -5).size(), cv::Size(1, 13));
}

}  // namespace
}  // namespace whatsit
