#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include "core/tree/search.h"
#include "tests/core/tree/lai_equations.h"

namespace whatsit {
namespace {

using Objects = std::vector<PaperTree::Object>;

// Categories of three, two and one; an object without angles, and one that has some only.
Objects MixedObjects(Random& random) {
  Objects objects;
  for (const int category : {4, 0, 4, 9, 0, 4}) {
    PaperTree::Object& object = objects.emplace_back(category);
    for (int view = 0; view < 12; ++view) object.viewpoints.push_back({random.Uniform(0, 360)});
  }
  objects[1].viewpoints.assign(3, {});
  objects[2].viewpoints[5] = {};
  return objects;
}

// One per view: its object's centre, plus noise.
TreeSamples SamplesOf(const Objects& objects, int size, float noise, Random& random) {
  TreeSamples samples;
  for (int i = 0; i < std::ssize(objects); ++i) {
    for (int view = 0; view < std::ssize(objects[i].viewpoints); ++view) {
      samples.labels.push_back({i, view});
    }
  }
  const Matrix centres = NormalMatrix(objects.size(), size, random);
  samples.features = noise * NormalMatrix(samples.labels.size(), size, random);
  for (int row = 0; row < samples.features.rows(); ++row) {
    samples.features.row(row) += centres.row(samples.labels[row].instance);
    samples.features.row(row).normalize();
  }
  return samples;
}

class Learning : public testing::Test {
 protected:
  static constexpr int kSize = 19;

  Matrix WeightsOf(const Pegasos& pegasos) const { return pegasos.Weights(0, layout.row_count()); }

  Pegasos Train(const PegasosOptions& options, uint64_t seed = 0) const {
    Pegasos pegasos(layout, samples, options, Random(seed));
    while (!pegasos.done()) pegasos.Step();
    return pegasos;
  }

