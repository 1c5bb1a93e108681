#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "models/model.hpp"

/// What `eval` and `grow` share.
namespace netfit::cli::modelling {

/// For each of a model's parameters, the value given on the command line.
using Settings = std::vector<std::optional<double>>;

inline constexpr std::int64_t most_replicates = 1'000'000'000;

/// A model at one point, with all that fixes its networks.
struct Point {
  const models::Model* model = nullptr;
  std::vector<double> values;
  std::uint64_t seed = 1;
  std::int64_t max_edges = models::default_max_edges;

  Random stream(std::int64_t replicate) const { return point_stream(seed, values, replicate); }
  std::optional<std::string> refusal(std::int64_t size) const;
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
Settings parse_settings(const models::Model& model, std::span<const std::string> words);

}  // namespace netfit::cli::modelling
