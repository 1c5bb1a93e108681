#include "engine/launch.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "core/complain.hpp"
#include "core/cores.hpp"
#include "engine/mpi/launcher.hpp"
#include "engine/mpi/ranks.hpp"
#include "engine/mpi/worker_rank.hpp"
#include "engine/run.hpp"
#include "engine/signals.hpp"

namespace netfit::engine {
namespace {

class RankZero final : public Master {
 public:
  RankZero(Transport& transport, EvaluatorFactory factory)
      : ranks(transport), factory_(std::move(factory)) {}

  Ending run(const Options& options, const std::vector<TaskSource*>& sources,
             const Hooks& hooks) override {
    const int threads = options.threads.value_or(launcher_rank() ? 1 : allowed_cores());
    if (threads < 1) throw InputError("--threads must be at least 1");
    if (launcher_rank() && threads > allowed_cores() && hooks.note) {
      hooks.note(
          fmt::format("warning: {} threads share the {} core(s) that rank 0 may use; give "
                      "mpirun --bind-to none, or srun --cpus-per-task",
                      threads, allowed_cores()));
    }
    const auto local = static_cast<std::size_t>(threads);
    const Tuning tuning(local, local * ranks.count());
    return run_sources(ranks, {tuning, options.time_limit, factory_, sources, hooks});
  }

  Ranks ranks;

 private:
  EvaluatorFactory factory_;
};

/// MPI_Finalize waits for every rank, and for ever if one is gone. All is saved by now.
void leave_soon_in_any_case(ExitStatus status) {
  const std::chrono::seconds patience(status == ExitStatus::stopped ? 5 : 60);
  std::fflush(stdout);
  std::thread([status, patience] {
    std::this_thread::sleep_for(patience);
    std::_Exit(static_cast<int>(status));
  }).detach();
}

ExitStatus launch_alone(const Program& program) {
  Transport nobody;
  const ExitStatus status = run_rank(nobody, program);
  if (status == ExitStatus::bad_input && is_second_unconnected_copy()) {
    complain(status, "srun started separate copies; for one run on all tasks use srun --mpi=pmix");
  }
  return status;
}

}  // namespace

std::unique_ptr<Master> local_master(EvaluatorFactory factory) {
  static Transport nobody;
  return std::make_unique<RankZero>(nobody, std::move(factory));
}

ExitStatus run_rank(Transport& transport, const Program& program) {
  if (transport.rank() != 0) {
    serve(transport, program.build, program.factory);
    // Any other status would hide that of rank 0.
    program.leaving(ExitStatus::done);
    return ExitStatus::done;
  }
  RankZero master(transport, program.factory);
  const ExitStatus status = run_or_complain([&] {
    master.ranks.check_builds(program.build);
    return program.lead(master);
  });
  program.leaving(status);
  master.ranks.dismiss();
  return status;
}

ExitStatus launch(const std::string& build, const EvaluatorFactory& factory,
                  const std::function<ExitStatus(Master&)>& lead) {
  catch_stop_signals();
  if (!launcher_rank()) return launch_alone({build, factory, lead});
  const auto transport = connect_by_mpi();
  if (transport->rank() != launcher_rank()) {
    return complain(ExitStatus::failure,
                    "the launcher belongs to another MPI than netfit was built with");
  }
  try {
    return run_rank(*transport, {build, factory, lead, leave_soon_in_any_case});
  } catch (const std::exception& error) {
    // Finalising would wait for the others. This way the launcher ends them, and the master saves.
    complain(ExitStatus::failure, fmt::format("rank {}: {}", transport->rank(), error.what()));
    std::_Exit(static_cast<int>(ExitStatus::failure));
  }
}

}  // namespace netfit::engine