  Random random{1};
  const Objects objects = MixedObjects(random);
  const PaperTree paper{objects};
  const TreeLayout& layout = paper.layout();
  const TreeSamples samples = SamplesOf(objects, kSize, 0.5F, random);
  const int count = samples.labels.size();
};

TEST_F(Learning, LossIsThatOfThePapersEquations) {
  // Trained weights satisfy the upper levels, so that the lower ones decide the loss.
  const Matrix trained = WeightsOf(Train({.lambda = 0.01, .iterations = 100}));
  for (const Matrix& weights : {NormalMatrix(layout.row_count(), kSize, random), trained}) {
    for (const float scale : {0.F, 0.1F, 1.F, 5.F}) {
      for (int i = 0; i < count; ++i) {
        const Vector x = samples.features.row(i);
        ASSERT_NEAR(EvaluateLoss(layout, weights, scale, x.data(), samples.labels[i]).value(),
                    paper.Loss(scale * Widen(weights), Widen(x), samples.labels[i]), 1e-4);
      }
    }
  }
}

TEST_F(Learning, LossFindsTheWorstOfHundredsOfSiblings) {
  Objects many;
  for (int i = 0; i < 300; ++i) many.push_back({std::max(i, 150), {{}}});
  const PaperTree wide(many);
  const Matrix weights = NormalMatrix(wide.layout().row_count(), kSize, random);
  for (int instance = 0; instance < 300; ++instance) {
    const Vector x = NormalMatrix(1, kSize, random);
    ASSERT_NEAR(EvaluateLoss(wide.layout(), weights, 1, x.data(), {instance, 0}).value(),
                wide.Loss(Widen(weights), Widen(x), {instance, 0}), 1e-4);
  }
}

TEST_F(Learning, SubgradientMatchesFiniteDifferences) {
  const Matrix trained = WeightsOf(Train({.lambda = 0.01, .iterations = 100}));
  for (const float noise : {0.05F, 1.F}) {
    const Matrix weights = trained + noise * NormalMatrix(layout.row_count(), kSize, random);
    for (int i = 0; i < count; ++i) {
      const Vector x = samples.features.row(i);
      const TreeLabel label = samples.labels[i];
      const Matrix direction = NormalMatrix(layout.row_count(), kSize, random);
      double slope = 0;
      for (const Violation& term : EvaluateLoss(layout, weights, 1, x.data(), label).terms) {
        if (term.slack > 0) slope += x.dot(direction.row(term.rival) - direction.row(term.truth));
      }
      const auto loss_at = [&](double step) {
        return paper.Loss(Widen(weights) + step * Widen(direction), Widen(x), label);
      };
      ASSERT_NEAR(slope, (loss_at(1e-7) - loss_at(-1e-7)) / 2e-7, 1e-4) << i;
    }
  }
}

// The smaller lambdas overshoot the ball, and the smallest makes Pegasos fold its scale away.
TEST_F(Learning, FullBatchesTakeThePapersSteps) {
  for (const double lambda : {1.0, 1e-2, 1e-5}) {
    Pegasos pegasos(layout, samples, {.lambda = lambda, .batch_size = count}, Random(2));
    Doubles expected = Doubles::Zero(layout.row_count(), kSize);
    for (int t = 1; t <= 25; ++t) {
      pegasos.Step();
      expected = paper.Step(expected, samples, lambda, t);
      ASSERT_LT(LargestError(WeightsOf(pegasos), expected), 1e-4 / std::sqrt(lambda))
          << "lambda " << lambda << ", step " << t;
    }
  }
}

TEST_F(Learning, AWarmStartKeepsWhatItWasGivenAndGoesOnImproving) {
  const Matrix rough = WeightsOf(Train({.iterations = 10}));
  Pegasos warm(layout, samples, {}, Random(7), rough);
  const auto objective = [&](const Matrix& weights) {
    return paper.Objective(Widen(weights), samples, warm.lambda());
  };
  warm.Step();
  EXPECT_LT((WeightsOf(warm) - rough).norm(), 0.1 * rough.norm());
  EXPECT_NEAR(warm.objective() / objective(rough), 1, 0.1);
  while (!warm.done()) warm.Step();
  EXPECT_LT(objective(WeightsOf(warm)), 0.9 * objective(rough));
}

TEST_F(Learning, WeightsStayInTheBall) {
  for (const double lambda : {1e-2, 1e-6, 1e-12}) {
    Pegasos pegasos(layout, samples, {.lambda = lambda, .batch_size = 7}, Random(3));
    for (int t = 0; t < 500; ++t) {
      pegasos.Step();
      ASSERT_LE(Widen(WeightsOf(pegasos)).norm() * std::sqrt(lambda), 1.001) << lambda << ", " << t;
    }
  }
}

TEST_F(Learning, StopsByItselfNearTheMinimumAndKnowsItsObjective) {
  const Pegasos pegasos = Train({});
  const auto objective = [&](const Pegasos& run) {
    return paper.Objective(Widen(WeightsOf(run)), samples, pegasos.lambda());
  };
  const Pegasos patient = Train({.iterations = 3000});
  EXPECT_EQ(patient.iteration(), 3000);
  EXPECT_LT(pegasos.iteration(), 1500);
  EXPECT_LT(objective(pegasos), 1.1 * objective(patient));
  EXPECT_NEAR(pegasos.objective() / objective(pegasos), 1, 0.1);
}

TEST_F(Learning, SeparatesWhatCanBeSeparatedDownToThePose) {
  Objects turned;
  for (const int category : {0, 0, 1, 1, 2}) {
    PaperTree::Object& object = turned.emplace_back(category);
    for (int view = 0; view < 24; ++view) object.viewpoints.push_back({15.F * view});
  }
  const TreeLayout tree = PaperTree(turned).layout();
  const TreeSamples views = SamplesOf(turned, 96, 1, random);
  Pegasos pegasos(tree, views, {.lambda = 1e-3, .iterations = 1500}, Random(4));
  while (!pegasos.done()) pegasos.Step();

  const auto choose = [&](const Grouping& nodes, int first_row, int sample) {
    const QuantisedMatrix weights(pegasos.Weights(first_row, nodes.node_count()));
    return Descend(nodes, weights, views.features.row(sample), 1).front().member;
  };
  for (int i = 0; i < views.features.rows(); ++i) {
    const auto [instance, view] = views.labels[i];
    EXPECT_EQ(choose(tree.trunk(), 0, i), instance);
    EXPECT_EQ(choose(tree.branch(instance).nodes, tree.FirstRowOfBranch(instance), i), view);
  }
}

TEST_F(Learning, SeparatesMoreSiblingsThanItTriesAtOnce) {
  Objects many;
  for (int i = 0; i < 4 * kMaxRivals; ++i) many.push_back({i, std::vector<Viewpoint>(4)});
  const TreeLayout tree = PaperTree(many).layout();
  const TreeSamples views = SamplesOf(many, 48, 0.3F, random);
  Pegasos pegasos(tree, views, {.lambda = 1e-4, .iterations = 400}, Random(4));
  while (!pegasos.done()) pegasos.Step();

  const Matrix weights = pegasos.Weights(0, tree.row_count());
  const QuantisedMatrix quantised(weights);
  double exact = 1e-4 / 2 * weights.squaredNorm();
  for (int i = 0; i < views.features.rows(); ++i) {
    ASSERT_EQ(Descend(tree.trunk(), quantised, views.features.row(i), 1).front().member,
              views.labels[i].instance);
    exact += EvaluateLoss(tree, weights, 1, &views.features(i, 0), views.labels[i]).value() /
             views.labels.size();
  }
  EXPECT_NEAR(pegasos.objective(), exact, 0.05 * exact);
}

// Descent::score relies on it.
TEST_F(Learning, KeepsTheSumOfSiblingsAtZero) {
  const Pegasos pegasos = Train({});
  for (int group = 0; group < layout.trunk().groups().count; ++group) {
    const auto [first, siblings] = layout.trunk().Children(group);
    EXPECT_LT(MeanRow(pegasos.Weights(first, siblings)).norm(), 1e-4);
  }
}

TEST_F(Learning, DependsOnTheSeedAndNotOnTheNumberOfThreads) {
  const auto on = [&](int threads, uint64_t seed) {
    return tbb::task_arena(threads).execute(
        [&] { return WeightsOf(Train({.iterations = 100}, seed)); });
  };
  EXPECT_TRUE(on(1, 5) == on(2, 5));
  EXPECT_FALSE(on(1, 5) == on(1, 6));
}

}  // namespace
}  // namespace whatsit
