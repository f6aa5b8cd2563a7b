#include "tests/server/fake_engine.h"

#include <algorithm>
#include <chrono>
#include <sstream>
#include <stdexcept>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "core/image/region.h"

namespace whatsit::server {
namespace {

constexpr float kNoAngle = -1;

int MiddleRed(const Sighting& sighting, const cv::Rect& box) {
  return sighting.frame.rgb((box.tl() + box.br()) / 2)[0];
}

std::string ObjectIdOf(const Chunk& chunk) { return chunk.bytes.substr(0, chunk.bytes.find(' ')); }

// Each line of a chunk is a view: its object's id, its own id, its red and its angle.
class FakeModel final : public Model {
 public:
  explicit FakeModel(std::vector<Chunk> chunks, std::string backbone_checksum = "")
      : chunks_(std::move(chunks)), backbone_checksum_(std::move(backbone_checksum)) {}

  absl::StatusOr<Recognition> Recognize(const Sighting& sighting,
                                        const RecognizeOptions& options) const override {
    ASSIGN_OR_RETURN(const cv::Rect box, RegionBounds(sighting));
    const int red = MiddleRed(sighting, box);
    if (red == FakeEngine::kPoison) throw std::runtime_error("poison");
    Recognition found{.box = box, .path = {{.level = PathStep::Level::kInstance, .score = 2}}};
    for (const Chunk& chunk : chunks_) found.candidates.push_back(BestView(chunk, red));
    std::ranges::stable_sort(found.candidates, std::greater(), &Candidate::confidence);
    found.candidates.resize(std::min<size_t>(options.max_candidates, chunks_.size()));
    const Candidate& best = found.candidates.at(0);
    found.category_confidence = std::min(1.0F, 6 * best.confidence);
    found.instance_known = best.confidence >= options.min_confidence;
    found.category_known = found.category_confidence >= options.min_confidence;
    found.angle_known = found.instance_known && best.pose;
    return found;
  }

  std::string BackboneChecksum() const override { return backbone_checksum_; }

  std::vector<std::string> ObjectIds() const override {
    std::vector<std::string> ids(chunks_.size());
    std::ranges::transform(chunks_, ids.begin(), ObjectIdOf);
    return ids;
  }

  std::shared_ptr<const Model> Without(const std::set<std::string>& object_ids) const override {
    std::vector<Chunk> kept = chunks_;
    std::erase_if(kept, [&](const Chunk& chunk) { return object_ids.contains(ObjectIdOf(chunk)); });
    return kept.empty() ? nullptr : std::make_shared<FakeModel>(std::move(kept));
  }

  std::vector<Chunk> ToChunks(const Model* base) const override {
    std::vector<Chunk> chunks = chunks_;
    for (const Chunk& shared : base == nullptr ? std::vector<Chunk>() : base->ToChunks()) {
      const auto found = std::ranges::find(chunks, shared.checksum, &Chunk::checksum);
      if (found != chunks.end()) found->bytes.clear();
    }
    return chunks;
  }

 private:
  static Candidate BestView(const Chunk& chunk, int red) {
    std::istringstream lines(chunk.bytes);
    Candidate best;
    Candidate view;
    int view_red = 0;
    for (float angle = 0; lines >> view.object_id >> view.view_id >> view_red >> angle;) {
      view.confidence = 1.0F / (1 + std::abs(red - view_red));
      view.pose = angle == kNoAngle ? std::nullopt : std::optional(PoseEstimate{angle, 2, {90}});
      if (view.confidence > best.confidence) best = view;
    }
    return best;
  }

