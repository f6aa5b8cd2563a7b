// Nayar, Nene and Murase 1996: their table 1, their figure 3(c), and their searches side by side.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <opencv2/core/utility.hpp>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "client/cli/sources/source.h"
#include "client/cli/terminal/table.h"
#include "core/base/status.h"
#include "core/image/region.h"
#include "core/manifold/resample.h"
#include "core/manifold/sorted_search.h"
#include "core/model/eigenspace_model.h"
#include "core/model/eigenspace_parts.h"
#include "core/report/figures.h"
#include "core/report/measures.h"
#include "core/scene/locate.h"
#include "tests/bench/exam.h"
#include "tests/bench/peers/radial_basis_network.h"
#include "tests/bench/splits.h"
#include "tests/bench/stopwatch.h"

namespace whatsit::bench {
namespace {

constexpr auto kRight = cli::Table::Align::kRight;
constexpr float kFar = std::numeric_limits<float>::infinity();

Outcome OutcomeOf(const Entry& view, const Answer& answer) {
  return {{.instance = view.instance,
           .angle_degrees = view.viewpoint.angle_degrees,
           .instance_taught = true},
          answer};
}

// The asked pictures, taken through the model whole, and through its stages one by one.
struct Pass {
  // Segmentation, normalisation, projection, and the whole of Recognize.
  std::array<double, 4> seconds{};
  std::vector<Vector> points;
  std::vector<Outcome> outcomes;
};

template <typename Work>
auto Timed(double& seconds, const Work& work) {
  const Stopwatch stopwatch;
  auto result = work();
  seconds += stopwatch.Seconds();
  return result;
}

absl::StatusOr<Pass> Ask(const Model& model, const EigenspaceParts& parts,
                         const std::vector<Entry>& views) {
  Pass pass;
  auto& [segmentation, normalisation, projection, whole] = pass.seconds;
  for (const Entry& view : views) {
    ASSIGN_OR_RETURN(const Sighting sighting, cli::LoadSighting(view));
    ASSIGN_OR_RETURN(const cv::Rect bounds, RegionBounds(sighting));
    const Cutout cutout = Timed(segmentation, [&] { return LocateObject(sighting, bounds); });
    const Matrix appearance = Timed(normalisation, [&] { return NormaliseAppearance(cutout); });
    pass.points.push_back(Timed(projection, [&] { return parts.Project(appearance).coordinates; }));
    ASSIGN_OR_RETURN(const Recognition result,
                     Timed(whole, [&] { return model.Recognize(sighting, {}); }));
    const Candidate& first = result.candidates.front();
    pass.outcomes.push_back(
        OutcomeOf(view, {.instance = first.object_id, .angle_degrees = first.pose->angle_degrees}));
  }
  return pass;
}

std::string StageTable(const Pass& pass) {
  cli::Table table({{"OPERATION"}, {"ms", kRight}, {"THE PAPER'S ms (DEC Alpha)", kRight}});
  const auto add = [&](const char* name, double seconds, const char* paper) {
    table.AddRow({name, absl::StrFormat("%.3f", 1000 * seconds / pass.points.size()), paper});
  };
  const auto [segmentation, normalisation, projection, whole] = pass.seconds;
  add("Segmentation", segmentation, "140");
  add("Normalisation", normalisation, "100");
  add("Projection", projection, "320");
  add("Search and ranking (the rest)", whole - segmentation - normalisation - projection, "140");
  add("Total", whole, "700");
  return table.Text();
}

// Three ways from a point in the eigenspaces to an object and an angle. All take the three bands as
// one space, so that they answer the same question.
class Searches {
 public:
  explicit Searches(const std::vector<EigenspaceObject>& objects)
      : objects_(objects), sorted_(Resample()) {
    for (const EigenspaceObject& object : objects) {
      networks_.emplace_back(object.coordinates, object.viewpoints);
      epsilon_ = std::min(epsilon_, std::sqrt(object.distance_limit));
    }
  }

  int point_count() const { return static_cast<int>(answers_.size()); }

  Answer Exhaustive(const Vector& point) const {
    int row = 0;
    (sorted_.points().rowwise() - point).rowwise().squaredNorm().minCoeff(&row);
    return answers_[row];
  }

  // Epsilon doubles until it holds a point.
  Answer Sorted(const Vector& point) const {
    for (float epsilon = epsilon_;; epsilon *= 2) {
      if (const auto closest = sorted_.Closest(point, epsilon)) return answers_[closest->row];
    }
  }

