#include "client/cli/grammar.h"

#include <cstdint>
#include <memory>
#include <utility>

#include "client/cli/setters.h"

namespace whatsit::cli {
namespace {

// The program, or a word such as `objects`, below which commands stand.
class Group {
 public:
  Group(Command command, Action& action) : command_(command), action_(action) {}

  Group AddGroup(const char* name, const char* help) const {
    return {command_.Add(name, help), action_};
  }

  void Add(const char* name, const char* help, absl::Status (*run)(const Context&)) const {
    command_.Add(name, help, [&action = action_, run] { action = run; });
  }

  // Returns the command, and the options that `run` will get.
  template <typename Options>
  std::pair<Command, Options&> Add(const char* name, const char* help,
                                   absl::Status (*run)(const Context&, const Options&)) const {
    const auto options = std::make_shared<Options>();
    const auto choose = [&action = action_, run, options] {
      action = [run, options](const Context& context) { return run(context, *options); };
    };
    return {command_.Add(name, help, choose), *options};
  }

 private:
  Command command_;
  Action& action_;
};

void TakeFrameOptions(Command command, InputOptions& inputs) {
  command.Value("--depth", "FILE", Text(inputs.depth), "Depth, registered to the one picture");
  command.Value("--depth-scale", "METRES", Positive(inputs.depth_metres_per_unit),
                "Per unit of depth [0.001 for integers, 1 for floats]");
  command.Value("--mask", "FILE", Text(inputs.mask), "An image in which non-zero marks the object");
  command.Value("--camera", "FX,FY,CX,CY", Text(inputs.camera), "The pinhole camera, in pixels");
  command.Value("--up", "X,Y,Z", Text(inputs.up), "Against gravity; 0,-1,0 for a level camera");
}

void TakeSources(Command command, InputOptions& inputs) {
  command.Value("--pattern", "P", Text(inputs.pattern),
                "Read labels from file names, as in '{instance}_{angle}.jpg'");
  TakeFrameOptions(command, inputs);
  command.Values("SOURCE", "", inputs.sources, "A picture, a video, a folder or a CSV manifest");
}

void TakeModel(Command command, std::string& model) {
  command.Value("--model", "V", Text(model), "The version or label to ask [the active one]");
}

void TakeQuestion(Command command, Question& question, std::string& draw_folder) {
  TakeModel(command, question.model);
  command.Value("--min-confidence", "P",
                Between(question.min_confidence, 0.0, 1.0, "a number from 0 to 1"),
                "Name objects from this on [0.9]");
  command.Value("--candidates", "N",
                Between(question.max_candidates, 0, 1000, "a whole number from 0 to 1000"),
                "How many guesses to list [3]");
  command.Value("--draw", "DIR", Text(draw_folder), "Write annotated pictures there");
}

void TakeYes(Command command, bool& yes) { command.Flag("--yes", yes, "Do not ask first"); }

void DefineAdd(const Group& program) {
  auto [command, options] = program.Add("add", "Store views of objects", RunAdd);
  command.Value("--instance", "NAME", Text(options.inputs.instance), "The object in every picture");
  command.Value("--category", "NAME", Text(options.inputs.category), "Its category");
  command.Value("--turntable", "cw|ccw", OneOf(options.turntable, {"cw", "ccw"}),
                "Each video or folder is one revolution, this way as seen from above");
  command.Flag("--train", options.train, "Then train, so that it is recognised");
  TakeSources(command, options.inputs);
}

void DefineTrain(const Group& program) {
  auto [command, options] = program.Add("train", "Make a model of the views", RunTrain);
  command.Flag("--full", options.full, "Train from nothing, even if nothing is new");
  command.Value("--method", "NAME", OneOf(options.method, {"tree", "lai", "eigenspace"}),
                "tree, or the papers' own lai or eigenspace [tree]");
  command.Flag("--no-activate", options.no_activate, "Leave the active model serving");
  command.Value("--seed", "N",
                Between(options.seed, uint64_t{0}, UINT64_MAX, "a whole number from 0"),
                "Seeds every random choice [0]");
  command.Value("--lambda", "L", Positive(options.lambda),
                "The regulariser's weight [from the views]");
  command.Value("--iterations", "N",
                Between(options.iterations, 1, INT32_MAX, "a whole number from 1"),
                "Gradient steps [until converged]");
  command.Flag("--greedy", options.greedy, "Search only the best branch of the tree");
  command.Flag("--follow", options.follow, "Watch the running training instead");
  command.Flag("--cancel", options.cancel, "Stop the running training instead");
  command.ExcludeAllOthers("--follow");
  command.ExcludeAllOthers("--cancel");
}

void DefineRecognize(const Group& program) {
  auto [command, options] = program.Add("recognize", "Say what pictures show", RunRecognize);
  command.Flag("--scene", options.question.scene, "Find the objects; ignore boxes and masks");
  TakeQuestion(command, options.question, options.draw_folder);
  TakeSources(command, options.inputs);
}

void DefineEval(const Group& program) {
  auto [command, options] = program.Add("eval", "Measure accuracy on labelled pictures", RunEval);
  command.Flag("--scene", options.scene, "Find the objects; boxes and masks are the truth");
  TakeModel(command, options.model);
  command.Value("--report", "FILE", Text(options.report_file), "Write an HTML report");
  TakeSources(command, options.inputs);
}

void DefineWatch(const Group& program) {
  auto [command, options] = program.Add("watch", "Find objects in a stream of frames", RunWatch);
  command.Flag("--when-still", options.when_still, "Answer only when a change has come to rest");
  command.Flag("--scene", options.question.scene, "Find the objects, as watch always does");
  TakeQuestion(command, options.question, options.draw_folder);
  TakeFrameOptions(command, options.inputs);
  command.Value("SOURCE", "", Text(options.inputs.sources.emplace_back()),
                "A camera (0 or /dev/video0), a video, a folder or a CSV manifest");
}

void DefineObjects(const Group& objects) {
  const auto on_object = [&](const char* name, const char* help, auto run) {
    auto added = objects.Add(name, help, run);
    added.first.Value("NAME", "", Text(added.second.instance), "The object");
    return added;
  };
  objects.Add("list", "List them", RunObjectsList);
  on_object("show", "Show one with its views", RunObjectsShow);
  auto [rename, renaming] =
      on_object("rename", "Rename one, at once and in every model", RunObjectsRename);
  rename.Value("NEW", "", Text(renaming.new_instance), "Its new name");
  auto [move, moving] = on_object("move", "Move one to another category", RunObjectsMove);
  move.Value("CATEGORY", "", AnyText(moving.category), "Its new category, or '' for none");
  auto [erase, erasing] =
      on_object("delete", "Delete one for good, from every model", RunObjectsDelete);
  TakeYes(erase, erasing.yes);
  auto [drop, dropping] = objects.Add("delete-view", "Delete one view", RunObjectsDeleteView);
  drop.Value("ID", "", Text(dropping.view_id), "The view, as `objects show` lists it");
  TakeYes(drop, dropping.yes);
}

void DefineModels(const Group& models) {
  const auto on_model = [&](const char* name, const char* help, auto run) {
    auto added = models.Add(name, help, run);
    added.first.Value("V", "", Text(added.second.model), "A version, a label or `latest`");
    return added;
  };
  models.Add("list", "List them", RunModelsList);
  on_model("show", "Show one with its objects", RunModelsShow);
  on_model("activate", "Pin one, or follow new versions again with `latest`", RunModelsActivate);
  auto [label, labelling] = on_model("label", "Point a label at one", RunModelsLabel);
  label.Value("LABEL", "", Text(labelling.label), "A word, such as stable or canary");
  auto [unlabel, unlabelling] = models.Add("unlabel", "Remove a label", RunModelsUnlabel);
  unlabel.Value("LABEL", "", Text(unlabelling.label), "The label");
  auto [erase, erasing] = on_model("delete", "Delete one", RunModelsDelete);
  TakeYes(erase, erasing.yes);
  auto [write, writing] = on_model("export", "Write one to a file", RunModelsExport);
  write.Value("FILE", "", Text(writing.file), "The file to write");
  auto [read, reading] =
      models.Add("import", "Store an exported one, without activating it", RunModelsImport);
  read.Value("FILE", "", Text(reading.file), "The file to read");
}

void DefineBackups(const Group& program) {
  auto [backup, saving] = program.Add("backup", "Write all the server's data to a file", RunBackup);
  backup.Value("FILE", "", Text(saving.file), "The file to write");
  auto [restore, restoring] =
      program.Add("restore", "Replace the server's data by a backup", RunRestore);
  restore.Value("FILE", "", Text(restoring.file), "The file to read");
  TakeYes(restore, restoring.yes);
}

void DefineCredentials(const Group& program) {
  auto [command, options] = program.Add(
      "credentials", "Make a fleet's certificates and tokens, or add to them", RunCredentials);
  command.Value("DIR", "", Text(options.folder), "The folder that keeps them");
  command.Values("--host", "HOST", options.hosts,
                 "A name or address of the server [this machine's name]");
  command.Values("--robot", "NAME", options.robots, "A client that may recognise and read");
  command.Values("--operator", "NAME", options.operators, "A client that may do everything");
}

void TakeGlobalOptions(Command program, Context& context) {
  program.Value("--server", "HOST:PORT", Text(context.server),
                "The server [" + context.server + "]");
  program.DefaultFromEnvironment("--server", "WHATSIT_SERVER");
  program.Flag("--json", context.json, "Print JSON Lines");
  program.Value("--ca", "F", Text(context.ca_file), "Use TLS, and trust this authority");
  program.Value("--cert", "F", Text(context.certificate_file), "Your certificate, for mutual TLS");
  program.Value("--key", "F", Text(context.key_file), "Its private key");
  program.Value("--token-file", "F", Text(context.token_file), "The file that holds your token");
  program.Flag("--insecure", context.insecure, "Send the token to another machine without TLS");
}

}  // namespace

void DefineCommands(Command program, Context& context, Action& action) {
  TakeGlobalOptions(program, context);
  const Group top(program, action);
  DefineAdd(top);
  DefineTrain(top);
  DefineRecognize(top);
  DefineEval(top);
  DefineWatch(top);
  DefineObjects(top.AddGroup("objects", "The taught objects"));
  DefineModels(top.AddGroup("models", "The stored models"));
  top.Add("status", "Say what the server holds and is doing", RunStatus);
  DefineBackups(top);
  DefineCredentials(top);
}

}  // namespace whatsit::cli
