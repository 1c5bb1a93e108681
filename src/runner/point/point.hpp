// What `eval` and `grow` share, on the command line and in Python.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runner/stored_run.hpp"

namespace netfit::runner {

/// Values arrive as text, so that netfit's own rules for numbers apply.
using Option = std::optional<std::string>;

inline constexpr std::int64_t most_replicates = 1'000'000'000;

/// A model at one point, with all that fixes its networks.
struct Point {
  evaluate::Setup setup;
  Numbers values;
  Texts notes;  ///< what the user should know about how it was read
  Numbers at;   ///< the values of the model's variable, if a study gave them
};

/// `MODEL NAME=VALUE...`, `--seed` and `--max-edges`. The model may be a study file.
struct PointOptions {
  std::vector<std::string> words;
  Option seed, max_edges;

  /// Fills in the defaults. `with_places` also reads a study's sizes, which may take its target.
  /// Throws InputError.
  Point point(bool with_places = false) const;
  /// Applies `--seed` and `--max-edges`, where given.
  void apply_options(Point& point) const;
};

/// Whether the word names a study file rather than a built-in model.
bool is_study_file(const std::string& word);

/// Reads `NAME=VALUE` words. Throws InputError.
Settings parse_settings(const models::Model& model, std::span<const std::string> words);

}  // namespace netfit::runner
