#include "core/model/eigenspace_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/image/region.h"
#include "core/manifold/knots.h"
#include "core/manifold/resample.h"
#include "core/manifold/sorted_search.h"
#include "core/model/eigenspace_parts.h"
#include "core/model/stored.h"
#include "core/scene/locate.h"

namespace whatsit {
namespace {

// How many objects contend: those that a band chose, then those with the nearest views.
constexpr int kShortlist = 5;
// Epsilon squared, in distance limits. Beyond it the confidence is too low to matter.
constexpr float kSearchReach = 4;
// The paper's bands must agree to 2 degrees when 48 angles were taught.
constexpr float kAgreementDegrees = 2;
constexpr float kAnglesInPaper = 48;

// The paper only decides. Here its decision falls at 0.9, the default minimum, and the confidence
// falls away with `excess`, the ratio of a squared distance to its limit, and with bands that
// chose another object.
float Confidence(float excess, int votes) {
  constexpr std::array<float, kBands + 1> kByVotes = {0.1F, 0.3F, 0.7F, 1};
  return kByVotes[votes] / (1 + std::pow(excess, 6.F) / 9);
}

float AngleToleranceDegrees(const std::vector<Viewpoint>& viewpoints) {
  std::set<float> angles;
  for (const Viewpoint& view : viewpoints)
    angles.insert(std::round(view.angle_degrees.value_or(0)));
  return kAgreementDegrees * std::max(1.F, kAnglesInPaper / angles.size());
}

template <typename Joint>
auto BandOf(const Joint& joint, int band) {
  return joint.middleCols(band * kEigenspaceDimensions, kEigenspaceDimensions);
}

// A row for each band, of the squared distances from the query to some points.
using BandDistances = Eigen::Matrix<float, kBands, Eigen::Dynamic>;

class EigenspaceModel final : public Model {
 public:
  explicit EigenspaceModel(EigenspaceParts parts) : parts_(std::move(parts)) {
    std::vector<ManifoldSamples> manifolds(parts_.objects.size());
    ParallelFor(manifolds.size(), [&](int i) {
      manifolds[i] = ResampleManifold(parts_.objects[i].coordinates, parts_.objects[i].viewpoints);
    });
    for (const ManifoldSamples& manifold : manifolds) {
      viewpoints_.insert(viewpoints_.end(), manifold.viewpoints.begin(), manifold.viewpoints.end());
      first_rows_.push_back(viewpoints_.size());
    }
    for (int band = 0; band < kBands; ++band) {
      Matrix points(viewpoints_.size(), kEigenspaceDimensions);
      for (int i = 0; i < std::ssize(manifolds); ++i) {
        points.middleRows(first_rows_[i], PointCount(i)) = BandOf(manifolds[i].points, band);
      }
      searches_.emplace_back(std::move(points));
    }
    const auto widest =
        std::ranges::max_element(parts_.objects, {}, &EigenspaceObject::distance_limit);
    squared_epsilon_ = kSearchReach * widest->distance_limit;
  }

  absl::StatusOr<Recognition> Recognize(const Sighting& sighting,
                                        const RecognizeOptions& options) const override {
    ASSIGN_OR_RETURN(const cv::Rect bounds, RegionBounds(sighting));
    const Eigenspace::Projection query =
        parts_.Project(NormaliseAppearance(LocateObject(sighting, bounds)));
    std::vector<Guess> guesses = Rank(query, options.max_candidates);

    const Guess& first = guesses.front();
    Recognition recognition{.box = bounds, .category_confidence = CategoryConfidence(guesses)};
    if (const std::string& category = parts_.objects[first.object].category; !category.empty()) {
      recognition.trained_category = category;
    }
    recognition.instance_known = first.candidate.confidence >= options.min_confidence;
    recognition.category_known = recognition.category_confidence >= options.min_confidence;
    recognition.angle_known = recognition.instance_known && first.bands_agree_on_angle;
    guesses.resize(std::clamp<int>(options.max_candidates, 1, guesses.size()));
    for (Guess& guess : guesses) recognition.candidates.push_back(std::move(guess.candidate));
    return recognition;
  }

