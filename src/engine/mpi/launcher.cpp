#include "engine/mpi/launcher.hpp"

#include <cstdlib>

#include "core/numbers.hpp"
#include "engine/engine.hpp"

namespace netfit::engine {
namespace {

std::optional<std::int64_t> count_in_environment(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? std::nullopt : parse_count(text);
}

}  // namespace

std::optional<std::size_t> launcher_rank() {
  // Slurm's own variables prove nothing: they are also set for a batch script and all it runs.
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}) {
    if (const auto rank = count_in_environment(variable)) return static_cast<std::size_t>(*rank);
  }
  return std::nullopt;
}

bool is_second_unconnected_copy() {
  return !launcher_rank() && count_in_environment("SLURM_PROCID") == 1;
}

bool is_worker_rank() { return launcher_rank().value_or(0) != 0; }

}  // namespace netfit::engine
