#include "engine/mpi/launcher.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string_view>

#include "core/numbers.hpp"
#include "engine/engine.hpp"

namespace netfit::engine {
namespace {

std::optional<std::int64_t> count_in_environment(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? std::nullopt : parse_count(text);
}

/// Whether the variables of PMIx or PMI come from srun, and not from an mpirun within its step.
bool srun_set_the_rank() {
  if (const char* space = std::getenv("PMIX_NAMESPACE")) {
    return std::string_view(space).starts_with("slurm.");
  }
  const char* hydra = std::getenv("MPI_LOCALNRANKS");
  return std::getenv("SLURM_STEP_NUM_TASKS") != nullptr && hydra == nullptr;
}

/// The shell of `srun --pty` is the task. What is typed there inherits its rank and its terminal.
bool typed_in_srun_shell() {
  return std::getenv("SLURM_PTY_PORT") != nullptr &&
         count_in_environment("SLURM_TASK_PID") != getpid() && std::ifstream("/dev/tty").is_open();
}

}  // namespace

std::optional<std::size_t> launcher_rank() {
  if (const auto rank = count_in_environment("OMPI_COMM_WORLD_RANK")) return *rank;
  // A task can join MPI only once, and a lone one, which is often a shell, has no need to.
  if (srun_set_the_rank() && (!has_srun_siblings() || typed_in_srun_shell())) return std::nullopt;
  // Slurm's own variables prove nothing: they are also set for a batch script and all it runs.
  for (const char* variable : {"PMIX_RANK", "PMI_RANK"}) {
    if (const auto rank = count_in_environment(variable)) return *rank;
  }
  return std::nullopt;
}

bool has_srun_siblings() {
  return std::getenv("OMPI_COMM_WORLD_RANK") == nullptr && srun_set_the_rank() &&
         count_in_environment("SLURM_STEP_NUM_TASKS") != 1;
}

bool is_second_unconnected_copy() {
  return !launcher_rank() && count_in_environment("SLURM_PROCID") == 1;
}

bool is_worker_rank() { return launcher_rank().value_or(0) != 0; }

}  // namespace netfit::engine
