#include "cli/command.hpp"

#include <CLI/CLI.hpp>

#include "core/suggest.hpp"

namespace netfit::cli {

struct Command::Parser {
  CLI::App* app;
  std::function<ExitStatus()>* chosen;
};

namespace {

/// CLI11 would only say that a subcommand is required.
void refuse_unknown_command(const CLI::App& root, int argc, char** argv) {
  const CLI::App* app = &root;
  for (int i = 1; i < argc && argv[i][0] != '-'; ++i) {
    const auto commands = app->get_subcommands({});
    if (commands.empty()) return;
    std::vector<std::string> names;
    app = nullptr;
    for (const auto* command : commands) {
      names.push_back(command->get_name());
      if (names.back() == argv[i]) app = command;
    }
    if (app == nullptr) {
      throw UsageError("unknown command '" + std::string(argv[i]) + "'; " +
                       suggest(argv[i], names));
    }
  }
}

}  // namespace

Command Command::subcommand(const std::string& name, const std::string& summary,
                            const std::string& example) {
  parser_->app->require_subcommand(1);
  auto* app = parser_->app->add_subcommand(name, summary);
  app->require_subcommand(0);
  std::string footer = "Example:\n  ";
  for (const char letter : example) footer += letter == '\n' ? "\n  " : std::string(1, letter);
  app->footer(footer);
  return Command(std::make_shared<Parser>(Parser{app, parser_->chosen}));
}

void Command::flag(const std::string& name, bool& given, const std::string& help) {
  parser_->app->add_flag(name, given, help);
}

void Command::required(const std::string& name, const std::string& value_name, std::string& value,
                       const std::string& help) {
  parser_->app->add_option(name, value, help)->type_name(value_name)->required();
}

void Command::optional(const std::string& name, const std::string& value_name,
                       std::optional<std::string>& value, const std::string& help) {
  const auto keep = [&value](const std::string& text) { value = text; };
  parser_->app->add_option_function<std::string>(name, keep, help)->type_name(value_name);
}

void Command::many(const std::string& name, const std::string& value_name,
                   std::vector<std::string>& values, const std::string& help, bool needed) {
  auto* option = parser_->app->add_option(name, values, help);
  option->type_name(value_name)->required(needed);
  if (name.starts_with('-')) option->allow_extra_args(false);
}

void Command::action(std::function<ExitStatus()> run) {
  parser_->app->callback([chosen = parser_->chosen, run = std::move(run)] { *chosen = run; });
}

ExitStatus Command::dispatch(int argc, char** argv, const std::function<std::string()>& version,
                             const std::function<void(Command&)>& define) {
  CLI::App app("Sweeps and fits network-growth models.", "netfit");
  app.set_version_flag("--version", version, "Print the version, libraries and vector path");
  app.footer("Example:\n  mpirun -n 2 netfit run fitting/hep-th.yaml");
  std::function<ExitStatus()> chosen;
  Command root(std::make_shared<Parser>(Parser{&app, &chosen}));
  define(root);
  refuse_unknown_command(app, argc, argv);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + "; see --help");
  }
  return chosen();
}

}  // namespace netfit::cli
