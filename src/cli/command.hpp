#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace netfit::cli {

/// A command line that cannot be parsed.
class UsageError : public InputError {
 public:
  using InputError::InputError;
};

/// A command and its options. A name without leading dashes is positional. Values arrive as text,
/// so that netfit's own rules for numbers apply. Bound variables must outlive the parse.
class Command {
 public:
  /// `example` is shown under --help, one command a line.
  Command subcommand(const std::string& name, const std::string& summary,
                     const std::string& example);

  void flag(const std::string& name, bool& given, const std::string& help);
  void required(const std::string& name, const std::string& value_name, std::string& value,
                const std::string& help);
  void optional(const std::string& name, const std::string& value_name,
                std::optional<std::string>& value, const std::string& help);
  /// Several positionals, or an option that may be repeated.
  void many(const std::string& name, const std::string& value_name,
            std::vector<std::string>& values, const std::string& help, bool needed = false);

  void action(std::function<ExitStatus()> run);

  /// Parses the command line against what `define` adds, and runs the chosen action.
  static ExitStatus dispatch(int argc, char** argv, const std::function<std::string()>& version,
                             const std::function<void(Command&)>& define);

 private:
  struct Parser;
  explicit Command(std::shared_ptr<Parser> parser) : parser_(std::move(parser)) {}
  std::shared_ptr<Parser> parser_;
};

}  // namespace netfit::cli
