#include "core/search/clutter_search.h"

#include <functional>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "core/math/logistic.h"
#include "core/search/alignment.h"
#include "core/search/segmentation.h"
#include "core/search/shortlist.h"

namespace whatsit {
namespace {

// Larger frames are reduced to this many pixels, in which objects are sought from this length on.
constexpr float kWorkingPixels = 640 * 480;
constexpr float kMinSide = 48;
// In a smaller frame that length shrinks too, but not below this.
constexpr float kMinSideInSmallFrames = 28;

// Each costs about as much as recognising a crop. Leads that are settled at once leave more for
// others.
constexpr int kMaxVerdicts = 28;
// A crowded frame gets more, for as long as one in so many settles a lead.
constexpr int kVerdictsPerFind = 3;
// Between these, a lead is worth a second verdict.
constexpr float kHopelessLogOdds = -4;
constexpr float kSettledLogOdds = 3;

// A figure that has been judged.
struct Suspect {
  Figure figure;
  int verdict = 0;
  // The logarithm of the odds that it is what the verdict says.
  float log_odds = 0;
};

// The model's confidence assumes that the cutout shows an object. But it is the best of thousands
// of windows, cut to the shape of a taught view, so the frame must bear the answer out. The odds
// are the least of three, each of which is 9 to 1 (2.2) for a case that is just good enough.
float LogOdds(const Verdict& verdict, const Alignment& alignment, const Figure& figure,
              int view_count) {
  const float confidence = std::clamp(verdict.confidence, 1e-4F, 1 - 1e-4F);
  const float judged = std::log(confidence / (1 - confidence));
  // A look-alike, or part of a plain object, has the right colours and can be cut to the right
  // shape, but lacks the edges. A familiar cutout is excused some of them.
  const float is_alike =
      2.2F + 25 * (alignment.score - 0.43F) + 12 * std::clamp(verdict.familiarity, -0.15F, 0.1F);
  float is_there = 0.5F + 0.65F * judged + 7 * (alignment.score - 0.5F);
  // The more views there are, the better the best of them fits anything.
  is_there -= 0.15F * std::log(view_count / 100.F);
  if (!figure.outline.empty())
    is_there += 7 * (figure.fidelity - 0.85F) + 3 * (figure.contrast - 0.8F);
  return std::min({judged, is_alike, is_there});
}

// Whether `box` is the same place as the figure, or mostly a part of it.
bool Covers(const Figure& figure, const cv::Rect2f& box) {
  constexpr float kSamePlaceOverlap = 0.5F;
  constexpr float kPartShare = 0.75F;
  if (BoxOverlap(figure.box, box) > kSamePlaceOverlap) return true;
  if ((cv::Rect2f(figure.box) & box).area() < kPartShare * box.area()) return false;
  return figure.outline.empty() ||
         cv::pointPolygonTest(figure.outline, (box.tl() + box.br()) / 2, false) > 0;
}

// Puts leads before the judge, for as long as its time lasts.
class Inquiry {
 public:
  Inquiry(cv::Mat3b rgb, std::span<const PyramidLevel> pyramid,
          absl::FunctionRef<Verdict(const Cutout&)> judge, int view_count)
      : rgb_(std::move(rgb)), pyramid_(pyramid), judge_(judge), view_count_(view_count) {}

  // The surest first.
  std::vector<Suspect> Follow(std::span<const Lead> leads) && {
    for (const Lead& lead : leads) {
      const int finds = std::ranges::count_if(
          suspects_, [](const Suspect& suspect) { return suspect.log_odds > kSettledLogOdds; });
      if (std::ssize(suspects_) >= std::max(kMaxVerdicts, kVerdictsPerFind * finds)) break;
      if (!IsSettled(lead.box)) Follow(lead);
    }
    std::ranges::stable_sort(suspects_, std::greater(), &Suspect::log_odds);
    return std::move(suspects_);
  }

 private:
  bool IsSettled(const cv::Rect2f& box) const {
    return std::ranges::any_of(suspects_, [&](const Suspect& suspect) {
      return suspect.log_odds > kSettledLogOdds && Covers(suspect.figure, box);
    });
  }

