#include "core/render/furniture.h"

#include <cmath>

namespace whatsit {
namespace {

constexpr float kBoardMetres = 0.02F;
constexpr float kTierMetres = 0.36F;

Material Wood(const cv::Vec3f& rgb) {
  Random random(1);
  cv::Mat3b texture(256, 16);
  for (int y = 0; y < texture.rows; ++y) {
    const float grain = random.Uniform(0.95F, 1.05F);
    for (int x = 0; x < texture.cols; ++x) texture(y, x) = rgb * (grain + 0.01F * random.Normal());
  }
  return {texture};
}

Part Board(const cv::Point3f& centre, const cv::Point3f& size, const Material& material) {
  return {Moved(Box(size), centre), material};
}

// In tiles, because a triangle that reaches behind the camera is not drawn.
Part Floor(float height_metres) {
  constexpr int kTiles = 24;
  constexpr float kTileMetres = 0.25F;
  Patch floor{.columns = kTiles + 1};
  for (int row = -kTiles / 2; row <= kTiles / 2; ++row) {
    for (int column = -kTiles / 2; column <= kTiles / 2; ++column) {
      floor.vertices.push_back(
          {{column * kTileMetres, row * kTileMetres, height_metres}, {0, 0, 1}, {}});
    }
  }
  return {{floor}, {cv::Mat3b(1, 1, cv::Vec3b(104, 110, 120))}};
}

std::vector<Part> Table() {
  const Material wood = Wood({214, 184, 142});
  std::vector<Part> parts = {Floor(-0.75F)};
  // In leaves, for the floor's reason.
  for (int x = -2; x <= 2; ++x) {
    for (int y = -2; y <= 2; ++y) {
      parts.push_back(
          Board({0.19F * x, 0.23F * y, -kBoardMetres / 2}, {0.19F, 0.23F, kBoardMetres}, wood));
    }
  }
  return parts;
}

std::vector<Part> Shelf() {
  const Material wood = Wood({196, 160, 120});
  const Material paint = Wood({216, 216, 208});
  std::vector<Part> parts = {Floor(-1)};
  for (int strip = -4; strip <= 4; ++strip) {
    parts.push_back(Board({-0.19F, 0.5F * strip, 0.25F}, {kBoardMetres, 0.5F, 2.5F}, paint));
  }
  for (const float tier : {0.F, 1.F, 2.F}) {
    parts.push_back(
        Board({0, 0, tier * kTierMetres - kBoardMetres / 2}, {0.36F, 0.96F, kBoardMetres}, wood));
  }
  for (const float y : {-0.49F, 0.49F}) {
    parts.push_back(
        Board({0, y, kTierMetres - 0.5F}, {0.36F, kBoardMetres, 2 * kTierMetres + 1}, wood));
  }
  return parts;
}

}  // namespace

SyntheticObject BuildFurniture(Furniture furniture) {
  return {.parts = furniture == Furniture::kTable ? Table() : Shelf()};
}

std::vector<cv::Point3f> StandingPlaces(Furniture furniture) {
  if (furniture == Furniture::kTable) {
    return {{0.14F, -0.16F, 0}, {-0.14F, 0.16F, 0}, {0.14F, 0.16F, 0}, {-0.14F, -0.16F, 0},
            {0, 0.42F, 0},      {0, -0.42F, 0},     {-0.36F, 0, 0},    {0.36F, 0, 0}};
  }
  return {{0.03F, -0.12F, 0}, {0.03F, 0.12F, kTierMetres},
          {0.03F, 0.12F, 0},  {0.03F, -0.12F, kTierMetres},
          {0.03F, -0.35F, 0}, {0.03F, 0.35F, kTierMetres},
          {0.03F, 0.35F, 0},  {0.03F, -0.35F, kTierMetres}};
}

}  // namespace whatsit
