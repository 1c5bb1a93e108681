// What the commands that take studies share.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "runner/stored_run.hpp"

namespace netfit::cli {

/// Study files, and the --set options that apply to each.
struct StudyFiles {
  std::vector<std::string> files, overrides;

  void add_to(CLI::App& command);
  /// Reads and checks them all, and shows their notes. Throws InputError.
  std::vector<study::Study> load() const;
};

using runner::resume_command;
using runner::run_folder;

/// On standard error. Unlike fmt::print, it does not throw if that cannot be written.
void show_notes(const std::vector<std::string>& notes);

}  // namespace netfit::cli
