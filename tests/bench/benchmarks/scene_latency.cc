// The round trip of a raw RGB-D frame with five objects, beside that of one crop.

#include "absl/strings/str_format.h"
#include "client/cpp/client.h"
#include "core/base/status.h"
#include "core/render/turntable.h"
#include "tests/bench/benchmark.h"
#include "tests/bench/frame_sets.h"
#include "tests/bench/stopwatch.h"
#include "tests/support/programs.h"

namespace whatsit::bench {
namespace {

constexpr int kRounds = 10;

// With depth in millimetres, as cameras send it.
absl::StatusOr<v1::Frame> ToMessage(const Frame& frame) {
  v1::Frame message;
  ASSIGN_OR_RETURN(*message.mutable_image(),
                   client::ColorImage(frame.rgb, client::ChannelOrder::kRgb));
  if (frame.depth_metres.empty()) return message;
  cv::Mat1w millimetres;
  frame.depth_metres.convertTo(millimetres, CV_16U, 1000);
  ASSIGN_OR_RETURN(*message.mutable_depth(), client::DepthImage(millimetres));
  v1::Camera& camera = *message.mutable_camera();
  camera.set_fx(frame.camera->fx);
  camera.set_fy(frame.camera->fy);
  camera.set_cx(frame.camera->cx);
  camera.set_cy(frame.camera->cy);
  return message;
}

absl::Status Teach(const client::Client& client, const TrainingSet& set) {
  client::Upload upload = client.StartUpload();
  for (const TrainingObject& object : set) {
    for (const TrainingView& view : object.views) {
      ASSIGN_OR_RETURN(const Sighting sighting, view.load());
      v1::AddObjectsRequest request;
      request.set_instance(object.id);
      request.set_angle_degrees(*view.viewpoint.angle_degrees);
      request.set_elevation_degrees(*view.viewpoint.elevation_degrees);
      ASSIGN_OR_RETURN(*request.mutable_frame(), ToMessage(sighting.frame));
      ASSIGN_OR_RETURN(*request.mutable_region()->mutable_mask(),
                       client::MaskImage(sighting.region.mask));
      RETURN_IF_ERROR(upload.Add(std::move(request)));
    }
  }
  RETURN_IF_ERROR(upload.Finish().status());
  return client.Train().status();
}

struct Load {
  absl::Status Add(const Frame& frame, bool scene) {
    v1::RecognizeRequest& request = requests.emplace_back();
    request.set_scene(scene);
    ASSIGN_OR_RETURN(*request.mutable_frame(), ToMessage(frame));
    return absl::OkStatus();
  }

  absl::Status Time(const client::Client& client) {
    for (const v1::RecognizeRequest& request : requests) {
      const Stopwatch stopwatch;
      ASSIGN_OR_RETURN(const v1::RecognizeResponse response, client.Recognize(request));
      milliseconds.push_back(static_cast<float>(1000 * stopwatch.Seconds()));
      for (const v1::RecognizedObject& object : response.objects())
        named += object.has_instance() ? 1 : 0;
    }
    return absl::OkStatus();
  }

  std::string name;
  std::vector<v1::RecognizeRequest> requests;
  std::vector<float> milliseconds;
  int named = 0;
};

absl::Status Run(Context& context) {
  std::vector<SyntheticObject> objects(context.settings().quick ? 5 : 20);
  for (int kind = 0; kind < std::ssize(objects); ++kind)
    objects[kind] = MakeSyntheticObject(11, kind, 0);
  const TemporaryFolder folder;
  ASSIGN_OR_RETURN(const auto server, ServerProcess::Start(folder / "data", {"--threads", "1"}));
  const client::Client client(server->address());
  Announce("teaching");
  RETURN_IF_ERROR(Teach(client, OnTurntable(objects, 12, {15, 45})));

  std::vector<Load> loads = {
      {"128x128 colour crop"}, {"640x480 RGB-D table"}, {"640x480 RGB-D shelf"}};
  for (int i = 0; i < std::ssize(objects); ++i) {
    RETURN_IF_ERROR(loads[0].Add({RenderOnTurntable(objects[i], {17.F * i}).frame.rgb}, false));
    RETURN_IF_ERROR(
        loads[1].Add(StageAtRandom(Furniture::kTable, objects, false, Random(i)).frame, true));
    RETURN_IF_ERROR(
        loads[2].Add(StageAtRandom(Furniture::kShelf, objects, false, Random(i)).frame, true));
  }
  Announce("timing");
  // In turns, so that a busy spell slows all alike.
  for (int round = 0; round < kRounds; ++round) {
    for (Load& load : loads) RETURN_IF_ERROR(load.Time(client));
  }
  std::string text =
      "Raw pixels over loopback to a server with one thread. Scenes have five objects; the goal is "
      "12 crops.\n\n";
  for (const Load& load : loads) {
    const float median = Quantile(load.milliseconds, 0.5);
    absl::StrAppendFormat(&text, "%s: p50 %.2f ms, p90 %.2f ms, %.1f crops; %.1f objects named\n",
                          load.name, median, Quantile(load.milliseconds, 0.9),
                          median / Quantile(loads[0].milliseconds, 0.5),
                          1.0 * load.named / load.milliseconds.size());
  }
  return context.Publish(text);
}

const bool kRegistered = Register(
    {"scene-latency", "a raw RGB-D frame with five objects over loopback, beside one crop", Run});

}  // namespace
}  // namespace whatsit::bench
