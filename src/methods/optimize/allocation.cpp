#include "methods/optimize/allocation.hpp"

#include <algorithm>

namespace netfit::methods {
namespace {

constexpr double least_scatter = 0.002;
constexpr double most_scatter = 1;
/// Fewer replicates than this say too little about their scatter.
constexpr double trusted_replicates = 6;

/// Small networks scatter most, and telling near points apart takes this many of them.
constexpr double small_network = 100;
constexpr double verdict_small_networks = 10'000;
constexpr double verdict_large_networks = 8;

double usual_scatter(const Objective& objective, double nodes) {
  // One simulated histogram is as noisy as the data; this asks for a few to a few dozen.
  if (!objective.is_curve()) return 0.035;
  return std::clamp(std::min(nodes / 70, 35 / nodes), least_scatter, 0.4);
}

std::int64_t rounded_up(double count) { return static_cast<std::int64_t>(std::ceil(count)); }

void never_rise(std::vector<std::int64_t>& replicates) {
  for (std::size_t i = replicates.size(); i-- > 1;) {
    replicates[i - 1] = std::max(replicates[i - 1], replicates[i]);
  }
}

}  // namespace

Allocation::Allocation(const Objective& objective, const Numbers& values)
    : objective_(&objective), costs_(evaluate::costs_of(objective.model, values, objective.probe)) {
  for (std::size_t i = 0; i < costs_.size(); ++i)
    scatter_.push_back(usual_scatter(objective, objective.probe.at_place(i)));
}

Allocation::Allocation(const Objective& objective, const Evaluation& pilot)
    : Allocation(objective, pilot.values) {
  if (!objective.is_curve() || pilot.failed()) return;
  const auto& fitted = objective.target.fitted;
  Numbers variance(scatter_.size());
  double weights = 0;
  for (const std::size_t datum : fitted) {
    const double weight = objective.target.data[datum].weight;
    const std::size_t size = objective.prediction.place_of(datum);
    const double count = pilot.cells[size * objective.probe.width()].count;
    const double relative = count < trusted_replicates ? scatter_[size]
                                                       : pilot.error[datum] * std::sqrt(count) /
                                                             std::abs(pilot.predicted[datum]);
    variance[size] += weight * weight * std::pow(std::fmin(relative, most_scatter), 2);
    weights += weight * weight;
  }
  const double usual_weight = weights / static_cast<double>(scatter_.size());
  for (std::size_t i = 0; i < scatter_.size(); ++i) {
    scatter_[i] = std::max(least_scatter, std::sqrt(variance[i] / usual_weight));
  }
}

Sampling Allocation::sampling(Stream stream, double precision) const {
  Sampling sampling{stream};
  double price = 0;
  for (std::size_t i = 0; i < costs_.size(); ++i) price += scatter_[i] * std::sqrt(costs_[i]);
  const double scale = objective_->settings.effort * price /
                       (static_cast<double>(costs_.size()) * precision * precision);
  // A histogram's noise is known only from two replicates on.
  const std::int64_t least = objective_->is_curve() ? 1 : 2;
  for (std::size_t i = 0; i < costs_.size(); ++i) {
    sampling.replicates.push_back(
        std::max(least, rounded_up(scale * scatter_[i] / std::sqrt(costs_[i]))));
  }
  never_rise(sampling.replicates);
  return sampling;
}

Sampling Allocation::verdict() const {
  Sampling verdict = sampling({Purpose::own}, precision::verdict);
  verdict.detailed = true;
  const study::Study& study = objective_->study;
  for (std::size_t i = 0; i < verdict.replicates.size(); ++i) {
    if (!study.replicates.empty()) {
      verdict.replicates[i] = std::max<std::int64_t>(study.replicates[i], 2);
      continue;
    }
    const bool small = objective_->model.has_sizes() && objective_->probe.at[i] <= small_network;
    const double least = small ? verdict_small_networks : verdict_large_networks;
    verdict.replicates[i] = std::max<std::int64_t>(
        {verdict.replicates[i], rounded_up(least * objective_->settings.effort), 2});
  }
  never_rise(verdict.replicates);
  return verdict;
}

}  // namespace netfit::methods
