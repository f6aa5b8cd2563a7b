#include "core/survey/resolve.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include "core/base/status.h"
#include "core/image/region.h"
#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

constexpr int kMaxDoubtfulBodies = 3;
constexpr float kSure = 0.99F;
// Other ways to join or part the pieces around one body that are tried.
constexpr size_t kMaxWaysPerBody = 8;

// A smaller share of a body is not tried on its own.
constexpr float kMinShareOfBody = 0.1F;

// The numbers of pieces, ascending.
using Group = std::vector<int>;

Group Union(const Group& a, const Group& b) {
  Group both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

Group Without(const Group& a, const Group& b) {
  Group rest;
  std::ranges::set_difference(a, b, std::back_inserter(rest));
  return rest;
}

class Resolver {
 public:
  Resolver(const Segmentation& segmentation, const Recogniser& recognise)
      : segmentation_(segmentation), pieces_(segmentation.pieces()), recognise_(recognise) {
    for (int piece = 0; piece < std::ssize(pieces_); ++piece) {
      bodies_[pieces_[piece].body].push_back(piece);
    }
  }

  absl::StatusOr<Finds> Resolve(const Effort& effort) {
    Finds finds;
    const std::vector<Group> bodies = LargestBodies(effort.bodies, finds.truncated);
    for (const Group& body : bodies) RETURN_IF_ERROR(Try(body));
    int ways = 0;
    for (const Group& body : bodies) {
      if (IsDoubtful(body)) continue;
      for (const Group& way : OtherWays(body)) {
        if (ways == effort.other_ways || IsAccountedFor(body)) break;
        ways += tried_.contains(way) ? 0 : 1;
        RETURN_IF_ERROR(Try(way));
      }
    }

    Group taken;
    std::vector<Group> chosen = ChooseNamed(taken);
    for (const Group& body : bodies) {
      const Group rest = Without(body, taken);
      if (rest.empty() || IsDoubtful(rest) || Area(rest) < kMinShareOfBody * Area(body)) continue;
      RETURN_IF_ERROR(Try(rest));
      if (tried_[rest]) chosen.push_back(rest);
    }
    for (const Group& group : chosen) finds.objects.push_back(*std::move(tried_[group]));
    return finds;
  }

 private:
  float Area(const Group& group) const {
    float area = 0;
    for (const int piece : group) area += pieces_[piece].area_pixels;
    return area;
  }

  bool IsDoubtful(const Group& group) const {
    return std::ranges::all_of(group, [&](int piece) { return pieces_[piece].doubtful; });
  }

  std::vector<Group> LargestBodies(int max_objects, bool& truncated) const {
    std::vector<Group> bodies;
    bodies.reserve(bodies_.size());
    for (const auto& [number, body] : bodies_) bodies.push_back(body);
    std::ranges::stable_sort(bodies, std::greater(), [&](const Group& g) { return Area(g); });
    int sure = 0;
    int doubtful = 0;
    std::vector<Group> largest;
    for (Group& body : bodies) {
      if (IsDoubtful(body) ? ++doubtful <= kMaxDoubtfulBodies : ++sure <= max_objects) {
        largest.push_back(std::move(body));
      }
    }
    truncated = sure > max_objects;
    return largest;
  }

  absl::Status Try(const Group& group) {
    const auto [place, fresh] = tried_.try_emplace(group);
    if (!fresh) return absl::OkStatus();
    Outline outline = segmentation_.OutlineOf(group);
    if (LongerSide(outline.box.size()) < kMinRegionSide) return absl::OkStatus();
    ASSIGN_OR_RETURN(place->second, recognise_(std::move(outline)));
    return absl::OkStatus();
  }

  // Whether the named groups that would be chosen now cover the body. If it is one of them, it must
  // be surely named, since it may carry something else, and no neighbour may have the same name,
  // since they may be the halves of one object.
  bool IsAccountedFor(const Group& body) const {
    Group taken;
    const std::vector<Group> chosen = ChooseNamed(taken);
    const auto is_chosen = [&](const Group& group) {
      return std::ranges::count(chosen, group) > 0;
    };
    if (!is_chosen(body)) return Without(body, taken).empty();
    const auto is_twin = [&](int number) {
      const Group& other = bodies_.at(number);
      return is_chosen(other) && GuessAt(other).object_id == GuessAt(body).object_id;
    };
    return (body.size() == 1 || GuessAt(body).confidence >= kSure) &&
           std::ranges::none_of(BodiesBeside(body), is_twin);
  }

  const Candidate& GuessAt(const Group& named) const {
    return tried_.at(named)->recognition.candidates.front();
  }

  std::set<int> BodiesBeside(const Group& group) const {
    std::set<int> beside;
    for (const int piece : group) {
      for (const int other : pieces_[piece].neighbours) {
        if (!std::ranges::binary_search(group, other)) beside.insert(pieces_[other].body);
      }
    }
    return beside;
  }

  // The body with each neighbour, with all, and with theirs; then each piece, and all but each.
  std::vector<Group> OtherWays(const Group& body) const {
    std::vector<Group> ways;
    const auto offer = [&](const Group& way) {
      if (way != body && Area(way) >= kMinShareOfBody * Area(body) &&
          std::ranges::find(ways, way) == ways.end() && ways.size() < kMaxWaysPerBody) {
        ways.push_back(way);
      }
    };
    const auto grown = [&](Group group) {
      for (const int other : BodiesBeside(group)) group = Union(group, bodies_.at(other));
      return group;
    };
    offer(grown(body));
    for (const int other : BodiesBeside(body)) offer(Union(body, bodies_.at(other)));
    offer(grown(grown(body)));

    for (const int piece : body) {
      const Group rest = Without(body, {piece});
      if (std::min(Area(rest), Area({piece})) < kMinShareOfBody * Area(body)) continue;
      offer({piece});
      offer(rest);
    }
    return ways;
  }

  // The named groups that share no piece, the best first. Adds their pieces to `taken`.
  std::vector<Group> ChooseNamed(Group& taken) const {
    std::vector<std::pair<float, const Group*>> named;
    for (const auto& [group, find] : tried_) {
      if (!find || !find->recognition.instance_known) continue;
      const float confidence = GuessAt(group).confidence;
      // The model takes what it is shown for an object, which a doubtful body seldom is.
      if (IsDoubtful(group) && confidence < kSure) continue;
      // An object is often recognised from most of it too, so of two equals the larger is right.
      const float doubt = std::max(1 - confidence, 2e-3F);
      named.emplace_back(Area(group) * Area(group) / doubt, &group);
    }
    std::ranges::stable_sort(named, std::greater(), [](const auto& entry) { return entry.first; });
    std::vector<Group> chosen;
    for (const auto& [merit, group] : named) {
      if (Without(*group, taken) != *group) continue;
      taken = Union(taken, *group);
      chosen.push_back(*group);
    }
    return chosen;
  }

  const Segmentation& segmentation_;
  const std::vector<Piece>& pieces_;
  const Recogniser& recognise_;
  std::map<int, Group> bodies_;
  // Absent for a group that is too small to judge.
  std::map<Group, std::optional<Find>> tried_;
};

}  // namespace

absl::StatusOr<Finds> ResolveObjects(const Segmentation& segmentation, const Effort& effort,
                                     const Recogniser& recognise) {
  return Resolver(segmentation, recognise).Resolve(effort);
}

}  // namespace whatsit
