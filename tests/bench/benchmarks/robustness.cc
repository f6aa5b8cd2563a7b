// Spoiled pictures of objects that were taught clean, through the CLI and the server.

#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/sources/files.h"
#include "client/cli/sources/source.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/codec/encode.h"
#include "tests/bench/disturbances.h"
#include "tests/bench/rooms.h"
#include "tests/bench/trials.h"
#include "tests/support/programs.h"

namespace whatsit::bench {
namespace {

// Writes spoiled copies of a split's asked pictures, over those that it wrote before.
class Spoiler {
 public:
  explicit Spoiler(Rooms rooms) : rooms_(std::move(rooms)) {}

  // No split, after a failure.
  std::vector<Split> Spoil(Split split, const Disturbance& disturbance) {
    status_.Update(TryParallelFor(split.asked.size(), [&](int i) -> absl::Status {
      Entry& view = split.asked[i];
      ASSIGN_OR_RETURN(const Sighting clean, cli::LoadSighting(view));
      Random random = Random(1).Fork(view.line);
      ASSIGN_OR_RETURN(const std::string png,
                       EncodePng(disturbance.apply(clean.frame.rgb, rooms_, random)));
      view.image = folder_ / absl::StrCat(i, ".png");
      return cli::WriteFile(view.image, png);
    }));
    return status_.ok() ? std::vector{std::move(split)} : std::vector<Split>();
  }

  const absl::Status& status() const { return status_; }

 private:
  Rooms rooms_;
  TemporaryFolder folder_;
  absl::Status status_;
};

// Every second view is enough, since each is asked once for each disturbance.
Split Thin(Split split) {
  std::erase_if(split.asked, [](const Entry& view) { return view.line % 2 == 0; });
  return split;
}

// `spoiler` may be null if only their names are wanted.
std::vector<Trial> Trials(bool with_rendered, Spoiler* spoiler) {
  const Goal trustworthy = AtMost("wrong_name_rate", 0.005);
  std::vector<std::pair<std::string, std::vector<Goal>>> splits = {
      {"coil-100/views18",
       {AtLeast("instance_accuracy", 0.995), AtLeast("known_named_rate", 0.9), trustworthy}},
      {"coil-100/open", {trustworthy}}};
  if (with_rendered) splits.push_back({"rendered/open", {trustworthy}});
  std::vector<Trial> trials;
  for (const auto& [name, goals] : splits) {
    trials.push_back(
        {name, "clean", goals, [](Split split) { return std::vector{Thin(std::move(split))}; }});
    for (const Disturbance& disturbance : Disturbances()) {
      trials.push_back({name, disturbance.name, goals, [spoiler, &disturbance](Split split) {
                          return spoiler->Spoil(Thin(std::move(split)), disturbance);
                        }});
    }
  }
  return trials;
}

absl::Status Run(Context& context) {
  ASSIGN_OR_RETURN(Rooms rooms, LoadRooms(context.settings()));
  Spoiler spoiler(std::move(rooms));
  // Rendered objects stand in for COIL-100, or are asked for by name.
  const bool with_rendered = !HasSet(context.settings(), "coil-100") || !context.Wants("coil-100");
  RETURN_IF_ERROR(RunTrials(context, Trials(with_rendered, &spoiler)));
  return spoiler.status();
}

const bool kRegistered =
    Register({"robustness", "other light, boxes, roll, blur, JPEG, hiding and backgrounds", Run,
              NamesOf(Trials(true, nullptr))});

}  // namespace
}  // namespace whatsit::bench
