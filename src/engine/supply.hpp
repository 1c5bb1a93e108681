#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "engine/backlog.hpp"
#include "engine/batch.hpp"
#include "engine/pace.hpp"
#include "engine/task_source.hpp"
#include "engine/tuning.hpp"

namespace netfit::engine {

/// The master's record of a batch. Tasks from `next` to `end` have yet to come back.
struct Loan {
  Batch batch;
  std::vector<double> costs;
  std::size_t next = 0;
  std::size_t end = 0;
};

/// The sources as one stream of batches. Sources of unknown length are searches that wait for each
/// answer, so they go first, in turns. The others follow one by one, so that few are open at once.
class Supply {
 public:
  /// What waits, as far as the lookahead reaches.
  struct Stock {
    std::size_t tasks = 0;
    double seconds = 0;
    double batches = 0;
  };

  /// The sources have been started.
  Supply(const Tuning& tuning, const std::vector<TaskSource*>& sources);

  void wake(std::size_t source);
  /// Takes tasks from the sources until the lookahead is full or they have no more.
  Stock restock();
  /// The next batch: smaller as the stock runs low, so that all workers end together.
  Loan lend(const Stock& stock);
  /// Hands results to their source, and takes unstarted tasks back.
  void settle(Loan& loan, const Report& report);

  /// A source that has become done(), once each. It is never called again.
  std::optional<std::size_t> next_completed();

 private:
  struct Feed {
    TaskSource* source;
    Pace pace;
    Backlog backlog;
    bool open_ended = false;
    bool dry = true;  ///< take() gave nothing, and the source has not woken since
    bool in_line = false;
    bool retired = false;
    std::size_t out = 0;  ///< taken, and not yet handed back
  };
  /// Lower goes first.
  using Place = std::pair<bool, std::uint64_t>;

  void join_line(std::size_t source);
  void fill(Feed& feed, double batches);
  CostedTasks cut(Feed& feed, const Stock& stock) const;
  double batches_in(const Feed& feed) const;

  const Tuning& tuning_;
  std::vector<Feed> feeds_;
  std::map<Place, std::size_t> line_;
  std::vector<std::size_t> maybe_done_;
  std::vector<double> task_;
  std::uint64_t turns_ = 0;
  std::uint64_t loans_ = 0;
};

}  // namespace netfit::engine
