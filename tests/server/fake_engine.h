#pragma once

#include <condition_variable>
#include <mutex>
#include <string>

#include "server/rpc/server.h"
#include "whatsit/v1/objects.pb.h"

namespace whatsit::server {

// A plain grey picture of 32x16 pixels, which FakeEngine's models know by its `grey`.
v1::Image GreyImage(int grey);
v1::AddObjectsRequest GreyView(const std::string& instance, int grey,
                               const std::string& category = "");

// Trains in no time. Its models answer with the taught view whose middle pixel's red is nearest the
// region's: the instance is known at a difference of 0, and the category up to 5. They throw at a
// red of kPoison. A model has one chunk per object. Safe to share between threads.
class FakeEngine {
 public:
  static constexpr int kPoison = 255;
  // A training with this seed throws.
  static constexpr int kPoisonSeed = 13;

  Engine engine();

  // Between these two, a training reads its views and then reports progress until it is cancelled.
  void Hold();
  void Release();
  void WaitForFits(int count);

  int fit_count() const;
  int load_count() const;

 private:
  absl::StatusOr<FittedModel> Fit(const TrainingSet& set, const FitOptions& options,
                                  const FitObserver& observer);
  absl::StatusOr<std::shared_ptr<const Model>> Load(std::span<const Chunk> chunks);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  bool held_ = false;
  int fit_count_ = 0;
  int load_count_ = 0;
};

}  // namespace whatsit::server
