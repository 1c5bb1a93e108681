#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "cli/commands.hpp"
#include "cli/version.hpp"
#include "core/complain.hpp"
#include "engine/engine.hpp"

namespace netfit::cli {
namespace {

void define_commands([[maybe_unused]] Command& root) {
  // Studies.
  add_run(root);
  add_resume(root);
  add_plan(root);
  add_status(root);
  add_export(root);

  // Data.
  add_measure(root);

  // Models.
  add_eval(root);
  add_grow(root);
  add_models(root);

  // Clusters.
  add_slurm(root);

  // Pictures.
  add_report(root);
}

ExitStatus run_program(int argc, char** argv) {
  try {
    return Command::dispatch(argc, argv, version_text, define_commands);
  } catch (const UsageError&) {
    // Rank 0 reports it, and mpirun would kill rank 0 first if another rank failed.
    if (engine::is_worker_rank()) return ExitStatus::done;
    throw;
  }
}

}  // namespace
}  // namespace netfit::cli

int main(int argc, char** argv) {
  auto status = netfit::run_or_complain([&] { return netfit::cli::run_program(argc, argv); });
  const bool output_lost = std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
  // A batch script must still learn of a stop, or it would not requeue the job.
  if (output_lost && status != netfit::ExitStatus::stopped) {
    status = netfit::complain(netfit::ExitStatus::failure, "cannot write the output");
  }
  // After a stop, threads may still be inside long tasks, so no destructor may run.
  std::_Exit(static_cast<int>(status));
}
