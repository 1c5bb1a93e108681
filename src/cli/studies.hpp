// What the commands that take studies share.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "study/study.hpp"

namespace netfit::cli {

/// Study files, and the --set options that apply to each.
struct StudyFiles {
  std::vector<std::string> files, overrides;

  void add_to(CLI::App& command);
  /// Reads and checks them all, and shows their notes. Throws InputError.
  std::vector<study::Study> load() const;
};

/// A run's folder, given as itself or as its checkpoint.yaml.
std::filesystem::path run_folder(const std::string& argument);

/// The command that continues the runs in these folders.
std::string resume_command(const std::vector<std::filesystem::path>& folders);

/// On standard error. Unlike fmt::print, it does not throw if that cannot be written.
void show_notes(const std::vector<std::string>& notes);

}  // namespace netfit::cli
