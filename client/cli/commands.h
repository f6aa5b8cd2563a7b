#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/terminal/console.h"

// What each command is told, and the function that does it. A command prints its own results, and
// returns what went wrong, if anything did.

namespace whatsit::cli {

struct Context {
  Console& console;
  std::string server = "127.0.0.1:50051";
  bool json = false;
  std::string ca_file;
  std::string certificate_file;
  std::string key_file;
  std::string token_file;
  bool insecure = false;
};

// The pictures that a command takes. What is set here overrides what a source says.
struct InputOptions {
  std::vector<std::string> sources;
  std::string instance;
  std::string category;
  std::string pattern;
  std::string depth;
  std::string mask;
  // FX,FY,CX,CY.
  std::string camera;
  // X,Y,Z.
  std::string up;
  std::optional<double> depth_metres_per_unit;
};

struct AddOptions {
  InputOptions inputs;
  // "cw", "ccw" or empty.
  std::string turntable;
  bool train = false;
};

struct TrainOptions {
  std::string method = "tree";
  bool full = false;
  bool no_activate = false;
  uint64_t seed = 0;
  std::optional<double> lambda;
  std::optional<int> iterations;
  bool greedy = false;
  // Each concerns the training that is running, and goes with no other option.
  bool follow = false;
  bool cancel = false;
};

// What is asked about each picture. The server has the defaults.
struct Question {
  std::string model;
  std::optional<float> min_confidence;
  std::optional<int> max_candidates;
  bool scene = false;
  // Asks for outlines and best views too.
  bool for_drawing = false;
};

struct RecognizeOptions {
  InputOptions inputs;
  Question question;
  std::string draw_folder;
};

struct EvalOptions {
  InputOptions inputs;
  std::string model;
  bool scene = false;
  std::string report_file;
};

struct WatchOptions : RecognizeOptions {
  bool when_still = false;
};

struct BackupOptions {
  std::string file;
  bool yes = false;
};

struct CredentialsOptions {
  std::string folder;
  std::vector<std::string> hosts;
  std::vector<std::string> robots;
  std::vector<std::string> operators;
};

// Each `objects` command reads the parts that it needs.
struct ObjectOptions {
  std::string instance;
  std::string new_instance;
  std::string category;
  std::string view_id;
  bool yes = false;
};

// And so does each `models` command.
struct ModelOptions {
  std::string model;
  std::string label;
  std::string file;
  bool yes = false;
};

absl::Status RunAdd(const Context& context, const AddOptions& options);
absl::Status RunTrain(const Context& context, const TrainOptions& options);
absl::Status RunRecognize(const Context& context, const RecognizeOptions& options);
absl::Status RunEval(const Context& context, const EvalOptions& options);
absl::Status RunWatch(const Context& context, const WatchOptions& options);
absl::Status RunStatus(const Context& context);
absl::Status RunBackup(const Context& context, const BackupOptions& options);
absl::Status RunRestore(const Context& context, const BackupOptions& options);
absl::Status RunCredentials(const Context& context, const CredentialsOptions& options);

absl::Status RunObjectsList(const Context& context);
absl::Status RunObjectsShow(const Context& context, const ObjectOptions& options);
absl::Status RunObjectsRename(const Context& context, const ObjectOptions& options);
absl::Status RunObjectsMove(const Context& context, const ObjectOptions& options);
absl::Status RunObjectsDelete(const Context& context, const ObjectOptions& options);
absl::Status RunObjectsDeleteView(const Context& context, const ObjectOptions& options);

absl::Status RunModelsList(const Context& context);
absl::Status RunModelsShow(const Context& context, const ModelOptions& options);
absl::Status RunModelsActivate(const Context& context, const ModelOptions& options);
absl::Status RunModelsLabel(const Context& context, const ModelOptions& options);
absl::Status RunModelsUnlabel(const Context& context, const ModelOptions& options);
absl::Status RunModelsDelete(const Context& context, const ModelOptions& options);
absl::Status RunModelsExport(const Context& context, const ModelOptions& options);
absl::Status RunModelsImport(const Context& context, const ModelOptions& options);

}  // namespace whatsit::cli
