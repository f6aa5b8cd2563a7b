#include "tests/bench/peers/nearest_neighbours.h"

#include <memory>
#include <opencv2/flann.hpp>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/parallel.h"
#include "core/math/kernels.h"

namespace whatsit::bench {
namespace {

// On the same vector kernels as the tree.
class Exhaustive {
 public:
  explicit Exhaustive(Matrix rows)
      : rows_(std::move(rows)), half_squares_(rows_.rowwise().squaredNorm().transpose() / 2) {}

  int Nearest(const Vector& x) const {
    Vector dots(rows_.rows());
    kernels::Dots(rows_.data(), rows_.rows(), rows_.cols(), x.data(), dots.data());
    int row = 0;
    (dots - half_squares_).maxCoeff(&row);
    return row;
  }

 private:
  Matrix rows_;
  Vector half_squares_;
};

class Approximate {
 public:
  Approximate(Matrix rows, bool k_means_tree) : rows_(std::move(rows)) {
    cv::setRNGSeed(1);
    const cv::Mat1f points(rows_.rows(), rows_.cols(), rows_.data());
    if (k_means_tree) {
      index_.build(points, cv::flann::KMeansIndexParams(32, 5));
    } else {
      index_.build(points, cv::flann::KDTreeIndexParams(4));
    }
  }

  int Nearest(const Vector& x, int checks) {
    std::vector<int> rows(1);
    std::vector<float> distances(1);
    index_.knnSearch(std::vector(x.begin(), x.end()), rows, distances, 1,
                     cv::flann::SearchParams(checks));
    return rows.front();
  }

 private:
  Matrix rows_;  // The index points into them.
  cv::flann::Index index_;
};

// By row of Flatten.
std::vector<Guess> LabelsOf(const Catalogue& objects) {
  std::vector<Guess> labels;
  for (int instance = 0; instance < std::ssize(objects); ++instance) {
    for (const Viewpoint& viewpoint : objects[instance].viewpoints) {
      labels.push_back({objects[instance].category, instance, viewpoint.angle_degrees});
    }
  }
  return labels;
}

}  // namespace

Classifier NearestNeighbour(const Catalogue& taught) {
  return [search = Exhaustive(Flatten(taught).features),
          labels = LabelsOf(taught)](const Vector& x) { return labels[search.Nearest(x)]; };
}

PoseReader NearestPose(const Catalogue& taught) {
  std::vector<Exhaustive> searches;
  std::vector<std::vector<Viewpoint>> viewpoints;
  for (const DescribedObject& object : taught) {
    searches.emplace_back(object.features);
    viewpoints.push_back(object.viewpoints);
  }
  return [=](int instance, const Vector& x) {
    return viewpoints[instance][searches[instance].Nearest(x)].angle_degrees;
  };
}

FlannSetting FlannSetting::Tune(const Holdout& holdout) {
  constexpr int kQueries = 200;
  constexpr double kPrecision = 0.95;
  const Matrix rows = Flatten(holdout.taught).features;
  const Matrix asked = Flatten(holdout.asked).features;
  const Matrix queries = asked(Random(1).Sample(kQueries, asked.rows()), Eigen::all);
  const Exhaustive exact(rows);
  const std::vector<int> truth =
      ParallelMap(queries.rows(), [&](int i) { return exact.Nearest(queries.row(i)); });

  Approximate forest(rows, false);
  Approximate k_means(rows, true);
  for (int checks = 16;; checks *= 2) {
    for (Approximate* search : {&k_means, &forest}) {
      int found = 0;
      for (int i = 0; i < queries.rows(); ++i)
        found += search->Nearest(queries.row(i), checks) == truth[i];
      if (found >= kPrecision * queries.rows() || checks >= rows.rows())
        return {search == &k_means, checks};
    }
  }
}

std::string FlannSetting::Text() const {
  return absl::StrCat(k_means_tree ? "k-means, " : "k-d, ", checks, " checks");
}

Classifier Flann(const Catalogue& taught, FlannSetting setting) {
  return [search = std::make_shared<Approximate>(Flatten(taught).features, setting.k_means_tree),
          labels = LabelsOf(taught),
          setting](const Vector& x) { return labels[search->Nearest(x, setting.checks)]; };
}

}  // namespace whatsit::bench
