#include "engine/scheduling/rank_monitor.hpp"

#include <algorithm>

#include "core/numbers.hpp"

namespace netfit::engine {

void RankMonitor::heard(std::size_t rank) {
  ranks_[rank].health = Health::sound;
  ranks_[rank].since = listened_;
  watching_ = watching_ || rank > 0;
}

void RankMonitor::batch_sent(std::size_t rank) {
  if (ranks_[rank].batches++ == 0) heard(rank);
}

double RankMonitor::patience(Health health, bool urgent) const {
  if (health == Health::sound) return tuning_.batch_seconds * (urgent ? 0.25 : 4);
  return health == Health::pinged ? tuning_.late_seconds : Tuning::silent_seconds;
}

std::vector<RankMonitor::Change> RankMonitor::review(double now, bool urgent) {
  if (now < next_review()) return {};
  listened_ += std::min(now - last_review_, 2 * review_interval);
  last_review_ = now;
  watching_ = false;
  std::vector<Change> changes;
  for (std::size_t rank = 1; rank < ranks_.size(); ++rank) {
    auto& [health, since, batches] = ranks_[rank];
    if (batches == 0 || health == Health::silent) continue;
    watching_ = true;
    if (listened_ - since < patience(health, urgent)) continue;
    if (health == Health::sound) since = listened_;
    health = static_cast<Health>(static_cast<int>(health) + 1);
    changes.push_back({rank, health});
  }
  return changes;
}

double RankMonitor::next_review() const {
  return watching_ ? last_review_ + review_interval : infinity;
}

}  // namespace netfit::engine
