#include "core/render/oddments.h"

#include <cmath>
#include <vector>

#include "core/base/angles.h"

namespace whatsit {

// From a squat tomato to a pear.
void BuildFruit(Designer& design) {
  constexpr int kSteps = 14;
  const float half_height = design.Vary(0.7F, 1.45F);
  const float taper = design.Vary(-0.15F, 0.4F);
  const float dimple = design.Vary(0, 0.3F);
  std::vector<Ring> profile;
  for (int i = 0; i <= kSteps; ++i) {
    const float up = -std::cos(Radians(180.0F * i / kSteps));
    const float out = std::sin(Radians(180.0F * i / kSteps));
    profile.push_back(
        {out * (1 - taper * up), half_height * up * (1 - dimple * std::exp(-8 * out * out))});
  }
  const cv::Matx33f lean = AboutX(design.Vary(-30, 30));
  design.Add(Moved(Lathe(profile), {}, lean), design.Skin(-15, 110));
  const cv::Point3f root(0, 0, profile.back().height);
  const cv::Point3f tip(0.15F, 0, half_height + design.Vary(0.05F, 0.4F));
  const Shape stalk = Moved(Tube(root, {0, 0, tip.z}, tip, 0.05F, 0.04F), {}, lean);
  design.Add(stalk, design.Skin(20, 100));
  if (design.Choose(2) == 0) return;
  const Shape leaf =
      Moved(Ellipsoid({0.18F, 0.36F, 0.03F}, 8), tip + cv::Point3f(0, 0.3F, 0), AboutX(25));
  design.Add(Moved(leaf, {}, lean), design.Skin(80, 130));
}

// Bananas, carrots and cucumbers, alone or in a bunch.
void BuildGourd(Designer& design) {
  const Material skin = design.Skin(15, 120);
  const float sag = design.Vary(0, 1.1F);
  const float first_radius = design.Vary(0.15F, 0.42F);
  const float last_radius = design.Vary(0.06F, 0.3F);
  const cv::Point3f root(0, -1, 0);
  for (int fingers = 1 + design.Choose(3); fingers > 0; --fingers) {
    const float spread = 0.45F * fingers - 0.7F;
    design.Add(Tube(root, {spread, 0, -sag}, {spread, 1, 0.1F}, first_radius, last_radius), skin);
  }
  design.Add(Tube(root, {0, -1.2F, 0.1F}, {0, -1.35F, 0.3F}, 0.08F, 0.05F), design.Skin(30, 120));
}

void BuildPlant(Designer& design) {
  const float height = design.Vary(0.8F, 1.4F);
  const Shape pot = Solid({{design.Vary(0.45F, 0.75F), 0}, {0.75F, height}});
  design.Add(pot, design.Paint({Pattern::kPlain, Pattern::kStripes, Pattern::kMottled}));
  design.Add(Solid({{0.68F, height}, {0.68F, height + 0.02F}}, 12), Rubber());
  const Material green = design.Skin(70, 150);
  const cv::Point3f blade{0.06F, design.Vary(0.12F, 0.35F), design.Vary(0.45F, 0.9F)};
  const Shape leaf = Moved(Ellipsoid(blade, 10), {0, 0, blade.z});
  for (int leaves = 3 + design.Choose(6); leaves > 0; --leaves) {
    const cv::Matx33f droop = AboutY(design.Vary(0, 65));
    design.Add(Moved(leaf, {0, 0, height}, AboutZ(137.5F * leaves + design.Vary(0, 90)) * droop),
               green);
  }
}

// A grip with a hammer's head, a blade or a torch's lamp.
void BuildTool(Designer& design) {
  const float grip = design.Vary(0.1F, 0.24F);
  const float head = design.Vary(0.22F, 0.45F);
  const cv::Matx33f lying = AboutX(design.Vary(-90, -40));
  const Shape handle = Solid({{grip * 0.8F, -1}, {grip, -0.8F}, {grip * 0.85F, 0.3F}}, 12);
  design.Add(Moved(handle, {}, lying), design.Paint({Pattern::kPlain, Pattern::kStripes}));
  design.Add(Moved(Solid({{0.06F, 0.3F}, {0.06F, 0.8F}}, 8), {}, lying), Steel());
  const int form = design.Choose(3);
  const Shape end = form == 0   ? Moved(Box({0.25F, 2 * head, 0.28F}), {0, 0.08F, 0.85F})
                    : form == 1 ? Moved(Ellipsoid({0.06F, head * 0.8F, 0.4F}), {0, 0, 0.9F})
                                : Solid({{grip, 0.3F}, {head, 0.65F}, {head, 0.9F}}, 16);
  design.Add(Moved(end, {}, lying), design.Choose(2) == 0 ? Steel() : design.Plain());
}

}  // namespace whatsit
