#include "core/tree/search.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/tree/layout.h"
#include "tests/support/matrices.h"

namespace whatsit {
namespace {

using ::testing::ElementsAre;

// Members by group.
std::vector<std::vector<int>> MembersOf(const Grouping& nodes) {
  std::vector<std::vector<int>> groups(nodes.groups().count);
  for (int group = 0; group < nodes.groups().count; ++group) {
    const auto [first, count] = nodes.Children(group);
    for (int node = first; node < first + count; ++node) {
      EXPECT_EQ(nodes.Parent(node), group);
      EXPECT_EQ(nodes.NodeOf(nodes.MemberAt(node)), node);
      groups[group].push_back(nodes.MemberAt(node));
    }
  }
  return groups;
}

TEST(Grouping, GathersEqualLabelsInTheOrderOfLabels) {
  const Grouping nodes(std::vector{7, 2, Grouping::kNone, 7, 2, 9});
  EXPECT_THAT(MembersOf(nodes), ElementsAre(ElementsAre(1, 4), ElementsAre(0, 3), ElementsAre(5)));
  EXPECT_EQ(nodes.node_count(), 8);
  EXPECT_EQ(nodes.NodeOf(2), Grouping::kNone);
}

TEST(BranchLayout, CentresItsSlicesOnMultiplesOf45Degrees) {
  const BranchLayout branch(std::vector<Viewpoint>{{350}, {22}, {23}, {}, {180}, {337}});
  EXPECT_THAT(MembersOf(branch.nodes),
              ElementsAre(ElementsAre(0, 1), ElementsAre(2), ElementsAre(4), ElementsAre(5)));
  EXPECT_THAT(branch.angles_degrees, ElementsAre(0, 45, 180, 315, 350, 22, 23, 180, 337));
}

class Search : public testing::Test {
 protected:
  static constexpr int kMembers = 40;

  static std::vector<int> Labels(Random& random) {
    std::vector<int> labels(kMembers);
    for (int& label : labels) label = random.Below(9);
    return labels;
  }

  // Every member, by the scores of its group and of itself as `key` combines them. Best first.
  template <typename Key>
  std::vector<int> Ranked(const Vector& x, const Key& key) const {
    const Doubles scores = PlainProduct(Widen(weights.ToMatrix()), Widen(x).transpose());
    std::vector<int> members(kMembers);
    std::iota(members.begin(), members.end(), 0);
    std::ranges::sort(members, std::greater(), [&](int member) {
      return key(scores(nodes.Parent(nodes.NodeOf(member))), scores(nodes.NodeOf(member)));
    });
    return members;
  }

  std::vector<int> Found(const Vector& x, int width) const {
    std::vector<int> members;
    for (const Descent& descent : Descend(nodes, weights, x, width)) {
      members.push_back(descent.member);
    }
    return members;
  }

  Random random{1};
  const Grouping nodes{Labels(random)};
  const QuantisedMatrix weights{NormalMatrix(nodes.node_count(), 21, random)};
};

TEST_F(Search, AFullBeamIsExhaustive) {
  for (int i = 0; i < 50; ++i) {
    const Vector x = NormalMatrix(1, 21, random);
    ASSERT_EQ(Found(x, kMembers), Ranked(x, std::plus()));
    ASSERT_EQ(Found(x, 1000), Ranked(x, std::plus()));
  }
}

TEST_F(Search, AWidthOfOneIsThePapersGreedyRule) {
  const auto group_first = [](double group, double member) { return std::pair(group, member); };
  for (int i = 0; i < 50; ++i) {
    const Vector x = NormalMatrix(1, 21, random);
    ASSERT_THAT(Found(x, 1), ElementsAre(Ranked(x, group_first).front()));
  }
}

TEST(Descend, ABeamRecoversFromTheWrongCategoryThatGreedyDescentKeeps) {
  // The cups just beat the cans, but neither cup fits, and the second can clearly does.
  const Grouping nodes(std::vector{0, 0, 1, 1});
  const QuantisedMatrix weights(Matrix{{0.1F}, {-0.1F}, {0.05F}, {-0.05F}, {-1}, {1}});
  EXPECT_EQ(Descend(nodes, weights, Vector::Ones(1), 1).front().member, 0);
  const Descent best = Descend(nodes, weights, Vector::Ones(1), 2).front();
  EXPECT_EQ(best.member, 3);
  EXPECT_EQ(best.group, 1);
  EXPECT_NEAR(best.score(), 0.9, 1e-6);
}

TEST(Descend, FindsNothingBelowAnObjectWithoutAngles) {
  const BranchLayout branch(std::vector<Viewpoint>(3));
  EXPECT_TRUE(Descend(branch.nodes, QuantisedMatrix(Matrix(0, 4)), Vector::Ones(4), 1).empty());
}

}  // namespace
}  // namespace whatsit
