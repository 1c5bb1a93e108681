#include "cli/model_point.hpp"

#include <fmt/core.h>

namespace netfit::cli {

void add_point_options(CLI::App& command, runner::PointOptions& given) {
  command
      .add_option("point", given.words,
                  "A model that `netfit models` lists, or a study file, and its parameters")
      ->type_name("MODEL NAME=VALUE");
  command.add_option("--seed", given.seed, "The seed of the random numbers (1)")->type_name("X");
  command
      .add_option("--max-edges", given.max_edges,
                  fmt::format("Refuse a network that is expected to hold more edges ({})",
                              models::default_max_edges))
      ->type_name("E");
}

}  // namespace netfit::cli
