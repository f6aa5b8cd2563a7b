#include "tests/server/turnstile.h"

#include <utility>

namespace whatsit::server {
namespace {

class HeldModel final : public Model {
 public:
  HeldModel(std::shared_ptr<const Model> model, Turnstile* turnstile)
      : model_(std::move(model)), turnstile_(turnstile) {}

  absl::StatusOr<Recognition> Recognize(const Sighting& sighting,
                                        const RecognizeOptions& options) const override {
    turnstile_->Pass();
    return model_->Recognize(sighting, options);
  }

  std::vector<std::string> ObjectIds() const override { return model_->ObjectIds(); }

  std::shared_ptr<const Model> Without(const std::set<std::string>& object_ids) const override {
    return model_->Without(object_ids);
  }

  std::vector<Chunk> ToChunks(const Model* base) const override { return model_->ToChunks(base); }

 private:
  std::shared_ptr<const Model> model_;
  Turnstile* turnstile_;
};

}  // namespace

void Turnstile::Attach(Engine& engine) {
  engine.fit = [this, fit = engine.fit](const auto&... arguments) {
    absl::StatusOr<FittedModel> fitted = fit(arguments...);
    if (fitted.ok()) fitted->model = std::make_shared<HeldModel>(fitted->model, this);
    return fitted;
  };
}

void Turnstile::Close() {
  const std::lock_guard lock(mutex_);
  open_ = false;
}

void Turnstile::Open() {
  const std::lock_guard lock(mutex_);
  open_ = true;
  changed_.notify_all();
}

int Turnstile::count() const {
  const std::lock_guard lock(mutex_);
  return count_;
}

void Turnstile::WaitForCount(int count) const {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return count_ >= count; });
}

void Turnstile::Pass() {
  std::unique_lock lock(mutex_);
  ++count_;
  changed_.notify_all();
  changed_.wait(lock, [this] { return open_; });
}

}  // namespace whatsit::server