  std::vector<Chunk> chunks_;
  std::string backbone_checksum_;
};

absl::StatusOr<Chunk> Learn(const TrainingObject& object) {
  std::string lines;
  for (const TrainingView& view : object.views) {
    ASSIGN_OR_RETURN(const Sighting sighting, view.load());
    ASSIGN_OR_RETURN(const cv::Rect box, RegionBounds(sighting));
    absl::StrAppend(&lines, object.id, " ", view.id, " ", MiddleRed(sighting, box), " ",
                    view.viewpoint.angle_degrees.value_or(kNoAngle), "\n");
  }
  return Chunk::Of(lines);
}

// An object without views must be among the `known`.
absl::StatusOr<FittedModel> LearnAll(const TrainingSet& set, const std::vector<Chunk>& known,
                                     const FitOptions& options) {
  std::vector<Chunk> chunks;
  for (const TrainingObject& object : set) {
    if (object.views.empty()) {
      chunks.push_back(known.at(std::ranges::find(known, object.id, ObjectIdOf) - known.begin()));
    } else {
      ASSIGN_OR_RETURN(chunks.emplace_back(), Learn(object));
    }
  }
  const bool uses_backbone = options.backbone != nullptr && options.method == Method::kTree;
  return FittedModel{std::make_shared<FakeModel>(
      std::move(chunks), uses_backbone ? options.backbone->checksum() : "")};
}

}  // namespace

v1::Image GreyImage(int grey) {
  v1::Image image;
  v1::RawImage& raw = *image.mutable_raw();
  raw.set_encoding("mono8");
  raw.set_width(32);
  raw.set_height(16);
  raw.mutable_data()->assign(32 * 16, static_cast<char>(grey));
  return image;
}

v1::AddObjectsRequest GreyView(const std::string& instance, int grey, const std::string& category) {
  v1::AddObjectsRequest view;
  view.set_instance(instance);
  view.set_category(category);
  *view.mutable_frame()->mutable_image() = GreyImage(grey);
  return view;
}

Engine FakeEngine::engine(const std::shared_ptr<const Backbone>& backbone) {
  return {.fit = std::bind_front(&FakeEngine::Fit, this),
          .plan = [this](const auto&...) { return plan.load(); },
          .update = [this](const Model& parent, const TrainingSet& set, const FitOptions& options,
                           const FitObserver&) { return Update(parent, set, options); },
          .load = {[this](std::span<const Chunk> chunks, const Model*) { return Load(chunks); },
                   backbone ? backbone->checksum() : ""},
          .backbone = backbone};
}

void FakeEngine::Hold() {
  const std::lock_guard lock(mutex_);
  held_ = true;
}

void FakeEngine::Release() {
  const std::lock_guard lock(mutex_);
  held_ = false;
  changed_.notify_all();
}

void FakeEngine::WaitForFits(int count) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return fit_count_ >= count; });
}

std::vector<std::string> FakeEngine::listed_views() const {
  const std::lock_guard lock(mutex_);
  return listed_views_;
}

int FakeEngine::fit_count() const {
  const std::lock_guard lock(mutex_);
  return fit_count_;
}

int FakeEngine::load_count() const {
  const std::lock_guard lock(mutex_);
  return load_count_;
}

absl::StatusOr<FittedModel> FakeEngine::Fit(const TrainingSet& set, const FitOptions& options,
                                            const FitObserver& observer) {
  if (options.seed == kPoisonSeed) throw std::runtime_error("poison");
  RETURN_IF_ERROR(LearnAll(set, {}, options).status());
  const FitProgress progress{FitProgress::Phase::kTree, 0.5, 7, 0.25, 0.75};
  observer(progress);
  std::unique_lock lock(mutex_);
  ++fit_count_;
  changed_.notify_all();
  while (!changed_.wait_for(lock, std::chrono::milliseconds(5), [this] { return !held_; })) {
    if (!observer(progress)) return absl::CancelledError();
  }
  ASSIGN_OR_RETURN(FittedModel fitted, LearnAll(set, {}, options));
  fitted.summary = progress;
  for (size_t i = 1; i < set.size(); ++i)
    fitted.advice.push_back({set[i].id, Confusion{set[i - 1].id, 0.5}});
  return fitted;
}

absl::StatusOr<FittedModel> FakeEngine::Update(const Model& parent, const TrainingSet& set,
                                               const FitOptions& options) {
  const std::lock_guard lock(mutex_);
  listed_views_.clear();
  for (const TrainingObject& object : set) {
    for (const TrainingView& view : object.views) listed_views_.push_back(view.id);
  }
  return LearnAll(set, parent.ToChunks(), options);
}

absl::StatusOr<std::shared_ptr<const Model>> FakeEngine::Load(std::span<const Chunk> chunks) {
  const std::lock_guard lock(mutex_);
  ++load_count_;
  for (const Chunk& chunk : chunks) {
    if (Checksum(chunk.bytes) != chunk.checksum) return absl::DataLossError("it is damaged");
  }
  return std::make_shared<FakeModel>(std::vector(chunks.begin(), chunks.end()));
}

}  // namespace whatsit::server
