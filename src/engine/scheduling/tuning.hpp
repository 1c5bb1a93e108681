#pragma once

#include <algorithm>
#include <cstddef>

namespace netfit::engine {

/// The sizes by which the scheduler works. None of them can change a result.
struct Tuning {
  Tuning(std::size_t local, std::size_t all)
      : local_workers(local),
        workers(all),
        batch_seconds(std::clamp(static_cast<double>(all) / batches_a_second, 0.5, 1.0)),
        batch_tasks(std::clamp<std::size_t>(tasks_in_a_round / all, 128, 16384)) {}

  /// Every rank has as many workers as the master.
  std::size_t ranks() const { return workers / local_workers; }

  std::size_t local_workers;  ///< the master's own threads, which are numbered first
  std::size_t workers;

  /// A full batch outlasts a save by the master, and spares it messages when workers are many.
  double batch_seconds;
  /// These two bound the memory that tasks and results under way can take.
  std::size_t batch_tasks;
  double batch_result_values = 1 << 16;

  /// Less work than this is not worth waking another thread for.
  double least_batch_seconds = 100e-6;
  /// To another rank and back, with the pauses between looks for messages.
  double round_trip_seconds = 1e-3;
  /// Batches for each worker that are taken from the sources early, to see the end coming.
  double lookahead = 4;

  /// A rank that has not answered a ping for so long gets no more work, and idle workers may
  /// repeat what it holds.
  double late_seconds = 0.25;
  /// After so long it is named, and its tasks go to others in any case.
  static constexpr double silent_seconds = 10;

 private:
  static constexpr double batches_a_second = 4000;
  static constexpr std::size_t tasks_in_a_round = 1 << 17;
};

}  // namespace netfit::engine
