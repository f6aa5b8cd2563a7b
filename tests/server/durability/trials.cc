#include "tests/server/durability/trials.h"

#include <spdlog/spdlog.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tests/support/programs.h"

namespace whatsit::server {
namespace {

using Operation = FaultyDisk::Operation;

// Three views, each of several pages.
std::function<absl::Status(Site&)> Adding(const std::string& instance, int grey) {
  std::vector<v1::AddObjectsRequest> views;
  for (int i = 0; i < 3; ++i) {
    v1::AddObjectsRequest& view = views.emplace_back(GreyView(instance, 0, "thing"));
    view.set_angle_degrees(120 * i);
    v1::RawImage& raw = *view.mutable_frame()->mutable_image()->mutable_raw();
    raw.set_height(300);
    raw.mutable_data()->assign(raw.width() * raw.height(), static_cast<char>(grey + i));
  }
  return [views](Site& site) { return site.Add(views); };
}

absl::Status Train(Site& site) { return site.Train().status(); }

absl::Status Expect(Site& site, const std::string& expected) {
  ASSIGN_OR_RETURN(const std::string state, site.Describe());
  if (state == expected) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("the site has\n", state, "\ninstead of\n", expected));
}

absl::Status CheckIntegrity(SqlDatabase& database) {
  ASSIGN_OR_RETURN(const SqlRows pages, database.Query("PRAGMA integrity_check", {}));
  ASSIGN_OR_RETURN(const SqlRows dangling, database.Query("PRAGMA foreign_key_check", {}));
  if (pages.at(0)[0].bytes == "ok" && dangling.empty()) return absl::OkStatus();
  return absl::DataLossError("SQLite finds the database unsound: " + pages[0][0].bytes);
}

}  // namespace

struct Trials::Day {
  absl::Status Start(const Engine& engine) {
    site.reset();
    ASSIGN_OR_RETURN(site, Site::Open(folder.path(), engine));
    return absl::OkStatus();
  }

  TemporaryFolder folder;
  std::unique_ptr<Site> site;
};

struct Trials::Plan {
  Fault fault;
  int step;
  // Counted from the step's first. If it has no such one, a crash comes just after it.
  int operation;
  Random random;
};

std::vector<Trials::Step> Trials::Script(const std::string& backup) {
  const auto restore = [backup](Site& site) { return site.Restore(backup, true).status(); };
  return {
      {"first start"},
      {"add", Adding("mug", 10)},
      {"train", Train},
      {"add another", Adding("bowl", 20)},
      {"train warm", Train},
      {"label", [](Site& site) { return site.registry.Label("1", "stable").status(); }},
      {"activate", [](Site& site) { return site.registry.Activate("stable").status(); }},
      {"delete a model", [](Site& site) { return site.registry.Delete("2"); }},
      {"restart"},
      {"delete an object", [](Site& site) { return site.DeleteObject("bowl"); }},
      {"train under a pin", Train},
      {"activate the latest", [](Site& site) { return site.registry.Activate(kLatest).status(); }},
      {"restore", restore},
      {"add to the restored", Adding("pot", 30)},
      {"train the restored", Train},
      {"restore again", restore},
  };
}

Trials::Trials() {
  spdlog::set_level(spdlog::level::off);
  Day elsewhere;
  elsewhere.site = Site::Open(elsewhere.folder.path(), fake_.engine()).value();
  if (!Adding("pan", 40)(*elsewhere.site).ok() || !Train(*elsewhere.site).ok()) std::abort();
  steps_ = Script(elsewhere.site->Backup().value());

  Day day;
  for (int index = 0; index < step_count(); ++index) {
    Step& step = steps_[index];
    disk_.SetHook([&](Operation) { return ++step.operation_count, SQLITE_OK; });
    if (!Play(day, index, index + 1).ok()) std::abort();
    disk_.SetHook({});
    step.state_after = day.site->Describe().value();
  }
}

