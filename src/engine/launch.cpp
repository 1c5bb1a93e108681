#include "engine/launch.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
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
  const std::chrono::seconds patience(status == ExitStatus::stopped ? 5 : 45);
  std::fflush(stdout);
  std::thread([status, patience] {
    std::this_thread::sleep_for(patience);
    std::_Exit(static_cast<int>(status));
  }).detach();
}

/// A batch script learns in this way that MPI started, and later the status, since its launcher
/// may hang on a sick node.
void tell_batch_script(const std::string& word) {
  if (const char* file = std::getenv("NETFIT_STATUS_FILE")) std::ofstream(file) << word << '\n';
}

/// Finalising would wait for a silent rank, so then the launcher is told to end them all.
void end_ranks(Transport& transport, Ranks& ranks, ExitStatus status) {
  const double patience = status == ExitStatus::stopped ? 2 : Tuning::silent_seconds;
  const std::vector<std::size_t> silent = ranks.roll_call(patience);
  for (const std::size_t rank : silent) note(ranks.name(rank) + " does not answer");
  if (!silent.empty()) {
    note(fmt::format("ending the ranks through MPI_Abort; the run's status is {}",
                     static_cast<int>(status)));
    transport.abort(status);
  }
  ranks.dismiss();
}

ExitStatus launch_alone(const Program& program) {
  Transport nobody;
  tell_batch_script("alone");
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
    if (master.ranks.check_builds(program.build, Tuning::silent_seconds)) program.joined();
    return program.lead(master);
  });
  program.leaving(status);
  end_ranks(transport, master.ranks, status);
  return status;
}

ExitStatus launch(const std::string& build, const EvaluatorFactory& factory,
                  const std::function<ExitStatus(Master&)>& lead) {
  catch_stop_signals();
  if (!launcher_rank()) return launch_alone({build, factory, lead});
  std::unique_ptr<Transport> transport;
  keep_stop_signals_through([&] { transport = connect_by_mpi(); });
  if (transport->rank() != launcher_rank() || (has_srun_siblings() && transport->ranks() == 1)) {
    return complain(ExitStatus::failure,
                    "the launcher did not connect the ranks; use the mpirun of the MPI that netfit "
                    "was built with, or srun --mpi=pmix");
  }
  bool all_joined = false;
  const auto joined = [&] {
    all_joined = true;
    tell_batch_script("started");
  };
  const auto leaving = [&](ExitStatus status) {
    if (all_joined) tell_batch_script(std::to_string(static_cast<int>(status)));
    leave_soon_in_any_case(status);
  };
  try {
    return run_rank(*transport, {build, factory, lead, joined, leaving});
  } catch (const std::exception& error) {
    // Finalising would wait for the others. This way the launcher ends them, and the master saves.
    complain(ExitStatus::failure, fmt::format("rank {}: {}", transport->rank(), error.what()));
    std::_Exit(static_cast<int>(ExitStatus::failure));
  }
}

}  // namespace netfit::engine
