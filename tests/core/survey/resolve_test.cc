#include "core/survey/resolve.h"

#include <gmock/gmock.h>

#include <map>

namespace whatsit {
namespace {

using ::testing::UnorderedElementsAre;

// Pieces in a row, each the neighbour of the next. A group's box starts at the sum of 2^piece.
class Row : public Segmentation {
 public:
  explicit Row(const std::vector<int>& bodies, bool doubtful = false) {
    for (int i = 0; i < std::ssize(bodies); ++i) {
      pieces_.push_back({bodies[i], {}, 1000 - i, doubtful});
      if (i > 0) pieces_[i].neighbours.push_back(i - 1);
      if (i > 0) pieces_[i - 1].neighbours.push_back(i);
    }
  }

  const std::vector<Piece>& pieces() const override { return pieces_; }

  Outline OutlineOf(std::span<const int> pieces) const override {
    Outline outline{{0, 0, 20, 20}};
    for (const int piece : pieces) outline.box.x += 1 << piece;
    return outline;
  }

 private:
  std::vector<Piece> pieces_;
};

// The groups that are chosen, as bits, if the model names just those in `confidences`. Groups
// of the first two pieces all get one name.
std::vector<int> Chosen(const Row& row, const std::map<int, float>& confidences,
                        int* looks = nullptr) {
  const Finds finds =
      ResolveObjects(row, {.bodies = 100, .other_ways = 30}, [&](const Outline& outline) {
        if (looks) ++*looks;
        const bool known = confidences.contains(outline.box.x);
        return Find{outline,
                    {.candidates = {{.object_id = std::to_string(outline.box.x / 4),
                                     .confidence = known ? confidences.at(outline.box.x) : 0}},
                     .instance_known = known}};
      }).value();
  std::vector<int> groups;
  groups.reserve(finds.objects.size());
  for (const Find& find : finds.objects) groups.push_back(find.outline.box.x);
  return groups;
}

TEST(ResolveObjects, KeepsTheBodiesOfStrangers) {
  EXPECT_THAT(Chosen(Row({0, 0, 1}), {}), UnorderedElementsAre(0b011, 0b100));
}

TEST(ResolveObjects, LooksOnceAtEachBodyIfAllAreNamed) {
  int looks = 0;
  EXPECT_THAT(Chosen(Row({0, 0, 1}), {{0b011, 0.999F}, {0b100, 0.95F}}, &looks),
              UnorderedElementsAre(0b011, 0b100));
  EXPECT_EQ(looks, 2);
}

TEST(ResolveObjects, JoinsBodiesThatAreNamedTogether) {
  EXPECT_THAT(Chosen(Row({0, 1, 2}), {{0b001, 0.95F}, {0b011, 0.95F}}),
              UnorderedElementsAre(0b011, 0b100));
}

TEST(ResolveObjects, JoinsNeighboursOfOneNameOnlyIfTheyAreNamedTogether) {
  EXPECT_THAT(Chosen(Row({0, 1}), {{0b01, 0.99F}, {0b10, 0.99F}, {0b11, 0.99F}}),
              UnorderedElementsAre(0b11));
  EXPECT_THAT(Chosen(Row({0, 1}), {{0b01, 0.99F}, {0b10, 0.99F}}),
              UnorderedElementsAre(0b01, 0b10));
}

TEST(ResolveObjects, DoesNotLetANamedObjectSwallowAStrangerThatSpoilsIt) {
  EXPECT_THAT(Chosen(Row({0, 1}), {{0b01, 0.999F}, {0b11, 0.92F}}),
              UnorderedElementsAre(0b01, 0b10));
}

TEST(ResolveObjects, PartsABodyOfWhichAPieceIsNamed) {
  EXPECT_THAT(Chosen(Row({0, 0, 0}), {{0b100, 0.95F}}), UnorderedElementsAre(0b011, 0b100));
}

TEST(ResolveObjects, ReportsADoubtfulBodyOnlyIfItIsNamed) {
  EXPECT_THAT(Chosen(Row({0, 1}, true), {{0b10, 0.999F}}), UnorderedElementsAre(0b10));
}

}  // namespace
}  // namespace whatsit
