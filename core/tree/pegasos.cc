#include "core/tree/pegasos.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/parallel.h"
#include "core/math/kernels.h"

namespace whatsit {
namespace {

// An SVM's C: lambda = 1 / (C n). Pegasos needs a few times C passes over the samples.
constexpr double kSlackCost = 2;

constexpr int kMinEpochLength = 20;
constexpr int kUsualEpochs = 25;
constexpr int kMaxEpochs = 200;
// Converged: the objective's mean over the last kWindow epochs is less than this share below its
// mean over those before.
constexpr double kMinGain = 0.01;
constexpr int kWindow = 3;

// Samples per task: fewer would cost more to hand out than to evaluate.
constexpr int kGrain = 50;

}  // namespace

Pegasos::Pegasos(const TreeLayout& layout, const TreeSamples& samples,
                 const PegasosOptions& options, Random random, Matrix weights)
    : layout_(layout),
      samples_(samples),
      options_(options),
      lambda_(options.lambda.value_or(
          1 / (kSlackCost * options.population.value_or(samples.labels.size())))),
      epoch_length_(std::max<int>(kMinEpochLength, samples.labels.size() / options.batch_size)),
      random_(random),
      recent_rivals_(layout.row_count()),
      weights_(std::move(weights)) {
  for (RivalSample::Recent& rivals : recent_rivals_) rivals.fill(Grouping::kNone);
  if (weights_.size() == 0) {
    weights_ = Matrix::Zero(layout.row_count(), samples.features.cols());
  } else {
    first_step_ = kUsualEpochs * std::max<int>(kMinEpochLength,
                                               options.population.value_or(samples.labels.size()) /
                                                   options.batch_size);
    for (const auto& row : weights_.rowwise()) squared_norm_ += row.squaredNorm();
  }
}

void Pegasos::Step() {
  const std::vector<int> batch = NextBatch();
  const int size = options_.batch_size;
  std::vector<SampleLoss> losses(size);
  ParallelFor((size + kGrain - 1) / kGrain, [&](int task) {
    for (int i = task * kGrain; i < std::min(size, (task + 1) * kGrain); ++i) {
      const RivalSample rivals{static_cast<unsigned>(random_.Fork(iteration_).Fork(i).Bits()),
                               recent_rivals_};
      losses[i] = EvaluateLoss(layout_, weights_, scale_, &samples_.features(batch[i], 0),
                               samples_.labels[batch[i]], &rivals);
    }
  });
  double total_loss = 0;
  for (const SampleLoss& loss : losses) total_loss += loss.value();
  Record(lambda_ / 2 * scale_ * scale_ * squared_norm_ + total_loss / size);

  const int t = first_step_ + ++iteration_;
  if (t > 1) Rescale(1 - 1.0 / t);
  const float step = 1 / (lambda_ * t * size * scale_);
  for (int i = 0; i < size; ++i) {
    for (const Violation& term : losses[i].terms) {
      if (term.slack == 0) continue;
      Remember(term);
      AddToRow(term.truth, step, &samples_.features(batch[i], 0));
      AddToRow(term.rival, -step, &samples_.features(batch[i], 0));
    }
  }
  const double reach = scale_ * std::sqrt(lambda_ * squared_norm_);
  if (reach > 1) Rescale(1 / reach);
}

bool Pegasos::done() const {
  if (options_.iterations) return iteration_ >= *options_.iterations;
  const int epochs = iteration_ / epoch_length_;
  if (epochs < 2 * kWindow) return false;
  const auto end = objective_by_epoch_.begin() + epochs;
  const double before = std::reduce(end - 2 * kWindow, end - kWindow);
  return epochs >= kMaxEpochs || before - std::reduce(end - kWindow, end) <= kMinGain * before;
}

double Pegasos::progress() const {
  if (options_.iterations) return static_cast<double>(iteration_) / *options_.iterations;
  return 1 - std::exp(-2.0 * iteration_ / (kUsualEpochs * epoch_length_));
}

// Without replacement, which converges faster than the paper's independent draws.
std::vector<int> Pegasos::NextBatch() {
  std::vector<int> batch(options_.batch_size);
  for (int& sample : batch) {
    if (unseen_.empty()) unseen_ = random_.Sample(samples_.labels.size(), samples_.labels.size());
    sample = unseen_.back();
    unseen_.pop_back();
  }
  return batch;
}

// |w + a x|^2 - |w|^2 = a (w . x + (w + a x) . x)
void Pegasos::AddToRow(int row, float amount, const float* x) {
  float* w = &weights_(row, 0);
  const int size = weights_.cols();
  float before = 0;
  float after = 0;
  kernels::Dots(w, 1, size, x, &before);
  kernels::AddScaled(x, amount, size, w);
  kernels::Dots(w, 1, size, x, &after);
  squared_norm_ = std::max(0.0, squared_norm_ + double{amount} * (double{before} + after));
}

// Most recent first.
void Pegasos::Remember(const Violation& violation) {
  RivalSample::Recent& rivals = recent_rivals_[violation.truth];
  const auto place = std::find(rivals.begin(), rivals.end() - 1, violation.rival);
  *place = violation.rival;
  std::rotate(rivals.begin(), place, place + 1);
}

void Pegasos::Rescale(double factor) {
  constexpr double kMinScale = 1e-6;
  scale_ *= factor;
  if (scale_ > kMinScale) return;
  weights_ *= static_cast<float>(scale_);
  squared_norm_ *= scale_ * scale_;
  scale_ = 1;
}

void Pegasos::Record(double batch_objective) {
  if (iteration_ % epoch_length_ == 0) objective_by_epoch_.push_back(0);
  objective_by_epoch_.back() += batch_objective / epoch_length_;
  objective_ += (batch_objective - objective_) / std::min(iteration_ + 1, kMinEpochLength);
}

}  // namespace whatsit