absl::Status Trials::Run(Fault fault, int seed) {
  Random random(seed);
  const int step = seed % step_count();
  // The commit is among the last operations of most steps, so the end gets more than its share.
  const int count = steps_[step].operation_count;
  const int operation = random.Chance(0.3F) ? count - random.Below(3) : random.Below(count);
  Plan plan{fault, step, operation, random};
  Day day;
  const bool crashes = fault == Fault::kKill || fault == Fault::kPowerCut;
  const absl::StatusOr<bool> acknowledged = crashes ? Crash(day, plan) : Fail(day, plan);
  return WithContext(
      acknowledged.ok() ? Recover(day, step, *acknowledged) : acknowledged.status(),
      absl::StrCat("seed ", seed, ", at operation ", operation, " of \"", steps_[step].name, "\""));
}

absl::Status Trials::Play(Day& day, int first, int end) {
  for (const Step& step : std::span(steps_).subspan(first, end - first)) {
    RETURN_IF_ERROR(step.act ? step.act(*day.site) : day.Start(fake_.engine()));
  }
  return absl::OkStatus();
}

// No site is open, so this process has one thread, and can fork.
absl::StatusOr<bool> Trials::Crash(Day& day, Plan& plan) {
  int ends[2];
  if (pipe(ends) != 0) return absl::InternalError("no pipe");
  const pid_t child = fork();
  if (child == 0) PlayAndDie(day, plan, ends[1]);
  close(ends[1]);
  char byte = 0;
  const bool acknowledged = read(ends[0], &byte, 1) == 1;
  close(ends[0]);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0 || WTERMSIG(status) != SIGKILL) {
    return absl::InternalError("the day ended before the kill");
  }
  if (!acknowledged) ++struck_count_;
  return acknowledged;
}

void Trials::PlayAndDie(Day& day, Plan& plan, int acknowledgements) {
  const auto die = [&] {
    if (plan.fault == Fault::kPowerCut) disk_.CutPower(0.45F * plan.random.Below(3), plan.random);
    raise(SIGKILL);
  };
  if (Play(day, 0, plan.step).ok()) {
    disk_.SetHook([&](Operation) {
      if (plan.operation-- == 0) die();
      return SQLITE_OK;
    });
    if (Play(day, plan.step, plan.step + 1).ok() && write(acknowledgements, "!", 1) == 1) die();
  }
  _exit(EXIT_FAILURE);
}

absl::StatusOr<bool> Trials::Fail(Day& day, const Plan& plan) {
  RETURN_IF_ERROR(Play(day, 0, plan.step));
  const bool is_full = plan.fault == Fault::kFullDisk;
  int count = 0;
  disk_.SetHook([&](Operation operation) {
    const int number = count++;
    if (!is_full) return number == plan.operation ? SQLITE_IOERR : SQLITE_OK;
    return number >= plan.operation && operation == Operation::kWrite ? SQLITE_FULL : SQLITE_OK;
  });
  const absl::Status status = Play(day, plan.step, plan.step + 1);
  // Before the disk is sound again: the site goes on serving, and a failed step has done nothing.
  const absl::Status served =
      day.site == nullptr
          ? absl::OkStatus()
          : Expect(*day.site, steps_[plan.step - (status.ok() ? 0 : 1)].state_after);
  disk_.SetHook({});
  RETURN_IF_ERROR(served);
  if (status.ok()) return true;
  ++struck_count_;
  if (absl::StrContains(status.message(), is_full ? "disk is full" : "write its disk"))
    return false;
  return absl::InternalError(absl::StrCat("the cause is not named in: ", status.message()));
}

absl::Status Trials::Recover(Day& day, int step, bool acknowledged) {
  if (day.site == nullptr) RETURN_IF_ERROR(day.Start(fake_.engine()));
  RETURN_IF_ERROR(CheckIntegrity(*day.site->database));
  if (!acknowledged && !Expect(*day.site, steps_[step].state_after).ok()) {
    RETURN_IF_ERROR(Expect(*day.site, steps_[std::max(step - 1, 0)].state_after));
    RETURN_IF_ERROR(Play(day, step, step + 1));
  }
  RETURN_IF_ERROR(Expect(*day.site, steps_[step].state_after));
  for (int next = step + 1; next < step_count(); ++next) {
    RETURN_IF_ERROR(Play(day, next, next + 1));
    RETURN_IF_ERROR(Expect(*day.site, steps_[next].state_after));
  }
  RETURN_IF_ERROR(day.Start(fake_.engine()));
  return Expect(*day.site, steps_.back().state_after);
}

}  // namespace whatsit::server
