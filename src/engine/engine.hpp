#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "engine/task_source.hpp"

namespace netfit::engine {

struct Options {
  /// For each rank. By default one under a launcher, and every allowed core without.
  std::optional<int> threads;
  /// Seconds since the process began.
  std::optional<double> time_limit;
};

/// Called on the master's main thread. What they throw ends run(), once the workers are halted.
struct Hooks {
  /// Make finished work durable: every two seconds or so, and at once on a request to stop.
  std::function<void()> save;
  /// A source has become done(). The engine never calls it again.
  std::function<void(TaskSource&)> completed;
};

enum class Ending { completed, stopped };

class Master {
 public:
  virtual ~Master() = default;
  /// Shares the workers among the sources until all are done, or a signal or the time limit asks
  /// for a stop. Shows progress on standard error.
  virtual Ending run(const Options& options, const std::vector<TaskSource*>& sources,
                     const Hooks& hooks) = 0;
};

/// Whether mpirun or srun started this process as a rank other than 0. Such a rank stays silent
/// about a bad command line. Needs no MPI call.
bool is_worker_rank();

/// Whether a stop signal has come since launch() began. For long work outside run().
bool stop_signalled();

/// Runs `lead` on rank 0, or in this process if there is no launcher; other ranks compute until it
/// returns or throws. Catches stop signals from the start. Returns the status for main(), which
/// must leave by std::_Exit: after a stop, threads may still be inside long tasks.
/// What `lead` throws is printed here, before the other ranks leave, and sets the status.
/// Ranks refuse to work together unless their `build` is the same.
ExitStatus launch(const std::string& build, const EvaluatorFactory& factory,
                  const std::function<ExitStatus(Master&)>& lead);

}  // namespace netfit::engine
