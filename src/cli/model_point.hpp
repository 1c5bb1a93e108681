#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "runner/stored_run.hpp"

/// What `eval` and `grow` share.
namespace netfit::cli {

inline constexpr std::int64_t most_replicates = 1'000'000'000;

/// A model at one point, with all that fixes its networks.
struct Point {
  evaluate::Setup setup;
  Numbers values;
};

/// `MODEL NAME=VALUE...`, `--seed` and `--max-edges`.
struct PointArguments {
  std::vector<std::string> words;
  Option seed, max_edges;

  void add_to(CLI::App& command);
  /// Fills in the defaults. Throws InputError.
  Point point() const;
  /// Applies `--seed` and `--max-edges`, where given.
  void apply_options(Point& point) const;
};

/// Reads `NAME=VALUE` words. Throws InputError.
runner::Settings parse_settings(const models::Model& model, std::span<const std::string> words);

}  // namespace netfit::cli
