#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "engine/batch.hpp"
#include "engine/scheduling/backlog.hpp"
#include "engine/scheduling/cost_model.hpp"
#include "engine/scheduling/tuning.hpp"
#include "engine/task_source.hpp"

namespace netfit::engine {

/// The master's record of a batch. Tasks from `next` to `end` have yet to come back.
struct InFlightBatch {
  Batch batch;
  std::vector<double> costs;
  std::vector<std::uint64_t> ids;
  std::size_t next = 0;
  std::size_t end = 0;
  bool reissued = false;
};

/// The sources as one stream of batches. Sources of unknown length are searches that wait for each
/// answer, so they go first, in turns. The others follow one by one, so that few are open at once.
class TaskQueue {
 public:
  /// What waits, as far as the lookahead reaches.
  struct Waiting {
    std::size_t tasks = 0;
    double seconds = 0;
    double batches = 0;
  };

  /// The sources have been started.
  TaskQueue(const Tuning& tuning, const std::vector<TaskSource*>& sources);

  void wake(std::size_t source);
  /// Takes tasks from the sources until the lookahead is full or they have no more.
  Waiting refill();
  /// The next batch: smaller as fewer tasks wait, so that all workers end together.
  InFlightBatch next_batch(const Waiting& waiting);
  /// Hands results to their source, and takes unstarted tasks back.
  void accept(InFlightBatch& sent, const Report& report);
  /// Queues copies of the tasks that have yet to come back. The source gets each one's first
  /// result.
  void reissue(InFlightBatch& sent);

  /// A source that has become done(), once each. It is never called again.
  std::optional<std::size_t> next_completed();

 private:
  struct SourceState {
    TaskSource* source;
    CostModel cost_model;
    Backlog backlog;
    bool open_ended = false;
    bool drained = true;  ///< take() gave nothing, and the source has not woken since
    bool ready = false;
    bool retired = false;
    std::size_t out = 0;                             ///< taken, and not yet handed back
    std::unordered_map<std::uint64_t, bool> copied;  ///< by task id: whether it was handed back

    bool handed_back(std::uint64_t id) const;
    /// False for all results of a task but the first.
    bool hand_back(std::uint64_t id);
  };
  /// Lower goes first.
  using Priority = std::pair<bool, std::uint64_t>;

  void make_ready(std::size_t source);
  void fill(SourceState& state, double batches);
  CostedTasks cut(SourceState& state, const Waiting& waiting) const;
  double batches_in(const SourceState& state) const;

  const Tuning& tuning_;
  std::vector<SourceState> sources_;
  std::map<Priority, std::size_t> ready_;
  std::vector<std::size_t> maybe_done_;
  std::vector<double> task_;
  std::uint64_t turns_ = 0;
  std::uint64_t last_task_id_ = 0;
  std::uint64_t last_batch_id_ = 0;
};

}  // namespace netfit::engine
