#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

// A narrow face on CLI11, which is too slow to compile for more than one file to include.

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace whatsit::cli {

// A handle on the program or one of its commands. The variables given to it must last through the
// parse. Names that start with "--" are options, and the others required arguments.
class Command {
 public:
  // Stores a value, or fails with what is wrong with it.
  using Setter = std::function<absl::Status(const std::string&)>;

  explicit Command(CLI::App& app) : app_(&app) {}

  // `on_chosen` runs after a successful parse. The options above it may also follow it.
  Command Add(const std::string& name, const std::string& help,
              std::function<void()> on_chosen = {}) const;

  void Flag(const std::string& name, bool& value, const std::string& help) const;
  // `placeholder` stands for an option's value in the help.
  void Value(const std::string& name, const std::string& placeholder, Setter set,
             const std::string& help) const;
  // An option may be repeated, and an argument takes all the words that are left.
  void Values(const std::string& name, const std::string& placeholder,
              std::vector<std::string>& values, const std::string& help) const;

  // These refine an option that has been defined.
  void DefaultFromEnvironment(const std::string& name, const std::string& variable) const;
  void ExcludeAllOthers(const std::string& name) const;

 private:
  CLI::App* app_;
};

class Parser {
 public:
  Parser(const std::string& name, const std::string& version, const std::string& help,
         const std::string& footer);
  ~Parser();

  Command program() const { return Command(*app_); }

  // False if help or the version was asked for, and has been printed. A failure is a UsageError.
  absl::StatusOr<bool> Parse(int argc, char** argv);

  // As far as the parse has come: "whatsit objects".
  std::string ChosenCommand() const;

 private:
  std::unique_ptr<CLI::App> app_;
};

}  // namespace whatsit::cli
