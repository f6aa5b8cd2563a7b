// The command line. No other file includes CLI11, which is slow to compile.

#include <CLI/CLI.hpp>
#include <cstdio>
#include <functional>
#include <limits>
#include <memory>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/usage_error.h"

namespace whatsit::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

// Set to the command that was chosen.
using Action = std::function<absl::Status(const Context&)>;

// Unlike CLI::Range, it refuses NaN and says in words what it wants.
template <typename Number>
CLI::Validator Between(Number low, Number high, const std::string& wanted) {
  const auto check = [=](const std::string& text) {
    Number value = 0;
    bool parsed = false;
    if constexpr (std::is_integral_v<Number>) {
      parsed = absl::SimpleAtoi(text, &value);
    } else {
      parsed = absl::SimpleAtod(text, &value);
    }
    return parsed && value >= low && value <= high ? "" : "\"" + text + "\" is not " + wanted;
  };
  return {check, ""};
}

CLI::Validator Positive() {
  using Limits = std::numeric_limits<double>;
  return Between(Limits::min(), Limits::max(), "a number above zero");
}

// An empty value is most often a shell variable that was never set.
CLI::Option* AddText(CLI::App& command, const std::string& flag, const std::string& placeholder,
                     std::string& value, const std::string& help) {
  const auto check = [](const std::string& text) { return text.empty() ? "it is empty" : ""; };
  return command.add_option(flag, value, help)->type_name(placeholder)->check(check);
}

