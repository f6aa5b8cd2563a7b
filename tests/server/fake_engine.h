#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "core/features/backbone.h"
#include "server/training/engine.h"
#include "whatsit/v1/objects.pb.h"

namespace whatsit::server {

// A plain grey picture of 32x16 pixels, which FakeEngine's models know by its `grey`.
v1::Image GreyImage(int grey);
v1::AddObjectsRequest GreyView(const std::string& instance, int grey,
                               const std::string& category = "");

// A checksum and no more: it fails if it is run.
class FakeBackbone final : public Backbone {
 public:
  explicit FakeBackbone(std::string checksum) : checksum_(std::move(checksum)) {}

  const std::string& checksum() const override { return checksum_; }
  int size() const override { return 1; }
  absl::StatusOr<Vector> Embed(const Cutout& /*cutout*/) const override {
    return absl::InternalError("the backbone was run");
  }

 private:
  std::string checksum_;
};

// Trains in no time. Its models answer with the taught view whose middle pixel's red is nearest the
// region's: the instance is known at a difference of 0, and the category up to 5. They throw at a
// red of kPoison. A model has one chunk per object. A training from nothing finds each object
// confused with the one before it. Safe to share between threads.
class FakeEngine {
 public:
  static constexpr int kPoison = 255;
  // A training with this seed throws.
  static constexpr int kPoisonSeed = 13;

  Engine engine(const std::shared_ptr<const Backbone>& backbone = nullptr);

  // Between these two, a training from nothing reads its views and then reports progress until it
  // is cancelled. Once released, it reads them again.
  void Hold();
  void Release();
  void WaitForFits(int count);

  // What every warm training is told to do.
  std::atomic<UpdatePlan> plan = UpdatePlan::kWarm;
  // The ids of the views that the last warm training was given.
  std::vector<std::string> listed_views() const;

  int fit_count() const;
  int load_count() const;

 private:
  absl::StatusOr<FittedModel> Fit(const TrainingSet& set, const FitOptions& options,
                                  const FitObserver& observer);
  absl::StatusOr<FittedModel> Update(const Model& parent, const TrainingSet& set,
                                     const FitOptions& options);
  absl::StatusOr<std::shared_ptr<const Model>> Load(std::span<const Chunk> chunks);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  bool held_ = false;
  int fit_count_ = 0;
  int load_count_ = 0;
  std::vector<std::string> listed_views_;
};

}  // namespace whatsit::server
