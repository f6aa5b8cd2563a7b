#include "core/render/containers.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <vector>

#include "core/base/angles.h"

namespace whatsit {
namespace {

using enum Pattern;

// A wall from `foot` to `rim` that swells by `bulge` half way.
std::vector<Ring> Wall(const Ring& foot, const Ring& rim, float bulge) {
  constexpr int kSteps = 6;
  std::vector<Ring> profile;
  for (int i = 0; i <= kSteps; ++i) {
    const float t = 1.0F * i / kSteps;
    profile.push_back({std::lerp(foot.radius, rim.radius, t) + bulge * std::sin(Radians(180 * t)),
                       std::lerp(foot.height, rim.height, t)});
  }
  return profile;
}

Material Crockery(Designer& design) {
  return design.Paint({kPlain, kPlain, kEmblem, kEmblem, kStripes, kSpots, kMottled, kPrint});
}

// Adds an open vessel, and returns the material of its inside.
Material AddVessel(Designer& design, const std::vector<Ring>& wall) {
  const Material outside = Crockery(design);
  Material inside = design.Plain();
  if (design.Choose(2) == 0) inside.texture = outside.texture({0, 0, 1, 1});
  std::vector<Ring> lining = {wall.back()};
  for (const Ring& ring : std::views::reverse(wall)) {
    lining.push_back({ring.radius - 0.07F, std::max(ring.height, 0.08F)});
  }
  lining.push_back({0, 0.08F});
  design.Add(Lathe(wall), outside);
  design.Add(Lathe(lining), inside);
  design.Add(Lathe({{0, 0}, wall.front()}), inside);
  return inside;
}

// A loop on the +y side.
void AddHandle(Designer& design, const Ring& lower, const Ring& upper, const Material& material) {
  const float reach = std::max(lower.radius, upper.radius) + design.Vary(0.45F, 0.85F);
  const float thickness = design.Vary(0.07F, 0.14F);
  const cv::Point3f apex(0, reach, std::lerp(lower.height, upper.height, design.Vary(0.4F, 0.8F)));
  for (const Ring& end : {lower, upper}) {
    design.Add(
        Tube({0, end.radius, end.height}, {0, reach, end.height}, apex, thickness, thickness),
        material);
  }
}

void AddCap(Designer& design, float radius, float from_height, float to_height) {
  design.Add(Solid({{radius, from_height}, {radius, to_height}}), design.Plain());
}

}  // namespace

void BuildMug(Designer& design) {
  const Ring foot{design.Vary(0.6F, 1), 0};
  const Ring rim{1, design.Vary(1.3F, 2.8F)};
  const std::vector<Ring> wall = Wall(foot, rim, design.Vary(-0.05F, 0.2F));
  AddHandle(design, wall[1], wall[5], AddVessel(design, wall));
}

void BuildBowl(Designer& design) {
  const Ring foot{design.Vary(0.35F, 0.8F), 0};
  const Ring rim{1, design.Vary(0.45F, 1.5F)};
  const Material inside = AddVessel(design, Wall(foot, rim, design.Vary(0, 0.22F)));
  if (design.Choose(2) == 0) return;
  const cv::Point3f root(0, 1, rim.height * 0.85F);
  const cv::Point3f grip(0, design.Vary(0.4F, 1.2F), 0.15F);
  design.Add(Tube(root, root + grip / 2, root + grip, 0.07F, 0.1F), inside);
}

void BuildTeapot(Designer& design) {
  const float height = design.Vary(1.1F, 2);
  const Ring foot{design.Vary(0.55F, 0.9F), 0};
  const std::vector<Ring> wall = Wall(foot, {0.5F, height}, design.Vary(0.1F, 0.45F));
  design.Add(Solid(wall), Crockery(design));
  const Material trim = design.Plain();
  design.Add(Moved(Ellipsoid({0.5F, 0.5F, 0.16F}), {0, 0, height}), trim);
  design.Add(Moved(Ellipsoid({0.12F, 0.12F, 0.12F}, 8), {0, 0, height + 0.22F}), trim);
  const cv::Point3f root(0, 0.1F - wall[2].radius, wall[2].height);
  const cv::Point3f tip(0, -design.Vary(1.3F, 1.7F), height * 0.9F);
  design.Add(Tube(root, {0, tip.y + 0.2F, root.z}, tip, 0.22F, 0.08F), trim);
  AddHandle(design, wall[1], wall[5], trim);
}

void BuildBottle(Designer& design) {
  const float shoulder = design.Vary(2, 4.2F);
  const float throat = shoulder + design.Vary(0.4F, 1.8F);
  const float neck = design.Vary(0.28F, 0.55F);
  const float lip = throat + design.Vary(0.05F, 0.9F);
  const cv::Point3f flattening(design.Choose(2) == 0 ? 1 : 0.6F, 1, 1);
  const Shape glass = Solid({{0.85F, 0},
                             {1, 0.2F},
                             {1, shoulder - 0.1F},
                             {0.98F, shoulder},
                             {std::lerp(neck, 1.0F, 0.65F), (shoulder + throat) / 2},
                             {neck, throat},
                             {neck, lip}});
  design.Add(Stretched(glass, flattening), design.Plain());
  const Shape label = Lathe({{1.02F, design.Vary(0.2F, 0.9F)}, {1.02F, shoulder - 0.15F}});
  design.Add(Stretched(label, flattening), design.Paint({kPrint, kPrint, kEmblem}));
  AddCap(design, neck + 0.06F, lip, lip + design.Vary(0.3F, 0.8F));
}

void BuildCan(Designer& design) {
  const float height = design.Vary(0.9F, 4.2F);
  const float rim = design.Choose(2) == 0 ? 1.02F : 0.86F;
  design.Add(Lathe({{1, 0}, {1, height}}), design.Paint({kPrint}));
  design.Add(Solid({{rim, -0.12F}, {1.01F, 0}}), Steel());
  design.Add(Solid({{1.01F, height}, {rim, height + 0.15F}}), Steel());
  design.Add(Moved(Ellipsoid({0.25F, 0.16F, 0.02F}, 8), {0.4F, 0, height + 0.15F}), Rubber());
}

void BuildJar(Designer& design) {
  const float height = design.Vary(1, 3);
  const Ring foot{design.Vary(0.7F, 1), 0};
  const Ring rim{design.Vary(0.7F, 1), height};
  const std::vector<Ring> wall = Wall(foot, rim, design.Vary(0, 0.2F));
  design.Add(Solid(wall), design.Paint({kPrint, kPrint, kEmblem}));
  AddCap(design, rim.radius + 0.05F, height, height + design.Vary(0.15F, 0.6F));
}

void BuildSprayer(Designer& design) {
  const float height = design.Vary(2.2F, 3.6F);
  const std::vector<Ring> wall = Wall({0.9F, 0}, {0.3F, height}, design.Vary(0.2F, 0.45F));
  const Shape body = Stretched(Solid(wall), {design.Vary(0.45F, 0.9F), 1, 1});
  design.Add(body, design.Paint({kPrint, kEmblem}));
  const Material head = design.Plain();
  const float nozzle = design.Vary(0.9F, 1.5F);
  design.Add(Solid({{0.3F, height}, {0.25F, height + 0.4F}}, 12), head);
  design.Add(Moved(Box({0.4F, nozzle, 0.36F}), {0, 0.25F, height + 0.55F}), head);
  design.Add(
      Tube({0, 0.45F, height + 0.4F}, {0, 0.5F, height}, {0, 0.8F, height - 0.25F}, 0.1F, 0.06F),
      design.Plain());
}

void BuildBox(Designer& design) {
  const cv::Point3f size{design.Vary(0.25F, 1.1F), design.Vary(0.8F, 2), design.Vary(0.4F, 2.2F)};
  design.Add(Box(size), design.Paint({kPrint}));
}

// A bag or a tube of paste: full in the middle, sealed flat at the top.
void BuildPacket(Designer& design) {
  const float height = design.Vary(1.2F, 4);
  const float fullness = design.Vary(0.25F, 0.7F);
  Shape bag = Solid(Wall({1, 0}, {1.05F, height}, -0.06F));
  for (Patch& patch : bag) {
    for (Vertex& vertex : patch.vertices) {
      vertex.position.x *= 0.05F + std::sin(Radians(50 + 130 * vertex.position.z / height));
    }
  }
  design.Add(Stretched(bag, {fullness, 1, 1}), design.Paint({kPrint, kPrint, kSpots}));
}

}  // namespace whatsit
