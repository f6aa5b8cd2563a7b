#include "client/cli/parser.h"

#include <CLI/CLI.hpp>
#include <utility>

#include "client/cli/usage_error.h"

namespace whatsit::cli {

Command Command::Add(const std::string& name, const std::string& help,
                     std::function<void()> on_chosen) const {
  return Command(*app_->add_subcommand(name, help)->callback(std::move(on_chosen)));
}

void Command::Flag(const std::string& name, bool& value, const std::string& help) const {
  app_->add_flag(name, value, help);
}

void Command::Value(const std::string& name, const std::string& placeholder, Setter set,
                    const std::string& help) const {
  const auto set_or_throw = [name, set = std::move(set)](const std::string& text) {
    const absl::Status status = set(text);
    if (!status.ok()) throw CLI::ValidationError(name, std::string(status.message()));
  };
  CLI::Option* option = app_->add_option_function<std::string>(name, set_or_throw, help);
  option->type_name(placeholder)->required(option->get_positional());
}

void Command::Values(const std::string& name, const std::string& placeholder,
                     std::vector<std::string>& values, const std::string& help) const {
  CLI::Option* option = app_->add_option(name, values, help)->type_name(placeholder);
  option->required(option->get_positional())->allow_extra_args(option->get_positional());
}

void Command::DefaultFromEnvironment(const std::string& name, const std::string& variable) const {
  app_->get_option(name)->envname(variable);
}

void Command::ExcludeAllOthers(const std::string& name) const {
  CLI::Option* lone = app_->get_option(name);
  for (CLI::Option* other : app_->get_options()) {
    if (other != lone && other != app_->get_help_ptr()) other->excludes(lone);
  }
}

Parser::Parser(const std::string& name, const std::string& version, const std::string& help,
               const std::string& footer)
    : app_(std::make_unique<CLI::App>(help, name)) {
  // Commands inherit these three.
  app_->fallthrough();
  app_->require_subcommand(0, 1);
  app_->footer(footer);
  app_->set_version_flag("--version", name + " " + version);
}

Parser::~Parser() = default;

absl::StatusOr<bool> Parser::Parse(int argc, char** argv) {
  try {
    app_->parse(argc, argv);
    return true;
  } catch (const CLI::Success& help) {
    app_->exit(help);
    return false;
  } catch (const CLI::ParseError& error) {
    // An unknown word is the likelier cause of whatever else CLI11 found wrong.
    const std::vector<std::string> unknown = app_->remaining(/*recurse=*/true);
    return UsageError(unknown.empty() ? error.what() : unknown.front() + " is not known here");
  }
}

std::string Parser::ChosenCommand() const {
  std::string words = app_->get_name();
  for (const CLI::App* command = app_.get(); !command->get_subcommands().empty();) {
    command = command->get_subcommands().front();
    words += " " + command->get_name();
  }
  return words;
}

}  // namespace whatsit::cli
