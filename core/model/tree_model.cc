#include "core/model/tree_model.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/features/pose_descriptor.h"
#include "core/image/region.h"
#include "core/model/inheritance.h"
#include "core/model/stored.h"
#include "core/scene/locate.h"
#include "core/tree/search.h"

namespace whatsit {
namespace {

// The instances that the tree proposes for rescoring. More were no better, even among 3,000.
constexpr int kBeamWidth = 16;
// A trimmed picture gets a second look if the answer is less sure, and the picture more damaged.
constexpr float kSure = 0.9F;
constexpr float kSuspectDamage = 0.12F;

std::vector<Gallery> MakeGalleries(const TreeParts& parts) {
  std::vector<Gallery> galleries;
  for (int tier = 0; tier < parts.space->tier_count(); ++tier) {
    Gallery& gallery = galleries.emplace_back(Gallery{
        .categories = NumberCategories(parts.categories), .decoys = parts.space->decoys[tier]});
    for (const SharedObject& object : parts.objects) {
      gallery.appearances.push_back(&object->appearances[tier]);
      gallery.reliefs.push_back(&object->reliefs);
      gallery.view_count += object->view_count();
    }
    gallery.kinds = CategoryKinds(gallery.appearances, gallery.categories);
  }
  return galleries;
}

// The object's best view and pose by the greedy rule; absent if it was taught without angles.
std::optional<Descent> BestLeaf(const TaughtObject& object, const Vector& tree_input) {
  const std::vector<Descent> leaves =
      Descend(object.branch.nodes, object.branch_weights, tree_input, 1);
  return leaves.empty() ? std::nullopt : std::optional(leaves.front());
}

// Both set a candidate's pose, elevation and view, and return whether the angle can be trusted.
bool PlaceOnManifold(const TaughtObject& object, std::span<const Vector> readings,
                     Candidate& candidate) {
  ManifoldMatch match = object.manifold->MatchBest(readings);
  candidate.view_id = object.view_ids[match.view];
  candidate.elevation_degrees = match.elevation_degrees;
  if (!match.angle) return false;
  candidate.pose = {match.angle->degrees, match.angle->stddev_degrees,
                    std::move(match.angle->alternatives_degrees)};
  return match.angle->trusted;
}

bool PlaceAtLeaf(const TaughtObject& object, const Vector& tree_input, int closest_view,
                 Candidate& candidate) {
  const std::optional<Descent> leaf = BestLeaf(object, tree_input);
  const int view = leaf ? leaf->member : closest_view;
  candidate.view_id = object.view_ids[view];
  candidate.elevation_degrees = object.viewpoints[view].elevation_degrees;
  if (leaf) candidate.pose = {.angle_degrees = *object.viewpoints[view].angle_degrees};
  return leaf.has_value();
}

}  // namespace

TreeModel::TreeModel(TreeParts parts)
    : parts_(std::move(parts)),
      galleries_(MakeGalleries(parts_)),
      trunk_(galleries_[kFast].categories),
      has_depth_(!std::ranges::all_of(galleries_[kFast].reliefs, &Reliefs::empty)) {}

absl::StatusOr<Recognition> TreeModel::Recognize(const Sighting& sighting,
                                                 const RecognizeOptions& options) const {
  ASSIGN_OR_RETURN(const cv::Rect bounds, RegionBounds(sighting));
  const int count = std::max(1, options.max_candidates);
  const Cutout cutout = LocateObject(sighting, bounds);
  Look look = LookAt(cutout, count, 1, has_depth_ ? Relief::Of(cutout) : std::nullopt);

  // Trimming can take part of an object, or mistake clutter for a backdrop. The untrimmed picture
  // always looks damaged, by its backdrop, and must not be excused for that.
  const bool trimmed = sighting.region.mask.empty() && !cutout.mask.empty();
  const float damage = look.ranked.front().evidence.damage;
  if (trimmed && look.confidence < kSure && damage > kSuspectDamage) {
    Look untrimmed =
        LookAt({.rgb = sighting.frame.rgb, .box = bounds}, count, damage, look.observation.relief);
    if (untrimmed.confidence > look.confidence) look = std::move(untrimmed);
  }
  RETURN_IF_ERROR(LookCloser(look, options));
  Recognition recognition = Answer(look, options);
  recognition.box = bounds;
  return recognition;
}

std::string TreeModel::BackboneChecksum() const {
  return parts_.space->backbone ? parts_.space->backbone->checksum() : "";
}

std::vector<std::string> TreeModel::ObjectIds() const {
  std::vector<std::string> ids;
  ids.reserve(parts_.objects.size());
  for (const SharedObject& object : parts_.objects) ids.push_back(object->id);
  return ids;
}

std::shared_ptr<const Model> TreeModel::Without(const std::set<std::string>& object_ids) const {
  TreeParts parts = parts_;
  parts.objects.clear();
  parts.categories.clear();
  std::vector<const TaughtObject*> kept;
  for (size_t i = 0; i < parts_.objects.size(); ++i) {
    if (object_ids.contains(parts_.objects[i]->id)) continue;
    kept.push_back(parts.objects.emplace_back(parts_.objects[i]).get());
    parts.categories.push_back(parts_.categories[i]);
  }
  if (kept.empty()) return nullptr;
  parts.trunk_weights = QuantisedMatrix(InheritTrunk(parts_, kept, parts.categories, Random(0)));
  return std::make_shared<const TreeModel>(std::move(parts));
}

std::vector<Chunk> TreeModel::ToChunks(const Model* base) const {
  return WithHeader(stored::Header::KIND_TREE, parts_.ToChunks(PartsOf(base)));
}

const TreeParts* TreeModel::PartsOf(const Model* model) {
  const auto* tree = dynamic_cast<const TreeModel*>(model);
  return tree ? &tree->parts_ : nullptr;
}

TreeModel::Look TreeModel::LookAt(const Cutout& cutout, int count, float max_damage,
                                  std::optional<Relief> relief) const {
  Look look{.cutout = cutout, .crop = NormaliseScale(cutout, kCropSide)};
  look.observation = {parts_.space->Embed(look.crop), MakeSketch(look.crop), std::move(relief)};
  look.observation.embedding.damage = std::min(look.observation.embedding.damage, max_damage);
  Rank(look, count);
  return look;
}

absl::Status TreeModel::LookCloser(Look& look, const RecognizeOptions& options) const {
  const FeatureSpace& space = *parts_.space;
  if (!space.backbone || look.confidence >= std::max(kSure, options.min_confidence))
    return absl::OkStatus();
  ASSIGN_OR_RETURN(const Vector learned, space.backbone->Embed(look.cutout));
  look.observation.embedding = space.embedders.Fuse(look.observation.embedding, learned);
  look.tier = kFused;
  Rank(look, std::max(1, options.max_candidates));
  return absl::OkStatus();
}

void TreeModel::Rank(Look& look, int count) const {
  const Gallery& gallery = galleries_[look.tier];
  const Observation& observation = look.observation;
  look.tree_input = TreeInput(observation.embedding, parts_.space->tier_count());
  const auto propose = [&](int width) {
    std::vector<int> objects;
    for (const Descent& descent : Descend(trunk_, parts_.trunk_weights, look.tree_input, width)) {
      objects.push_back(descent.member);
    }
    return objects;
  };

  std::vector<int> objects = propose(kBeamWidth);
  if (parts_.greedy) {
    const int chosen = propose(1).front();
    if (std::ranges::find(objects, chosen) == objects.end()) objects.push_back(chosen);
    look.ranked = gallery.Rank(observation, objects, objects.size());
    std::ranges::stable_partition(look.ranked,
                                  [&](const Hypothesis& h) { return h.object == chosen; });
  } else {
    look.ranked = gallery.Rank(observation, objects, count);
  }
  // A caller who wants more candidates than the beam holds gets the rest from a wider one.
  if (count > std::ssize(objects)) {
    for (const Hypothesis& more : gallery.Rank(observation, propose(count), count)) {
      if (std::ranges::find(objects, more.object) == objects.end()) look.ranked.push_back(more);
    }
  }
  look.ranked.resize(std::min<size_t>(count, look.ranked.size()));
  const Evidence& evidence = look.ranked.front().evidence;
  look.confidence = parts_.calibrations[look.tier].For(evidence).InstanceProbability(evidence);
}

Recognition TreeModel::Answer(const Look& look, const RecognizeOptions& options) const {
  const Hypothesis& best = look.ranked.front();
  const Calibration& calibration = parts_.calibrations[look.tier].For(best.evidence);
  Recognition recognition{.category_confidence = look.confidence,
                          .instance_known = look.confidence >= options.min_confidence,
                          .used_backbone = look.tier == kFused,
                          .path = PathTo(best.object, look.tree_input)};
  if (!parts_.categories[best.object].empty()) {
    recognition.trained_category = parts_.categories[best.object];
    recognition.category_confidence +=
        (1 - look.confidence) * calibration.CategoryProbability(best.evidence);
  }
  recognition.category_known = recognition.category_confidence >= options.min_confidence;

  std::vector<Vector> readings;
  if (!parts_.space->lai) readings = RolledPoseDescriptors(look.crop);
  // Each probability is estimated on its own. Together they must fall, and sum to at most 1.
  float unclaimed = 1;
  float ceiling = 1;
  for (const Hypothesis& hypothesis : look.ranked) {
    const TaughtObject& object = *parts_.objects[hypothesis.object];
    ceiling = std::min({ceiling, unclaimed, calibration.InstanceProbability(hypothesis.evidence)});
    unclaimed -= ceiling;
    Candidate& candidate = recognition.candidates.emplace_back(Candidate{
        .object_id = object.id, .confidence = ceiling, .extent_metres = object.extent_metres});
    const bool trusted = object.manifold
                             ? PlaceOnManifold(object, readings, candidate)
                             : PlaceAtLeaf(object, look.tree_input, hypothesis.view, candidate);
    if (&hypothesis == &best) recognition.angle_known = recognition.instance_known && trusted;
  }
  return recognition;
}

std::vector<PathStep> TreeModel::PathTo(int object, const Vector& tree_input) const {
  using Level = PathStep::Level;
  const int node = trunk_.NodeOf(object);
  std::vector<PathStep> path = {
      {Level::kCategory, parts_.trunk_weights.Dots(tree_input, trunk_.Parent(node), 1)[0]},
      {Level::kInstance, parts_.trunk_weights.Dots(tree_input, node, 1)[0]}};
  const TaughtObject& taught = *parts_.objects[object];
  if (const std::optional<Descent> leaf = BestLeaf(taught, tree_input)) {
    path.push_back({Level::kView, leaf->group_score, taught.branch.angles_degrees[leaf->group]});
    path.push_back(
        {Level::kPose, leaf->member_score, taught.viewpoints[leaf->member].angle_degrees});
  }
  return path;
}

}  // namespace whatsit
