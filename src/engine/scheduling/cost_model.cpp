#include "engine/scheduling/cost_model.hpp"

#include <algorithm>

#include "core/numbers.hpp"

namespace netfit::engine {
namespace {

constexpr double memory_of_a_report = 0.8;
constexpr double surprise_factor = 4;
constexpr std::size_t growth_factor = 4;
constexpr double clock_resolution = 1e-9;

}  // namespace

void CostModel::learn(const Report& report, double cost) {
  const std::size_t tasks = report.results.size();
  if (tasks == 0) return;
  // Batches that are too long do harm and short ones hardly any, so bad news counts at once.
  const bool surprise =
      report.seconds > std::max(tuning_->batch_seconds, surprise_factor * seconds(cost, tasks));
  const double kept = surprise ? 0 : memory_of_a_report;
  recent_seconds_ = kept * recent_seconds_ + std::max(report.seconds, clock_resolution);
  recent_cost_ = kept * recent_cost_ + cost;
  recent_tasks_ = kept * recent_tasks_ + static_cast<double>(tasks);
  measured_ += tasks;

  const double width =
      1 + static_cast<double>(report.results.values.size()) / static_cast<double>(tasks);
  const auto fitting = 1 + static_cast<std::size_t>(tuning_->batch_result_values / width);
  batch_tasks_ = std::min({tuning_->batch_tasks, growth_factor * measured_, fitting});
}

double CostModel::seconds(double cost, std::size_t tasks) const {
  if (measured_ == 0) return static_cast<double>(tasks) * tuning_->batch_seconds;
  return cost / recent_cost_ * recent_seconds_;
}

double CostModel::cost_within(double seconds) const {
  return measured_ == 0 ? infinity : seconds / recent_seconds_ * recent_cost_;
}

std::size_t CostModel::tasks_within(double seconds) const {
  return measured_ == 0 ? 0 : static_cast<std::size_t>(seconds / recent_seconds_ * recent_tasks_);
}

}  // namespace netfit::engine
