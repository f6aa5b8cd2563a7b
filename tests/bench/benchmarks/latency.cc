// The time from raw pixels to an answer, as a robot sees it, beside the classic method's.

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "client/cli/sources/source.h"
#include "client/cli/terminal/table.h"
#include "client/cpp/client.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/status.h"
#include "core/report/measures.h"
#include "tests/bench/peers/empty_call.h"
#include "tests/bench/peers/sift_voting.h"
#include "tests/bench/product.h"
#include "tests/bench/splits.h"
#include "tests/bench/stopwatch.h"

namespace whatsit::bench {
namespace {

// Contenders take turns, so that a busy spell slows all alike; a turn is long enough for each to
// have the caches to itself.
constexpr int kPicturesPerTurn = 100;
constexpr int kWarmUpPictures = 20;

// On COIL-100, searching harder than this makes SIFT slower and no more accurate.
constexpr SearchEffort kTunedEffort{.trees = 1, .checks = 8};

struct Contender {
  std::string name;
  // The instance that it takes the picture for, or nothing if it does not look.
  std::function<absl::StatusOr<std::string>(const cv::Mat3b&)> recognise;
  std::vector<double> milliseconds;  // Sorted, once all have run.
  int answered = 0;
  int right = 0;

  double Percentile(int percent) const {
    return milliseconds[(milliseconds.size() - 1) * percent / 100];
  }
  double Mean() const {
    return std::reduce(milliseconds.begin(), milliseconds.end()) / milliseconds.size();
  }
};

absl::StatusOr<std::vector<cv::Mat3b>> LoadPictures(const std::vector<Entry>& views) {
  std::vector<cv::Mat3b> pictures(views.size());
  RETURN_IF_ERROR(TryParallelFor(views.size(), [&](int i) -> absl::Status {
    ASSIGN_OR_RETURN(const Sighting sighting, cli::LoadSighting(views[i]));
    pictures[i] = sighting.frame.rgb;
    return absl::OkStatus();
  }));
  return pictures;
}

Contender Whatsit(const std::string& address) {
  return {"whatsit, over gRPC",
          [client = client::Client(address)](const cv::Mat3b& rgb) -> absl::StatusOr<std::string> {
            ASSIGN_OR_RETURN(const v1::RecognizeResponse response,
                             client.Recognize(rgb, client::ChannelOrder::kRgb));
            return response.objects(0).candidates(0).instance();
          }};
}

absl::StatusOr<Contender> Sift(const std::string& name, const SearchEffort& effort,
                               const std::vector<Entry>& taught) {
  ASSIGN_OR_RETURN(const std::vector<cv::Mat3b> pictures, LoadPictures(taught));
  const std::vector<std::string> instances = InstancesOf(taught);
  std::vector<int> labels;
  labels.reserve(taught.size());
  for (const Entry& view : taught) {
    labels.push_back(std::ranges::find(instances, view.instance) - instances.begin());
  }
  return Contender{name, [instances, sift = std::make_shared<SiftVoting>(pictures, labels, effort)](
                             const cv::Mat3b& rgb) { return instances[sift->Recognise(rgb)]; }};
}

Contender Transport(const std::string& address) {
  return {"Empty gRPC call",
          [call = EmptyCall(address)](const cv::Mat3b&) -> absl::StatusOr<std::string> {
            RETURN_IF_ERROR(call());
            return "";
          }};
}

absl::Status Time(Contender& contender, const cv::Mat3b& picture, const std::string& truth) {
  const Stopwatch stopwatch;
  ASSIGN_OR_RETURN(const std::string instance, contender.recognise(picture));
  contender.milliseconds.push_back(1000 * stopwatch.Seconds());
  contender.answered += instance.empty() ? 0 : 1;
  contender.right += instance == truth ? 1 : 0;
  return absl::OkStatus();
}

absl::Status Race(std::vector<Contender>& contenders, const std::vector<Entry>& asked) {
  ASSIGN_OR_RETURN(const std::vector<cv::Mat3b> pictures, LoadPictures(asked));
  // Shuffled, or each picture would find its neighbour's part of a model in the cache.
  const std::vector<int> order = Random(1).Sample(asked.size(), asked.size());
  for (Contender& contender : contenders) {
    for (int i = 0; i < kWarmUpPictures; ++i)
      RETURN_IF_ERROR(contender.recognise(pictures[0]).status());
  }
  for (size_t first = 0; first < order.size(); first += kPicturesPerTurn) {
    for (Contender& contender : contenders) {
      for (const int i : absl::MakeConstSpan(order).subspan(first, kPicturesPerTurn)) {
        RETURN_IF_ERROR(Time(contender, pictures[i], asked[i].instance));
      }
    }
  }
  for (Contender& contender : contenders) std::ranges::sort(contender.milliseconds);
  return absl::OkStatus();
}

std::string TimeTable(const std::vector<Contender>& contenders, const Contender& sift,
                      const Contender& tuned) {
  constexpr auto kRight = cli::Table::Align::kRight;
  cli::Table table({{"METHOD"},
                    {"INSTANCE", kRight},
                    {"p50 ms", kRight},
                    {"p99 ms", kRight},
                    {"MEAN ms", kRight},
                    {"p50 / DEFAULT SIFT", kRight},
                    {"p50 / TUNED SIFT", kRight}});
  const auto number = [](double value) { return absl::StrFormat("%.2f", value); };
  for (const Contender& one : contenders) {
    const double accuracy = 1.0 * one.right / one.milliseconds.size();
    table.AddRow({one.name,
                  one.answered == 0 ? "-" : FormatValue(Measure::Unit::kFraction, accuracy),
                  number(one.Percentile(50)), number(one.Percentile(99)), number(one.Mean()),
                  number(one.Percentile(50) / sift.Percentile(50)),
                  number(one.Percentile(50) / tuned.Percentile(50))});
  }
  return table.Text();
}

Chart TimeFigure(const std::vector<Contender>& contenders) {
  Chart chart{"Time to recognise one crop",
              {.label = "Milliseconds"},
              {.label = "Answered by then", .high = 100, .unit = "%"}};
  for (const Contender& contender : contenders) {
    Series& series = chart.series.emplace_back(Series{contender.name});
    for (int percent = 0; percent < 100; ++percent) {
      series.points.emplace_back(contender.Percentile(percent), percent);
    }
  }
  return chart;
}

absl::Status Run(Context& context) {
  const std::string name =
      HasSet(context.settings(), "coil-100") ? "coil-100/views36" : "rendered/views36";
  ASSIGN_OR_RETURN(const Split split, LoadSplit(context.settings(), name));
  Announce("teaching whatsit");
  ASSIGN_OR_RETURN(const std::unique_ptr<Product> product, Product::Teach(split.taught));
  RETURN_IF_ERROR(product->Restart({"--threads", "1"}));
  Announce("teaching SIFT");
  ASSIGN_OR_RETURN(const Contender sift, Sift("SIFT, OpenCV's defaults", {}, split.taught));
  ASSIGN_OR_RETURN(const Contender tuned, Sift("SIFT, tuned", kTunedEffort, split.taught));

  Announce("timing");
  cv::setNumThreads(1);
  std::vector<Contender> contenders = {Whatsit(product->address()), sift, tuned,
                                       Transport(product->address())};
  RETURN_IF_ERROR(Race(contenders, split.asked));
  RETURN_IF_ERROR(context.Publish(
      absl::StrFormat("%s: %d raw 128x128 crops, one at a time, on one thread.\n"
                      "whatsit's time is a round trip on loopback; SIFT with FLANN voting runs in "
                      "this process.\n\n%s\n"
                      "Teaching %d views on all cores: add %.1f s + train %.1f s = %.1f s.\n",
                      name, split.asked.size(), TimeTable(contenders, contenders[1], contenders[2]),
                      split.taught.size(), product->add_seconds(), product->train_seconds(),
                      product->add_seconds() + product->train_seconds())));
  return context.Publish("distribution", TimeFigure(contenders));
}

const bool kRegistered =
    Register({"latency", "one crop over loopback, beside SIFT with FLANN voting", Run});

}  // namespace
}  // namespace whatsit::bench
