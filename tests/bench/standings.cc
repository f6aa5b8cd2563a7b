#include "tests/bench/standings.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/terminal/table.h"
#include "core/report/measures.h"

namespace whatsit::bench {
namespace {

using Unit = Measure::Unit;
constexpr auto kRight = cli::Table::Align::kRight;

std::string Cell(const Showing& showing, const std::string& key, Unit unit = Unit::kFraction) {
  const auto score = showing.scores.find(key);
  return score == showing.scores.end() ? "-" : FormatValue(unit, score->second);
}

std::vector<Showing> Everyone(const Standing& standing) {
  std::vector<Showing> all = {standing.plain, standing.with_backbone};
  all.insert(all.end(), standing.peers.begin(), standing.peers.end());
  return all;
}

std::vector<std::string> SummaryRow(const Standing& standing) {
  const auto errors = [&](const Showing& showing) {
    return std::lround(standing.cases * (1 - showing.scores.at(standing.measure)));
  };
  const auto ours = errors(standing.with_backbone);
  const auto theirs = errors(std::ranges::min(standing.peers, {}, errors));
  const double time_share = standing.with_backbone.scores.at(kMeanMilliseconds) /
                            standing.peers.front().scores.at(kMeanMilliseconds);
  const bool by_instance = standing.measure == "instance_accuracy";
  const bool accurate =
      by_instance ? 2 * ours <= theirs : ours <= theirs && ours <= 0.02 * standing.cases;
  const bool quick = !by_instance || time_share <= 0.1;
  return {standing.name,
          absl::StrCat(standing.cases),
          absl::StrCat(errors(standing.plain)),
          absl::StrCat(ours),
          absl::StrCat(theirs),
          absl::StrFormat("%.3f", time_share),
          absl::StrCat(accurate ? "" : "errors ", quick ? "" : "time")};
}

std::string MeanAccuracies(const std::vector<Standing>& standings) {
  const std::vector<Showing> contenders = Everyone(standings.front());
  cli::Table table({{"CONTENDER"}, {"MEAN ACCURACY", kRight}});
  for (size_t i = 0; i < contenders.size(); ++i) {
    double sum = 0;
    for (const Standing& one : standings) sum += Everyone(one)[i].scores.at(one.measure);
    table.AddRow({contenders[i].contender, FormatValue(Unit::kFraction, sum / standings.size())});
  }
  return table.Text();
}

}  // namespace

std::string StandingText(const Standing& standing) {
  std::vector<cli::Table::Column> columns = {{standing.name}};
  for (const char* heading : {"RIGHT", "NAMED", "WRONG NAME", "STRANGERS NAMED", "ANGLE ERROR",
                              "MEAN ms", "WORST ms", "TO BACKBONE"}) {
    columns.push_back({heading, kRight});
  }
  cli::Table table(columns);
  for (const Showing& one : Everyone(standing)) {
    table.AddRow({one.contender, Cell(one, standing.measure), Cell(one, "known_named_rate"),
                  Cell(one, "wrong_name_rate"), Cell(one, "stranger_named_rate"),
                  Cell(one, "angle_error_mean_degrees", Unit::kDegrees),
                  Cell(one, kMeanMilliseconds, Unit::kNumber),
                  Cell(one, kWorstMilliseconds, Unit::kNumber), Cell(one, kBackboneShare)});
  }
  return table.Text();
}

std::string SummaryText(const std::vector<Standing>& standings) {
  cli::Table table({{"ERRORS"},
                    {"OUT OF", kRight},
                    {"WHATSIT", kRight},
                    {"WITH BACKBONE", kRight},
                    {"BEST PEER", kRight},
                    {"TIME / PEER'S", kRight},
                    {"MISSED"}});
  for (const Standing& standing : standings) table.AddRow(SummaryRow(standing));
  return absl::StrCat(
      "Goals with the backbone: by instance, at most half the best peer's errors, in a tenth of "
      "the time\nof the one at 224 px; by category, no more errors than the best peer, and at most "
      "2%.\n\n",
      table.Text(), "\n", MeanAccuracies(standings));
}

}  // namespace whatsit::bench