  std::vector<std::string> ObjectIds() const override {
    std::vector<std::string> ids;
    ids.reserve(parts_.objects.size());
    for (const EigenspaceObject& object : parts_.objects) ids.push_back(object.id);
    return ids;
  }

  std::shared_ptr<const Model> Without(const std::set<std::string>& object_ids) const override {
    EigenspaceParts parts = parts_;
    std::erase_if(parts.objects,
                  [&](const auto& object) { return object_ids.contains(object.id); });
    return parts.objects.empty() ? nullptr : MakeEigenspaceModel(std::move(parts));
  }

  std::vector<Chunk> ToChunks(const Model* /*base*/) const override {
    return WithHeader(stored::Header::KIND_EIGENSPACE, parts_.ToChunks());
  }

 private:
  struct Guess {
    int object = 0;
    float squared_distance = 0;
    bool bands_agree_on_angle = false;
    Candidate candidate;
  };

  int PointCount(int object) const { return first_rows_[object + 1] - first_rows_[object]; }
  int ViewCount(int object) const { return parts_.objects[object].view_ids.size(); }

  // To the first `count` points of an object's manifold, which begin with its views.
  BandDistances Distances(const Vector& query, int object, int count) const {
    BandDistances distances(kBands, count);
    for (int band = 0; band < kBands; ++band) {
      const auto points = searches_[band].points().middleRows(first_rows_[object], count);
      distances.row(band) = (points.rowwise() - BandOf(query, band)).rowwise().squaredNorm();
    }
    return distances;
  }

  // The object of the closest point in each band that has one within epsilon. The nearest view is
  // a point too, so the search need reach no farther than that.
  std::vector<int> Votes(const Vector& query, const Eigen::Vector3f& nearest_view) const {
    std::vector<int> votes;
    for (int band = 0; band < kBands; ++band) {
      const float epsilon = std::sqrt(std::min(nearest_view[band], squared_epsilon_)) + 1e-5F;
      if (const auto closest = searches_[band].Closest(BandOf(query, band), epsilon)) {
        votes.push_back(std::ranges::upper_bound(first_rows_, closest->row) - first_rows_.begin() -
                        1);
      }
    }
    return votes;
  }

  bool BandsAgreeOnAngle(const BandDistances& distances, int object) const {
    std::array<std::optional<float>, kBands> angles;
    for (int band = 0; band < kBands; ++band) {
      int point = 0;
      distances.row(band).minCoeff(&point);
      angles[band] = viewpoints_[first_rows_[object] + point].angle_degrees;
      if (!angles[band]) return false;
    }
    return std::max({DegreesBetween(*angles[0], *angles[1]), DegreesBetween(*angles[1], *angles[2]),
                     DegreesBetween(*angles[2], *angles[0])}) <=
           AngleToleranceDegrees(parts_.objects[object].viewpoints);
  }

  // The angle of the closest point that has one.
  std::optional<PoseEstimate> Pose(const Vector& distances, int object) const {
    const Viewpoint* viewpoints = &viewpoints_[first_rows_[object]];
    int best = -1;
    for (int i = 0; i < distances.size(); ++i) {
      if (viewpoints[i].angle_degrees && (best < 0 || distances[i] < distances[best])) best = i;
    }
    if (best < 0) return std::nullopt;
    return PoseEstimate{.angle_degrees = WrapDegrees(*viewpoints[best].angle_degrees)};
  }

