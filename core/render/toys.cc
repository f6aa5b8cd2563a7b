#include "core/render/toys.h"

#include <initializer_list>

namespace whatsit {
namespace {

using enum Pattern;

constexpr std::initializer_list<float> kBothSides = {-1, 1};

Shape Ball(const cv::Point3f& centre, float radius, int sides = 16) {
  return Moved(Ellipsoid({radius, radius, radius}, sides), centre);
}

Shape Limb(const cv::Point3f& from, const cv::Point3f& to, float first_radius, float last_radius) {
  return Tube(from, (from + to) / 2, to, first_radius, last_radius);
}

// A box whose texture's halves face the sides of a vehicle.
Shape Coachwork(const cv::Point3f& size, const cv::Point3f& centre) {
  return Moved(Box({size.y, size.x, size.z}), centre, AboutZ(90));
}

void AddAxles(Designer& design, std::initializer_list<float> positions, float half_track) {
  const float radius = design.Vary(0.16F, 0.3F);
  const Material hub = design.Plain();
  const Shape tyre = Solid({{radius, -0.08F}, {radius, 0.08F}}, 12);
  const Shape cap = Solid({{radius / 2, -0.09F}, {radius / 2, 0.09F}}, 8);
  for (const float x : positions) {
    for (const float side : kBothSides) {
      design.Add(Moved(tyre, {x, side * half_track, 0}, AboutX(90)), Rubber());
      design.Add(Moved(cap, {x, side * half_track, 0}, AboutX(90)), hub);
    }
  }
}

void AddEyes(Designer& design, const cv::Point3f& head, float head_radius) {
  for (const float side : kBothSides) {
    const cv::Point3f offset(0.7F, side * 0.55F, 0.35F);
    design.Add(Ball(head + offset * head_radius, head_radius * 0.16F, 6), Rubber());
  }
}

}  // namespace

void BuildCar(Designer& design) {
  const float width = design.Vary(0.7F, 1.1F);
  const float height = design.Vary(0.25F, 0.5F);
  const cv::Point3f cabin{design.Vary(0.7F, 1.3F), width * 0.86F, design.Vary(0.22F, 0.42F)};
  const cv::Point3f seat(design.Vary(-0.35F, -0.05F), 0, height);
  const Material paint = design.Paint({kPlain, kPlain, kEmblem, kStripes});
  if (design.Choose(2) == 0) {
    design.Add(Coachwork({2, width, height}, {0, 0, height / 2}), paint);
    design.Add(Coachwork(cabin, seat + cv::Point3f(0, 0, cabin.z / 2)), DarkGlass());
    design.Add(
        Coachwork({cabin.x + 0.04F, cabin.y + 0.04F, 0.05F}, seat + cv::Point3f(0, 0, cabin.z)),
        paint);
  } else {
    design.Add(
        Moved(Ellipsoid({width * 0.58F, 1.1F, height * 0.8F}), {0, 0, height / 2}, AboutZ(90)),
        paint);
    design.Add(Moved(Ellipsoid({cabin.x / 2, cabin.y * 0.45F, cabin.z * 1.2F}), seat), DarkGlass());
  }
  for (const float side : kBothSides) {
    design.Add(Ball({0.97F, side * width * 0.28F, height * 0.6F}, 0.08F, 6), Steel());
  }
  AddAxles(design, {-0.6F, 0.6F}, width / 2);
}

void BuildTruck(Designer& design) {
  const float width = design.Vary(0.6F, 0.95F);
  const float cab = design.Vary(0.55F, 0.85F);
  const cv::Point3f load{design.Vary(1.1F, 1.6F), width, design.Vary(0.25F, 1)};
  const cv::Point3f load_centre(0.4F - load.x / 2, 0, 0.1F + load.z / 2);
  design.Add(Coachwork({0.55F, width, cab}, {0.73F, 0, cab / 2}), design.Plain());
  design.Add(Coachwork({0.4F, width + 0.02F, cab * 0.3F}, {0.82F, 0, cab * 0.72F}), DarkGlass());
  design.Add(Coachwork({load.x + 0.3F, width * 0.8F, 0.1F}, {load_centre.x + 0.15F, 0, 0.05F}),
             Rubber());
  design.Add(Coachwork(load, load_centre), design.Paint({kPrint, kPlain, kEmblem}));
  AddAxles(design, {0.7F - load.x, 0.7F}, width / 2);
}

void BuildPlane(Designer& design) {
  const float girth = design.Vary(0.16F, 0.34F);
  const float span = design.Vary(0.4F, 0.6F);
  const float sweep_degrees = design.Vary(0, 35);
  design.Add(Moved(Ellipsoid({girth, 1, girth}), {}, AboutZ(90)),
             design.Paint({kPlain, kStripes, kEmblem}));
  design.Add(Moved(Ellipsoid({0.25F, girth * 0.6F, girth * 0.6F}, 10), {0.35F, 0, girth * 0.7F}),
             DarkGlass());
  const Material wings = design.Plain();
  for (const float side : kBothSides) {
    design.Add(Moved(Ellipsoid({0.24F, span, 0.05F}, 12), {0, side * span * 0.8F, 0},
                     AboutZ(side * sweep_degrees) * AboutX(side * 10)),
               wings);
  }
  design.Add(Moved(Ellipsoid({0.12F, 0.4F, 0.03F}, 10), {-0.85F, 0, 0.05F}), wings);
  design.Add(Moved(Ellipsoid({0.15F, 0.03F, 0.3F}, 10), {-0.85F, 0, 0.25F}, AboutY(-25)), wings);
}

void BuildAnimal(Designer& design) {
  const float girth = design.Vary(0.3F, 0.6F);
  const float leg = girth + design.Vary(0.15F, 0.8F);
  const float leg_radius = design.Vary(0.08F, 0.2F);
  const float skull = design.Vary(0.22F, 0.42F);
  const cv::Point3f head{design.Vary(0.85F, 1.15F), design.Vary(-0.2F, 0.2F), design.Vary(0.1F, 1)};
  const float snout = design.Vary(0.2F, 0.55F);
  const float ear = design.Vary(0.1F, 0.3F);
  const Material coat =
      design.Choose(2) == 0 ? design.Skin(10, 45) : design.Paint({kPlain, kSpots, kStripes});
  const Material trim = design.Plain();
  design.Add(Moved(Ellipsoid({girth, girth, 0.85F}), {}, AboutY(90)), coat);
  design.Add(Limb({0.5F, 0, 0}, head, girth * 0.65F, skull * 0.7F), coat);
  design.Add(Ball(head, skull, 12), coat);
  design.Add(Limb(head, head + cv::Point3f(snout, 0, -0.15F), skull * 0.7F, skull / 2), trim);
  AddEyes(design, head, skull);
  for (const float side : kBothSides) {
    design.Add(
        Moved(Ellipsoid({0.05F, 0.09F, ear}, 8), head + cv::Point3f(0, side * 0.6F, 1) * skull),
        trim);
    for (const float x : {-0.5F, 0.45F}) {
      const cv::Point3f hip(x, side * girth * 0.5F, 0);
      const cv::Point3f foot(x + design.Vary(-0.2F, 0.2F), hip.y, -leg);
      design.Add(Limb(hip, foot, leg_radius * 1.4F, leg_radius * 0.8F), coat);
    }
  }
  design.Add(
      Tube({-0.8F, 0, 0.1F}, {-1.1F, 0, 0.2F}, {-1.2F, 0, design.Vary(-0.6F, 0.8F)}, 0.07F, 0.04F),
      trim);
}

void BuildDuck(Designer& design) {
  const cv::Point3f body{1, design.Vary(0.6F, 0.85F), design.Vary(0.5F, 0.85F)};
  const float skull = design.Vary(0.35F, 0.6F);
  const cv::Point3f head(0.55F, 0, body.z + design.Vary(0.15F, 0.7F));
  const Material feathers = design.Paint({kPlain, kPlain, kMottled});
  design.Add(Ellipsoid(body, 20), feathers);
  design.Add(Limb({0.5F, 0, 0.2F}, head, 0.35F, 0.25F), feathers);
  design.Add(Ball(head, skull), feathers);
  design.Add(Tube({-0.6F, 0, 0.1F}, {-1, 0, 0.2F}, {-1.2F, 0, body.z}, 0.35F, 0.05F), feathers);
  const Shape beak = Ellipsoid({design.Vary(0.2F, 0.45F), 0.22F, 0.09F}, 10);
  design.Add(Moved(beak, head + cv::Point3f(skull, 0, -0.08F)), design.Skin(5, 45));
  AddEyes(design, head, skull);
  const Material wings = design.Plain();
  for (const float side : kBothSides) {
    design.Add(
        Moved(Ellipsoid({0.55F, 0.15F, 0.3F}, 10), {-0.1F, side * body.y * 0.9F, 0.1F}, AboutY(15)),
        wings);
  }
}

void BuildRobot(Designer& design) {
  const cv::Point3f chest{design.Vary(0.5F, 0.9F), design.Vary(0.7F, 1.3F),
                          design.Vary(0.8F, 1.3F)};
  const float skull = design.Vary(0.3F, 0.55F);
  const float leg = chest.z / 2 + design.Vary(0.3F, 0.9F);
  const cv::Point3f head(0, 0, chest.z / 2 + skull * 0.8F);
  const bool boxy = design.Choose(2) == 0;
  design.Add(boxy ? Box(chest) : Ellipsoid(chest * 0.62F),
             design.Paint({kEmblem, kPlain, kStripes}));
  design.Add(Ball(head, skull), design.Plain());
  AddEyes(design, head, skull);
  const Material limbs = design.Plain();
  for (const float side : kBothSides) {
    const cv::Point3f shoulder(0, side * chest.y / 2, chest.z * 0.3F);
    const cv::Point3f hand{design.Vary(0, 0.7F), shoulder.y + side * 0.3F,
                           design.Vary(-0.6F, 0.9F)};
    design.Add(Tube(shoulder, {0, hand.y, 0}, hand, 0.14F, 0.11F), limbs);
    design.Add(Limb({0, shoulder.y / 2, 0}, {0, shoulder.y / 2, -leg}, 0.17F, 0.14F), limbs);
    design.Add(Moved(Box({0.5F, 0.3F, 0.16F}), {0.1F, shoulder.y / 2, -leg}), Rubber());
  }
}

void BuildBlocks(Designer& design) {
  const Material common = design.Choose(2) == 0 ? design.Skin(25, 45) : design.Plain();
  float top = 0;
  for (int blocks = 1 + design.Choose(4); blocks > 0; --blocks) {
    const cv::Point3f size{design.Vary(0.5F, 1.4F), design.Vary(0.6F, 2.2F), design.Vary(0.3F, 1)};
    const cv::Point3f centre{0, design.Vary(-0.4F, 0.4F), top + size.z / 2};
    const int form = design.Choose(4);
    const float crown = form == 0 ? 0.15F : 0.5F;
    const Shape block =
        form < 2 ? Stretched(Solid({{0.5F, -0.5F}, {crown, 0.5F}}), size) : Box(size);
    const Shape placed = Moved(block, centre, AboutZ(design.Vary(0, 90)));
    design.Add(placed, design.Choose(2) == 0 ? common : design.Paint({kPlain, kEmblem}));
    top += size.z;
  }
}

}  // namespace whatsit