  Answer Networks(const Vector& point) const {
    Answer answer;
    float least = kFar;
    for (size_t i = 0; i < networks_.size(); ++i) {
      const auto [angle_degrees, error] = networks_[i].Evaluate(point);
      if (error >= least) continue;
      least = error;
      answer = {.instance = objects_[i].id, .angle_degrees = angle_degrees};
    }
    return answer;
  }

 private:
  // The points of all manifolds. Notes the answer that each stands for.
  Matrix Resample() {
    Matrix points(0, kJointDimensions);
    for (const EigenspaceObject& object : objects_) {
      const ManifoldSamples samples = ResampleManifold(object.coordinates, object.viewpoints);
      points.conservativeResize(points.rows() + samples.points.rows(), Eigen::NoChange);
      points.bottomRows(samples.points.rows()) = samples.points;
      for (const Viewpoint& viewpoint : samples.viewpoints) {
        answers_.push_back({.instance = object.id, .angle_degrees = viewpoint.angle_degrees});
      }
    }
    return points;
  }

  const std::vector<EigenspaceObject>& objects_;
  std::vector<Answer> answers_;
  SortedSearch sorted_;
  std::vector<RadialBasisNetwork> networks_;
  float epsilon_ = kFar;
};

std::vector<std::string> AccuracyRow(const std::string& name, const std::vector<Outcome>& outcomes,
                                     double seconds) {
  std::vector<double> errors = AngleErrorsDegrees(outcomes);
  std::ranges::sort(errors);
  const double right = std::ranges::count_if(outcomes, &Outcome::InstanceIsRight);
  const auto degrees = [](double value) { return absl::StrFormat("%.2f°", value); };
  return {name, FormatValue(Measure::Unit::kFraction, right / outcomes.size()),
          degrees(std::reduce(errors.begin(), errors.end()) / errors.size()),
          errors.empty() ? "-" : degrees(errors[errors.size() / 2]),
          absl::StrFormat("%.3f", 1000 * seconds / outcomes.size())};
}

std::string SearchTable(const Searches& searches, const Pass& pass) {
  cli::Table table({{"SEARCH"},
                    {"INSTANCE", kRight},
                    {"MEAN ERROR", kRight},
                    {"MEDIAN", kRight},
                    {"ms", kRight}});
  for (const auto& [name, search] : {std::pair("Exhaustive", &Searches::Exhaustive),
                                     std::pair("Sorted coordinates", &Searches::Sorted),
                                     std::pair("Radial basis networks", &Searches::Networks)}) {
    std::vector<Outcome> outcomes = pass.outcomes;
    const Stopwatch stopwatch;
    for (size_t i = 0; i < outcomes.size(); ++i)
      outcomes[i].answer = (searches.*search)(pass.points[i]);
    table.AddRow(AccuracyRow(name, outcomes, stopwatch.Seconds()));
  }
  table.AddRow(AccuracyRow("The whole method, from pixels", pass.outcomes, pass.seconds.back()));
  return table.Text();
}

absl::Status Run(Context& context) {
  const std::string name =
      HasSet(context.settings(), "coil-100") ? "coil-100/views36" : "rendered/views36";
  ASSIGN_OR_RETURN(const Split split, LoadSplit(context.settings(), name));
  Announce("learning the eigenspaces");
  ASSIGN_OR_RETURN(
      const FittedModel fitted,
      FitEigenspaceModel(ToTrainingSet(split.taught), {.method = Method::kEigenspace}, {}));
  const std::vector<Chunk> chunks = fitted.model->ToChunks();
  ASSIGN_OR_RETURN(const EigenspaceParts parts,
                   EigenspaceParts::FromChunks(std::span(chunks).subspan(1)));

  Announce("timing");
  cv::setNumThreads(1);
  ASSIGN_OR_RETURN(const Pass pass, Ask(*fitted.model, parts, split.asked));
  const Searches searches(parts.objects);
  RETURN_IF_ERROR(context.Publish(absl::StrFormat(
      "%s: %d pictures, %d objects, %d manifold points. Mean times on one thread.\n\n%s\n%s\n"
      "The paper: 100%% and a mean error of 2.02°, on 20 objects without symmetry, from 48 "
      "views.\n",
      name, split.asked.size(), parts.objects.size(), searches.point_count(), StageTable(pass),
      SearchTable(searches, pass))));
  const std::optional<Chart> histogram = AngleErrorHistogram(pass.outcomes);
  return histogram ? context.Publish("angle-error", *histogram) : absl::OkStatus();
}

const bool kRegistered =
    Register({"nayar", "the eigenspace method by stage, and its searches", Run});

}  // namespace
}  // namespace whatsit::bench
