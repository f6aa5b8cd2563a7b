#include "client/cli/advice.h"

#include <map>

#include "absl/strings/str_format.h"
#include "client/cli/terminal/printable.h"
#include "client/cli/wording.h"

namespace whatsit::cli {
namespace {

constexpr int kShownPerKind = 5;

// Empty for a kind that only a newer server knows.
std::string Sentence(const v1::Advice& advice) {
  switch (advice.problem_case()) {
    case v1::Advice::kConfusion:
      return absl::StrFormat(
          R"("%s" looks like "%s" in %.0f%% of its views: add views that show how they differ.)",
          advice.instance(), advice.confusion().other_instance(),
          100 * advice.confusion().share_of_views());
    case v1::Advice::kFewViews:
      if (advice.few_views().view_count() == 0) {
        return absl::StrFormat(
            R"("%s" has no views to learn from, so this model does not know it: add some.)",
            advice.instance());
      }
      return absl::StrFormat(R"("%s" has only %s: show it from at least %d sides.)",
                             advice.instance(), Count(advice.few_views().view_count(), "view"),
                             advice.few_views().recommended_count());
    case v1::Advice::kAngleGap:
      return absl::StrFormat(R"("%s" has no views from %.0f° round to %.0f°: add some there.)",
                             advice.instance(), advice.angle_gap().from_degrees(),
                             advice.angle_gap().to_degrees());
    case v1::Advice::PROBLEM_NOT_SET:
      break;
  }
  return "";
}

}  // namespace

std::string AdviceText(const v1::TrainResponse& last) {
  std::string text;
  std::map<v1::Advice::ProblemCase, int> seen;
  int unshown = 0;
  for (const v1::Advice& advice : last.advice()) {
    const std::string sentence = Sentence(advice);
    if (!sentence.empty() && ++seen[advice.problem_case()] <= kShownPerKind) {
      text += "  " + Printable(sentence) + "\n";
    } else {
      ++unshown;
    }
  }
  if (unshown > 0) {
    absl::StrAppendFormat(&text, "  And %d more; with --json, a training prints them all.\n",
                          unshown);
  }
  return text.empty() ? "" : "To improve it:\n" + text;
}

}  // namespace whatsit::cli
