#pragma once

#include <cstddef>
#include <vector>

#include "engine/scheduling/tuning.hpp"

namespace netfit::engine {

/// Tells a silent rank from a busy one. A rank that holds tasks and has been quiet for a while is
/// pinged, and its main thread answers however long those tasks are.
///
/// Only time in which the master listens counts, so neither a slow save nor a suspended job makes
/// a rank silent.
class RankMonitor {
 public:
  /// In order of gravity.
  enum class Health { sound, pinged, late, silent };
  struct Change {
    std::size_t rank;
    Health health;
  };
  static constexpr double review_interval = 0.05;

  explicit RankMonitor(const Tuning& tuning) : tuning_(tuning), ranks_(tuning.ranks()) {}

  Health health(std::size_t rank) const { return ranks_[rank].health; }
  bool answers(std::size_t rank) const { return health(rank) < Health::late; }

  void heard(std::size_t rank);
  void batch_sent(std::size_t rank);
  void batch_ended(std::size_t rank) { --ranks_[rank].batches; }

  /// The ranks that have just grown worse. If `urgent`, others are waiting for their work.
  std::vector<Change> review(double now, bool urgent);
  /// Infinity if no rank is watched.
  double next_review() const;

 private:
  struct RankState {
    Health health = Health::sound;
    double since = 0;  ///< its last message or the ping, by `listened_`
    std::size_t batches = 0;
  };
  double patience(Health health, bool urgent) const;

  const Tuning& tuning_;
  std::vector<RankState> ranks_;
  double listened_ = 0;
  double last_review_ = 0;
  bool watching_ = false;
};

}  // namespace netfit::engine
