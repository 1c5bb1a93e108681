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

/// The state of all the sources together.
struct RunProgress {
  std::string name;
  Progress progress;
  std::uint64_t computed = 0;  ///< in this run
  double seconds = 0;          ///< of this run
  bool over = false;
};

/// Called on the master's main thread; any may be empty. What they throw ends run(), once the
/// workers are halted.
struct Hooks {
  /// Make finished work durable: every two seconds or so, and at once on a request to stop.
  std::function<void()> save;
  /// A source has become done(). The engine never calls it again.
  std::function<void(TaskSource&)> completed;
  /// Five times a second, and once more with `over` if anything was computed.
  std::function<void(const RunProgress&)> progress;
  /// Something that the user should know. A run prints nothing by itself.
  std::function<void(const std::string&)> note;
};

enum class Ending { completed, stopped };

class Master {
 public:
  virtual ~Master() = default;
  /// Shares the workers among the sources until all are done, or a signal or the time limit asks
  /// for a stop.
  virtual Ending run(const Options& options, const std::vector<TaskSource*>& sources,
                     const Hooks& hooks) = 0;
};

/// A master that computes on threads of this process, and takes over no signal.
std::unique_ptr<Master> local_master(EvaluatorFactory factory);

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
