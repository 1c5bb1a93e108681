#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/commands.hpp"

namespace netfit::cli {

/// The options --out and --results, which say where each study's folder is.
struct Destination {
  std::optional<std::string> out, results;

  void add_to(CLI::App& command);
  /// Throws InputError if the options do not suit so many studies.
  void check(std::size_t studies) const;
  std::filesystem::path folder_of(const std::string& study_name) const;
};

}  // namespace netfit::cli
