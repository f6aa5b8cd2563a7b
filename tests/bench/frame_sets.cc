#include "tests/bench/frame_sets.h"

#include <opencv2/imgproc.hpp>

#include "client/cli/sources/source.h"
#include "core/base/status.h"
#include "core/scene/pinhole.h"

namespace whatsit::bench {
namespace {

StageShot RandomShot(Furniture furniture, Random& random) {
  StageShot shot{.roll_degrees = random.Uniform(0, 360)};
  if (furniture == Furniture::kTable) {
    shot.azimuth_degrees = random.Uniform(0, 360);
    shot.elevation_degrees = random.Uniform(25, 60);
    shot.distance_metres = random.Uniform(0.9F, 1.1F);
  } else {
    shot.azimuth_degrees = random.Uniform(-25, 25);
    shot.elevation_degrees = random.Uniform(15, 30);
    shot.distance_metres = random.Uniform(1, 1.2F);
    shot.aim_metres.z = 0.25F;
  }
  return shot;
}

}  // namespace

cv::Mat1b ObjectOnBlack(const cv::Mat3b& rgb) {
  constexpr int kBlack = 40;
  cv::Mat1b black;
  cv::inRange(rgb, cv::Scalar::all(0), cv::Scalar::all(kBlack), black);
  std::vector<std::vector<cv::Point>> rims;
  cv::findContours(~black, rims, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  std::erase_if(rims, [](const auto& rim) { return cv::contourArea(rim) < 30; });
  cv::Mat1b mask = cv::Mat1b::zeros(rgb.size());
  cv::fillPoly(mask, rims, 255);
  return mask;
}

absl::StatusOr<std::vector<LabelledFrame>> LoadFrames(std::span<const Entry> entries) {
  std::vector<LabelledFrame> frames;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i == 0 || entries[i].image != entries[i - 1].image) {
      ASSIGN_OR_RETURN(const Sighting sighting, cli::LoadSighting(entries[i]));
      frames.push_back({sighting.frame});
    }
    frames.back().labels.push_back({entries[i].instance, *entries[i].box});
  }
  return frames;
}

absl::StatusOr<LabelledFrame> PasteOnBackdrop(std::span<const Entry> entries, Random random) {
  const cv::Size place(213, 240);
  cv::Vec3b colour;
  for (uint8_t& level : colour.val) level = random.Below(256);
  // Walls and tables are grey more often than a random colour is.
  if (random.Chance(0.4F)) colour = cv::Vec3b::all(colour[0]);
  LabelledFrame pasted{{cv::Mat3b(480, 640, colour)}};
  for (int i = 0; i < std::ssize(entries); ++i) {
    ASSIGN_OR_RETURN(const Sighting sighting, cli::LoadSighting(entries[i]));
    const int side = 90 + random.Below(90);
    cv::Mat3b rgb;
    cv::resize(sighting.frame.rgb, rgb, {side, side}, 0, 0, cv::INTER_AREA);
    const cv::Mat1b mask = ObjectOnBlack(rgb);
    const cv::Point corner{i % 3 * place.width + 4 + random.Below(place.width - side - 8),
                           i / 3 * place.height + 4 + random.Below(place.height - side - 8)};
    rgb.copyTo(pasted.frame.rgb(cv::Rect(corner, rgb.size())), mask);
    pasted.labels.push_back({entries[i].instance, cv::boundingRect(mask) + corner});
  }
  pasted.frame = WithSensorNoise(pasted.frame, random);
  return pasted;
}

LabelledFrame StageAtRandom(Furniture furniture, std::span<const SyntheticObject> objects,
                            bool at_edge, Random random) {
  std::vector<SyntheticObject> chosen;
  for (const int index : random.Sample(5, static_cast<int>(objects.size()))) {
    chosen.push_back(objects[index]);
  }
  const Stage stage = Arrange(furniture, chosen, random.Fork(0));
  StageShot shot = RandomShot(furniture, random);
  if (at_edge) {
    shot.aim_metres +=
        AboutZ(shot.azimuth_degrees) * cv::Point3f(0, random.Chance(0.5F) ? 0.3F : -0.3F, 0);
  }
  LabelledFrame staged = Photograph(stage, shot, random.Fork(1));
  std::erase_if(staged.labels, [&](const ObjectLabel& label) {
    const cv::Point2f centre = PixelOf(*staged.frame.camera, label.camera_from_object->translation);
    return !cv::Rect({0, 0}, shot.size).contains(centre);
  });
  return staged;
}

}  // namespace whatsit::bench
