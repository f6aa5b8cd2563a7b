#include "core/model/study.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/image/region.h"
#include "core/render/disturb.h"
#include "core/scene/locate.h"

namespace whatsit {
namespace {

// 300 objects of 8 views: enough to learn a few hundred axes from.
constexpr int kMaxViews = 2400;
constexpr int kMinViewsPerObject = 8;
// Copies are shared out between the views, within these bounds for each.
constexpr int kTotalCopies = 9600;
constexpr int kMaxCopies = 16;
constexpr int kDecoyCopies = 2;
constexpr int kTotalLearnedCopies = 1200;
constexpr int kMaxLearnedCopies = 4;
constexpr int kValidatedViews = 256;
constexpr int kCodebookCrops = 500;

// Recognition looks again without trimming when it is unsure, so copies come both ways.
constexpr float kUntrimmedChance = 0.25F;

Cutout DisturbedCopy(const Cutout& cutout, Random random) {
  const bool trim = !random.Chance(kUntrimmedChance);
  const Sighting sighting = Disturb(cutout, random);
  const absl::StatusOr<cv::Rect> bounds = RegionBounds(sighting);
  if (trim && bounds.ok()) return LocateObject(sighting, *bounds);
  return {.rgb = sighting.frame.rgb, .box = cv::Rect({0, 0}, sighting.frame.rgb.size())};
}

}  // namespace

std::vector<Cutout> DisturbedCopies(const Cutout& cutout, int count, const Random& random) {
  std::vector<Cutout> copies(count);
  if (count == 0) return copies;
  const Cutout small = ReduceCutout(cutout, 2 * kCropSide);
  for (int copy = 0; copy < count; ++copy) copies[copy] = DisturbedCopy(small, random.Fork(copy));
  return copies;
}

int CopiesInStudy(int views) { return std::min(kTotalCopies, kMaxCopies * views); }

std::vector<Specimen> ChooseSpecimens(const TrainingSet& set, int taught_count, Random random) {
  const std::vector<int> objects = random.Sample(kMaxViews / kMinViewsPerObject, taught_count);
  std::vector<Specimen> specimens;
  for (const int object : objects) {
    for (const int view : random.Sample(kMaxViews / objects.size(), set[object].views.size())) {
      specimens.push_back({object, view});
    }
  }
  const int copies = CopiesInStudy(specimens.size()) / specimens.size();
  for (int i = 0, count = specimens.size(); i < count; ++i) {
    specimens[i].copies = copies;
    specimens[i].learned_copies =
        std::min({copies, kMaxLearnedCopies,
                  (i + 1) * kTotalLearnedCopies / count - i * kTotalLearnedCopies / count});
  }
  for (const int index : random.Sample(kValidatedViews, specimens.size()))
    specimens[index].validated = true;

  for (int object = taught_count; object < std::ssize(set); ++object) {
    for (int view = 0; view < std::ssize(set[object].views); ++view)
      specimens.push_back({object, view, kDecoyCopies, view % 2});
  }
  std::ranges::sort(specimens, {}, &Specimen::place);
  return specimens;
}

absl::StatusOr<Study> Study::Collect(const TrainingSet& set, std::span<const int> categories,
                                     std::vector<Specimen> specimens, const FitOptions& options,
                                     const Random& random, Progress& progress) {
  Study study{.specimens = std::move(specimens)};
  int rows = 0;
  for (const Specimen& specimen : study.specimens) {
    study.views.push_back({rows, specimen.copies, specimen.object, categories[specimen.object]});
    rows += specimen.rows();
  }
  study.measures.resize(study.specimens.size());
  study.crops.resize(rows);
  const Backbone* backbone = BackboneOf(options).get();
  if (backbone != nullptr) study.learned = Matrix::Zero(rows, backbone->size());
  // A backbone is slow, and the progress is reported between batches.
  const int batch = backbone != nullptr ? 16 : 64;
  RETURN_IF_ERROR(progress.ForEach(study.specimens.size(), batch, [&](int i) -> absl::Status {
    const Specimen& specimen = study.specimens[i];
    const int row = study.views[i].row;
    const TrainingView& source = set[specimen.object].views[specimen.view];
    ASSIGN_OR_RETURN(const Cutout view, LoadCutout(source));
    std::vector<Cutout> pictures = DisturbedCopies(view, specimen.rows() - 1, random.Fork(i));
    pictures.insert(pictures.begin(), view);
    for (int copy = 0; copy < specimen.rows(); ++copy) {
      study.crops[row + copy] = NormaliseScale(pictures[copy], kCropSide);
      if (backbone == nullptr || copy > specimen.learned_copies) continue;
      ASSIGN_OR_RETURN(study.learned.row(row + copy), backbone->Embed(pictures[copy]));
    }
    study.measures[i] =
        ViewMeasures::Of(view, study.crops[row], source.viewpoint, options.method == Method::kLai);
    return absl::OkStatus();
  }));
  return study;
}

// Mostly clean views: it is between those that the finest distinctions are made.
std::vector<Crop> Study::SampleCrops(bool with_copies, Random random) const {
  std::vector<Crop> sample;
  for (const int index : random.Sample(kCodebookCrops, views.size())) {
    sample.push_back(crops[views[index].row + (with_copies && random.Chance(0.2F) ? 1 : 0)]);
  }
  return sample;
}

absl::Status Study::Describe(const Describer& describer, Progress& progress) {
  descriptions.resize(crops.size(), describer.size());
  sketches.resize(crops.size());
  return progress.ForEach(views.size(), 128, [&](int i) {
    for (int row = views[i].row; row < views[i].row + specimens[i].rows(); ++row) {
      descriptions.row(row) = describer.Describe(crops[row]);
      sketches[row] = MakeSketch(crops[row]);
      crops[row] = {};
    }
    return absl::OkStatus();
  });
}

std::optional<int> Study::SpecimenOf(int object, int view) const {
  const auto found =
      std::ranges::equal_range(specimens, std::pair(object, view), {}, &Specimen::place);
  if (found.begin() == found.end()) return std::nullopt;
  return found.begin() - specimens.begin();
}

Embedders Study::FitEmbedders(std::span<const int> chosen, const Describer& describer,
                              float views_per_object, bool lai, const Random& random) const {
  std::vector<DescribedView> some;
  for (const int specimen : chosen) some.push_back(views[specimen]);
  Embedders embedders{
      lai ? FitPrincipalEmbedder(descriptions, some, random)
          : FitDiscriminantEmbedder(describer, descriptions, some, views_per_object, random)};
  if (learned.size() > 0) {
    for (size_t i = 0; i < some.size(); ++i) some[i].copies = specimens[chosen[i]].learned_copies;
    embedders.learned = FitBackboneEmbedder(learned, some, random);
  }
  return embedders;
}

}  // namespace whatsit