  // The scan may have matched a look-alike. The view that the judge prefers then cuts out better.
  void Follow(const Lead& lead) {
    constexpr float kScoreTolerance = 0.05F;
    const Sketch* sketch = lead.sketch;
    ViewTemplate view(*sketch);
    Alignment alignment = Align(pyramid_, view, lead.overlay, Effort::kNone);
    for (int attempt = 0; attempt < 2; ++attempt) {
      std::optional<Figure> figure = CutOut(rgb_, view, alignment.overlay);
      if (!figure) return;
      const Verdict verdict = judge_(figure->cutout);
      const float earlier_score = alignment.score;
      const bool other_view = std::exchange(sketch, verdict.sketch) != verdict.sketch;
      if (other_view) {
        view = ViewTemplate(*sketch);
        alignment = AlignWithBox(view, figure->box);
      }
      const float log_odds = LogOdds(verdict, alignment, *figure, view_count_);
      suspects_.push_back({*std::move(figure), static_cast<int>(suspects_.size()), log_odds});
      const bool undecided = log_odds > kHopelessLogOdds && log_odds < kSettledLogOdds;
      if (!undecided || !other_view || alignment.score < earlier_score - kScoreTolerance) return;
    }
  }

  Alignment AlignWithBox(const ViewTemplate& view, const cv::Rect2f& box) const {
    const float scale = std::sqrt(box.area() / (view.sides.area() + 1));
    const Overlay start{(box.tl() + box.br()) / 2, {scale, 0, 0, scale}};
    return Align(pyramid_, view, Align(pyramid_, view, start, Effort::kRough).overlay,
                 Effort::kFine);
  }

  cv::Mat3b rgb_;
  std::span<const PyramidLevel> pyramid_;
  absl::FunctionRef<Verdict(const Cutout&)> judge_;
  int view_count_;
  // One for each verdict.
  std::vector<Suspect> suspects_;
};

// `suspect` is in the frame's reduced copy.
Discovery InFrame(const Suspect& suspect, cv::Size reduced, cv::Size frame) {
  const cv::Matx22f scale(static_cast<float>(frame.width) / reduced.width, 0, 0,
                          static_cast<float>(frame.height) / reduced.height);
  const cv::Rect2f box = suspect.figure.box;
  Discovery discovery{.verdict = suspect.verdict,
                      .box = cv::Rect(scale * box.tl(), scale * box.br()),
                      .confidence = Sigmoid(suspect.log_odds)};
  if (suspect.figure.outline.empty()) return discovery;
  std::vector<cv::Point> outline;
  outline.reserve(suspect.figure.outline.size());
  for (const cv::Point2f& point : suspect.figure.outline)
    outline.emplace_back(scale * point - cv::Point2f(0.5F, 0.5F));
  discovery.mask = cv::Mat1b::zeros(frame);
  cv::fillPoly(discovery.mask, std::vector{outline}, 255);
  discovery.box = cv::boundingRect(outline) & cv::Rect({}, frame);
  return discovery;
}

}  // namespace

std::vector<Discovery> SearchClutter(const cv::Mat3b& rgb, const Scanner& scanner,
                                     absl::FunctionRef<Verdict(const Cutout&)> judge,
                                     float min_confidence) {
  if (rgb.empty()) return {};
  const float scale = std::sqrt(static_cast<float>(rgb.total()) / kWorkingPixels);
  const cv::Mat3b reduced = Reduce(rgb, cvRound(std::max(rgb.cols, rgb.rows) / scale));
  const std::vector<PyramidLevel> pyramid =
      MakePyramid(reduced, std::clamp(kMinSide * scale, kMinSideInSmallFrames, kMinSide));
  std::vector<Lead> leads = scanner.Scan(pyramid);
  leads = Shortlist(pyramid, std::move(leads));

  std::vector<Discovery> discoveries;
  std::vector<Figure> taken;
  for (const Suspect& suspect :
       Inquiry(reduced, pyramid, judge, scanner.view_count()).Follow(leads)) {
    if (Sigmoid(suspect.log_odds) < min_confidence) break;
    const auto clashes = [&](const Figure& other) {
      return Covers(other, suspect.figure.box) || Covers(suspect.figure, other.box);
    };
    if (std::ranges::any_of(taken, clashes)) continue;
    taken.push_back(suspect.figure);
    discoveries.push_back(InFrame(suspect, reduced.size(), rgb.size()));
  }
  return discoveries;
}

}  // namespace whatsit