  Guess Examine(const Eigenspace::Projection& query, int index, int votes) const {
    const EigenspaceObject& object = parts_.objects[index];
    const BandDistances distances = Distances(query.coordinates, index, PointCount(index));
    const Vector joint = distances.colwise().sum();
    int point = 0;
    int view = 0;
    const float squared_distance = joint.minCoeff(&point);
    joint.head(ViewCount(index)).minCoeff(&view);
    const float excess = std::max(distances.col(point).maxCoeff() / object.distance_limit,
                                  query.residual / object.residual_limit);
    const float elevation = viewpoints_[first_rows_[index] + point].elevation_degrees.value_or(0);
    return {index,
            squared_distance,
            BandsAgreeOnAngle(distances, index),
            {.object_id = object.id,
             .confidence = Confidence(excess, votes),
             .pose = Pose(joint, index),
             .elevation_degrees = NearestElevation(object.viewpoints, elevation),
             .view_id = object.view_ids[view]}};
  }

  // At least `wanted` guesses, if there are so many objects. Only contenders have any confidence,
  // and they do not depend on `wanted`.
  std::vector<Guess> Rank(const Eigenspace::Projection& query, int wanted) const {
    std::vector<float> nearest(parts_.objects.size());
    Eigen::Vector3f nearest_in_band = Eigen::Vector3f::Constant(squared_epsilon_);
    for (int i = 0; i < std::ssize(nearest); ++i) {
      const BandDistances distances = Distances(query.coordinates, i, ViewCount(i));
      nearest[i] = distances.colwise().sum().minCoeff();
      nearest_in_band = nearest_in_band.cwiseMin(distances.rowwise().minCoeff());
    }
    const std::vector<int> votes = Votes(query.coordinates, nearest_in_band);
    for (const int object : votes) nearest[object] = -1;
    std::vector<int> order(nearest.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int object) { return nearest[object]; });
    order.resize(std::min<int>(order.size(), std::max(kShortlist, wanted)));

    std::vector<Guess> guesses;
    guesses.reserve(order.size());
    for (const int object : order) {
      guesses.push_back(Examine(query, object, std::ranges::count(votes, object)));
    }
    ShareConfidence(guesses);
    return guesses;
  }

  // Sorts the contenders by distance. Those that are about equally close share the confidence.
  static void ShareConfidence(std::span<Guess> guesses) {
    const std::span<Guess> contenders = guesses.first(std::min<int>(kShortlist, guesses.size()));
    std::ranges::stable_sort(contenders, {}, &Guess::squared_distance);
    const auto likelihood = [&](const Guess& guess) {
      constexpr float kNoise = 1e-6F;
      return std::pow((guesses[0].squared_distance + kNoise) / (guess.squared_distance + kNoise),
                      5.F);
    };
    float total = 0;
    for (const Guess& guess : contenders) total += likelihood(guess);
    float previous = 1;
    for (Guess& guess : contenders) {
      previous = std::min(previous, guess.candidate.confidence * likelihood(guess) / total);
      guess.candidate.confidence = previous;
    }
    for (Guess& guess : guesses.subspan(contenders.size())) guess.candidate.confidence = 0;
  }

  float CategoryConfidence(std::span<const Guess> guesses) const {
    const std::string& category = parts_.objects[guesses.front().object].category;
    float sum = guesses.front().candidate.confidence;
    for (const Guess& guess : guesses.subspan(1)) {
      if (!category.empty() && parts_.objects[guess.object].category == category) {
        sum += guess.candidate.confidence;
      }
    }
    return std::min(sum, 1.F);
  }

  EigenspaceParts parts_;
  // The points of all manifolds, object after object: in each band, and where they are seen from.
  std::vector<SortedSearch> searches_;
  std::vector<Viewpoint> viewpoints_;
  // Of each object, and one past the last.
  std::vector<int> first_rows_ = {0};
  float squared_epsilon_ = 0;
};

}  // namespace

std::shared_ptr<const Model> MakeEigenspaceModel(EigenspaceParts parts) {
  return std::make_shared<const EigenspaceModel>(std::move(parts));
}

absl::StatusOr<std::shared_ptr<const Model>> LoadEigenspaceModel(std::span<const Chunk> chunks) {
  ASSIGN_OR_RETURN(EigenspaceParts parts, EigenspaceParts::FromChunks(chunks));
  return MakeEigenspaceModel(std::move(parts));
}

}  // namespace whatsit
