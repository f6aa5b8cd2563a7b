#include "tests/bench/peers/linear_models.h"

#include <linear.h>

#include <cmath>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "core/base/parallel.h"
#include "core/math/decompositions.h"
#include "core/math/products.h"
#include "core/math/quantised_matrix.h"

namespace whatsit::bench {
namespace {

// One row of weights for each class. Labels run from 0, and every class has a sample.
Matrix TrainLiblinear(const Matrix& features, std::vector<double> labels, int solver, double cost) {
  const int size = features.cols();
  std::vector<feature_node> nodes;
  nodes.reserve(features.rows() * (size + 1));
  std::vector<feature_node*> rows;
  for (const auto& row : features.rowwise()) {
    rows.push_back(nodes.data() + nodes.size());
    for (int i = 0; i < size; ++i) nodes.push_back({i + 1, row[i]});
    nodes.push_back({-1, 0});
  }
  // The features hold the constant for a bias.
  const problem task{static_cast<int>(rows.size()), size, labels.data(), rows.data(), -1};
  const parameter options{.solver_type = solver, .eps = 0.1, .C = cost};
  set_print_string_function([](const char*) {});
  std::srand(1);
  model* trained = train(&task, &options);

  // LIBLINEAR's accessor takes every pair of classes to share one row, which this solver's do not.
  const auto weight = [&](int feature, int label) {
    return solver == MCSVM_CS ? trained->w[feature * trained->nr_class + label]
                              : get_decfun_coef(trained, feature + 1, label);
  };
  Matrix weights(trained->nr_class, size);
  for (int label = 0; label < weights.rows(); ++label) {
    for (int i = 0; i < size; ++i) weights(trained->label[label], i) = weight(i, label);
  }
  free_and_destroy_model(&trained);
  return weights;
}

// The weights of both levels. `members` says whose sample each row of `features` is.
Matrix TrainSiblingsApart(const Grouping& nodes, const Matrix& features,
                          const std::vector<int>& members, double cost) {
  Matrix weights = Matrix::Zero(nodes.node_count(), features.cols());
  const auto train_siblings = [&](NodeRange siblings) {
    if (siblings.count < 2) return;
    std::vector<int> rows;
    std::vector<double> labels;
    for (int row = 0; row < features.rows(); ++row) {
      const int leaf = nodes.NodeOf(members[row]);
      if (leaf == Grouping::kNone) continue;
      for (const int node : {leaf, nodes.Parent(leaf)}) {
        if (node < siblings.first || node >= siblings.first + siblings.count) continue;
        rows.push_back(row);
        labels.push_back(node - siblings.first);
      }
    }
    weights.middleRows(siblings.first, siblings.count) =
        TrainLiblinear(features(rows, Eigen::all), std::move(labels), MCSVM_CS, cost);
  };
  train_siblings(nodes.groups());
  for (int group = 0; group < nodes.groups().count; ++group) train_siblings(nodes.Children(group));
  return weights;
}

// Rows for the cosine and the sine, from the dual form. Empty if no view has an angle.
Matrix FitRidge(const DescribedObject& object, double cost) {
  std::vector<int> views;
  Matrix targets(2, object.viewpoints.size());
  for (int view = 0; view < targets.cols(); ++view) {
    const std::optional<float> degrees = object.viewpoints[view].angle_degrees;
    if (!degrees) continue;
    targets.col(views.size()) << std::cos(Radians(*degrees)), std::sin(Radians(*degrees));
    views.push_back(view);
  }
  if (views.empty()) return {};
  const Matrix rows = object.features(views, Eigen::all);
  Matrix gram = MultiplyTransposed(rows, rows);
  gram.diagonal().array() += 1 / cost;
  return Multiply(Cholesky(std::move(gram)).Solve(targets.leftCols(views.size())), rows);
}

}  // namespace

Matrix OneVersusAllWeights(const Matrix& features, std::vector<double> labels, double cost) {
  return TrainLiblinear(features, std::move(labels), L2R_L2LOSS_SVC_DUAL, cost);
}

Classifier OneVersusAll(const Catalogue& taught, double cost) {
  const TreeSamples samples = Flatten(taught);
  std::vector<double> categories;
  std::vector<double> instances;
  for (const TreeLabel& label : samples.labels) {
    categories.push_back(taught[label.instance].category);
    instances.push_back(label.instance);
  }
  // Quantised like the trees' weights, so that the times compare.
  const auto train_all = [&](const std::vector<double>& labels) {
    return QuantisedMatrix(OneVersusAllWeights(samples.features, labels, cost));
  };
  return
      [by_category = train_all(categories), by_instance = train_all(instances)](const Vector& x) {
        Guess guess;
        by_category.Dots(x).maxCoeff(&guess.category);
        by_instance.Dots(x).maxCoeff(&guess.instance);
        return guess;
      };
}

Classifier IndependentTree(const Catalogue& taught, double cost) {
  const TreeLayout layout = LayOut(taught);
  const TreeSamples samples = Flatten(taught);
  std::vector<int> members;
  members.reserve(samples.labels.size());
  for (const TreeLabel& label : samples.labels) members.push_back(label.instance);
  Matrix weights(layout.row_count(), samples.features.cols());
  weights.topRows(layout.trunk().node_count()) =
      TrainSiblingsApart(layout.trunk(), samples.features, members, cost);
  for (int instance = 0; instance < std::ssize(taught); ++instance) {
    const Grouping& nodes = layout.branch(instance).nodes;
    members.resize(nodes.member_count());
    std::iota(members.begin(), members.end(), 0);
    weights.middleRows(layout.FirstRowOfBranch(instance), nodes.node_count()) =
        TrainSiblingsApart(nodes, taught[instance].features, members, cost);
  }
  return GreedyTree(layout, weights);
}

Classifier JointTree(const Catalogue& taught, double cost) {
  const TreeLayout layout = LayOut(taught);
  const TreeSamples samples = Flatten(taught);
  Pegasos pegasos(layout, samples, {.lambda = 1 / (cost * samples.labels.size())}, Random(1));
  while (!pegasos.done()) pegasos.Step();
  return GreedyTree(layout, pegasos.Weights(0, layout.row_count()));
}

PoseReader RidgePose(const Catalogue& taught, double cost) {
  return [models = ParallelMap(taught.size(), [&](int i) { return FitRidge(taught[i], cost); })](
             int instance, const Vector& x) -> std::optional<float> {
    const Matrix& rows = models[instance];
    if (rows.size() == 0) return std::nullopt;
    return WrapDegrees(Degrees(std::atan2(rows.row(1).dot(x), rows.row(0).dot(x))));
  };
}

}  // namespace whatsit::bench