template <typename Options>
std::pair<CLI::App&, Options&> AddCommand(CLI::App& parent, const std::string& name,
                                          const std::string& help, Action& action,
                                          absl::Status (*run)(const Context&, const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App* command = parent.add_subcommand(name, help)->callback([&action, run, options] {
    action = [run, options](const Context& context) { return run(context, *options); };
  });
  return {*command, *options};
}

CLI::Option* AddInputs(CLI::App& command, InputOptions& inputs) {
  AddText(command, "--pattern", "P", inputs.pattern,
          "Read labels from file names, as in '{instance}_{angle}.jpg'");
  AddText(command, "--depth", "FILE", inputs.depth, "Depth, registered to the one picture");
  AddText(command, "--mask", "FILE", inputs.mask, "An image in which non-zero marks the object");
  AddText(command, "--camera", "FX,FY,CX,CY", inputs.camera, "The pinhole camera, in pixels");
  command
      .add_option("--depth-scale", inputs.depth_metres_per_unit,
                  "Per unit of depth [0.001 for integers, 1 for floats]")
      ->type_name("METRES")
      ->check(Positive());
  return command.add_option("SOURCE", inputs.sources, "A picture, a folder or a CSV manifest")
      ->type_name("")
      ->required();
}

void AddModel(CLI::App& command, std::string& model) {
  AddText(command, "--model", "V", model, "The version or label to ask [the active one]");
}

void DefineAdd(CLI::App& app, Action& action) {
  auto [command, options] = AddCommand(app, "add", "Store views of objects", action, RunAdd);
  AddText(command, "--instance", "NAME", options.inputs.instance, "The object in every picture");
  AddText(command, "--category", "NAME", options.inputs.category, "Its category");
  command.add_flag("--train", options.train, "Then train, so that it is recognised");
  AddInputs(command, options.inputs);
}

void DefineTrain(CLI::App& app, Action& action) {
  auto [command, options] = AddCommand(app, "train", "Make a model of the views", action, RunTrain);
  command.add_flag("--full", options.full, "Train from nothing, even if nothing is new");
  command
      .add_option("--method", options.method, "tree, or the papers' own lai or eigenspace [tree]")
      ->type_name("NAME")
      ->check(CLI::IsMember({"tree", "lai", "eigenspace"}).description(""));
  command.add_flag("--no-activate", options.no_activate, "Leave the active model serving");
  command.add_option("--seed", options.seed, "Seeds every random choice [0]")
      ->type_name("N")
      ->check(Between<uint64_t>(0, UINT64_MAX, "a whole number from 0"));
  command.add_option("--lambda", options.lambda, "The regulariser's weight [from the views]")
      ->type_name("L")
      ->check(Positive());
  command.add_option("--iterations", options.iterations, "Gradient steps [until converged]")
      ->type_name("N")
      ->check(Between(1, INT32_MAX, "a whole number from 1"));
  command.add_flag("--greedy", options.greedy, "Search only the best branch of the tree");
  const std::vector<CLI::Option*> settings = command.get_options();
  CLI::Option* follow =
      command.add_flag("--follow", options.follow, "Watch the running training instead");
  CLI::Option* cancel =
      command.add_flag("--cancel", options.cancel, "Stop the running training instead");
  cancel->excludes(follow);
  for (CLI::Option* setting : settings) {
    if (setting != command.get_help_ptr()) setting->excludes(follow)->excludes(cancel);
  }
}

void DefineRecognize(CLI::App& app, Action& action) {
  auto [command, options] =
      AddCommand(app, "recognize", "Say what pictures show", action, RunRecognize);
  Question& question = options.question;
  AddModel(command, question.model);
  command
      .add_option("--min-confidence", question.min_confidence, "Name objects from this on [0.9]")
      ->type_name("P")
      ->check(Between(0.0, 1.0, "a number from 0 to 1"));
  command.add_option("--candidates", question.max_candidates, "How many guesses to list [3]")
      ->type_name("N")
      ->check(Between(0, 1000, "a whole number from 0 to 1000"));
  AddText(command, "--draw", "DIR", options.draw_folder, "Write annotated pictures there");
  AddInputs(command, options.inputs);
}

void DefineEval(CLI::App& app, Action& action) {
  auto [command, options] =
      AddCommand(app, "eval", "Measure accuracy on labelled pictures", action, RunEval);
  AddModel(command, options.model);
  AddText(command, "--report", "FILE", options.report_file, "Write an HTML report");
  AddInputs(command, options.inputs);
}

// Adds a command whose arguments are all required text.
template <typename Options>
class Verb {
 public:
  Verb(CLI::App& parent, const std::string& name, const std::string& help, Action& action,
       absl::Status (*run)(const Context&, const Options&))
      : command_(AddCommand(parent, name, help, action, run)) {}

  Verb& Takes(const std::string& name, std::string Options::* value, const std::string& help) {
    AddText(command_.first, name, "", command_.second.*value, help)->required();
    return *this;
  }

  void TakesOrEmpty(const std::string& name, std::string Options::* value,
                    const std::string& help) {
    command_.first.add_option(name, command_.second.*value, help)->type_name("")->required();
  }

  void Asks() { command_.first.add_flag("--yes", command_.second.yes, "Do not ask first"); }

 private:
  std::pair<CLI::App&, Options&> command_;
};

void DefineObjects(CLI::App& objects, Action& action) {
  const auto on_object = [&](const char* name, const char* help, auto run) {
    return Verb(objects, name, help, action, run)
        .Takes("NAME", &ObjectOptions::instance, "The object");
  };
  objects.add_subcommand("list", "List them")->callback([&] { action = RunObjectsList; });
  on_object("show", "Show one with its views", RunObjectsShow);
  on_object("rename", "Rename one, at once and in every model", RunObjectsRename)
      .Takes("NEW", &ObjectOptions::new_instance, "Its new name");
  on_object("move", "Move one to another category", RunObjectsMove)
      .TakesOrEmpty("CATEGORY", &ObjectOptions::category, "Its new category, or '' for none");
  on_object("delete", "Delete one for good, from every model", RunObjectsDelete).Asks();
  Verb(objects, "delete-view", "Delete one view", action, RunObjectsDeleteView)
      .Takes("ID", &ObjectOptions::view_id, "The view, as `objects show` lists it")
      .Asks();
}

void DefineModels(CLI::App& models, Action& action) {
  const auto on_model = [&](const char* name, const char* help, auto run) {
    return Verb(models, name, help, action, run)
        .Takes("V", &ModelOptions::model, "A version, a label or `latest`");
  };
  models.add_subcommand("list", "List them")->callback([&] { action = RunModelsList; });
  on_model("show", "Show one with its objects", RunModelsShow);
  on_model("activate", "Pin one, or follow new versions again with `latest`", RunModelsActivate);
  on_model("label", "Point a label at one", RunModelsLabel)
      .Takes("LABEL", &ModelOptions::label, "A word, such as stable or canary");
  Verb(models, "unlabel", "Remove a label", action, RunModelsUnlabel)
      .Takes("LABEL", &ModelOptions::label, "The label");
  on_model("delete", "Delete one", RunModelsDelete).Asks();
  on_model("export", "Write one to a file", RunModelsExport)
      .Takes("FILE", &ModelOptions::file, "The file to write");
  Verb(models, "import", "Store an exported one, without activating it", action, RunModelsImport)
      .Takes("FILE", &ModelOptions::file, "The file to read");
}

void Define(CLI::App& app, Context& context, Action& action) {
  // Commands inherit these three.
  app.fallthrough();
  app.require_subcommand(0, 1);
  app.footer("Every command takes --server and --json.");
  app.set_version_flag("--version", "whatsit " WHATSIT_VERSION);
  AddText(app, "--server", "HOST:PORT", context.server, "The server [" + context.server + "]")
      ->envname("WHATSIT_SERVER");
  app.add_flag("--json", context.json, "Print JSON Lines");
  DefineAdd(app, action);
  DefineTrain(app, action);
  DefineRecognize(app, action);
  DefineEval(app, action);
  DefineObjects(*app.add_subcommand("objects", "The taught objects"), action);
  DefineModels(*app.add_subcommand("models", "The stored models"), action);
  app.add_subcommand("status", "Say what the server holds and is doing")->callback([&] {
    action = RunStatus;
  });
}

int ExplainUsage(const CLI::App& app, absl::string_view cause, Console& console) {
  std::string words = app.get_name();
  for (const CLI::App* command = &app; !command->get_subcommands().empty();) {
    command = command->get_subcommands().front();
    words += " " + command->get_name();
  }
  console.Warn(absl::StrCat(cause, "; see `", words, " --help`"));
  return kWrongUsage;
}

int Run(int argc, char** argv) {
  Console console(stdout, stderr);
  Context context{console};
  Action action = [](const Context&) { return UsageError("a command is missing"); };
  CLI::App app("Teach a whatsit server objects, and ask it what pictures show.", "whatsit");
  Define(app, context, action);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    // An unknown word is the likelier cause of whatever else CLI11 found wrong.
    const std::vector<std::string> unknown = app.remaining(/*recurse=*/true);
    return ExplainUsage(
        app, unknown.empty() ? error.what() : unknown.front() + " is not known here", console);
  }
  const absl::Status status = action(context);
  if (IsUsageError(status)) return ExplainUsage(app, status.message(), console);
  if (!status.ok()) console.Warn(std::string(status.message()));
  if (console.failed()) console.Warn("cannot write to standard output");
  return status.ok() && !console.failed() ? 0 : kFailed;
}

}  // namespace
}  // namespace whatsit::cli

int main(int argc, char** argv) {
  try {
    return whatsit::cli::Run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "whatsit: %s\n", error.what());
    return whatsit::cli::kFailed;
  }
}
