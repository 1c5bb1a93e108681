#include "fit/replicates.hpp"

#include <algorithm>

namespace netfit::fit {
namespace {

constexpr double least_scatter = 0.002;
constexpr double most_scatter = 1;
/// Fewer replicates than this say too little about their scatter.
constexpr double trusted_replicates = 6;

/// Small networks scatter most, and telling near points apart takes this many of them.
constexpr std::int64_t small_network = 100;
constexpr double verdict_small_networks = 10'000;
constexpr double verdict_large_networks = 8;

double usual_scatter(const Problem& problem, std::int64_t size) {
  // One simulated histogram is as noisy as the data; this asks for a few to a few dozen.
  if (problem.target != TargetKind::curve) return 0.035;
  const auto nodes = static_cast<double>(size);
  return std::clamp(std::min(nodes / 70, 35 / nodes), least_scatter, 0.4);
}

std::int64_t rounded_up(double count) { return static_cast<std::int64_t>(std::ceil(count)); }

void never_rise(std::vector<std::int64_t>& replicates) {
  for (std::size_t i = replicates.size(); i-- > 1;) {
    replicates[i - 1] = std::max(replicates[i - 1], replicates[i]);
  }
}

}  // namespace

Allocation::Allocation(const Problem& problem, const Vector& values)
    : problem_(&problem), costs_(nominal_costs(problem, values)) {
  for (const auto size : problem.sizes) scatter_.push_back(usual_scatter(problem, size));
}

Allocation::Allocation(const Problem& problem, const Evaluation& pilot)
    : Allocation(problem, pilot.values) {
  if (problem.target != TargetKind::curve || pilot.failed()) return;
  const auto& fitted = problem.comparison.fitted();
  Vector variance(scatter_.size());
  double weights = 0;
  for (const std::size_t datum : fitted) {
    const double weight = problem.comparison.data()[datum].weight;
    const Tally& cell = pilot.cells[*problem.cell_of(datum, false)];
    const std::size_t size = problem.size_of(datum);
    const double relative =
        cell.count < trusted_replicates ? scatter_[size] : cell.sd() / std::abs(cell.mean());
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
  const double scale = problem_->settings.effort * price /
                       (static_cast<double>(costs_.size()) * precision * precision);
  // A histogram's noise is known only from two replicates on.
  const std::int64_t least = problem_->target == TargetKind::curve ? 1 : 2;
  for (std::size_t i = 0; i < costs_.size(); ++i) {
    sampling.replicates.push_back(
        std::max(least, rounded_up(scale * scatter_[i] / std::sqrt(costs_[i]))));
  }
  never_rise(sampling.replicates);
  return sampling;
}

Sampling Allocation::verdict() const {
  Sampling verdict = sampling({Use::verdict}, precision::verdict);
  verdict.detailed = true;
  const study::Study& study = problem_->study;
  for (std::size_t i = 0; i < verdict.replicates.size(); ++i) {
    const std::int64_t size = problem_->sizes[i];
    const auto asked = std::find(study.sizes.begin(), study.sizes.end(), size);
    if (!study.replicates.empty() && asked != study.sizes.end()) {
      verdict.replicates[i] =
          std::max<std::int64_t>(study.replicates[asked - study.sizes.begin()], 2);
      continue;
    }
    const double least = size <= small_network ? verdict_small_networks : verdict_large_networks;
    verdict.replicates[i] = std::max<std::int64_t>(
        {verdict.replicates[i], rounded_up(least * problem_->settings.effort), 2});
  }
  never_rise(verdict.replicates);
  return verdict;
}

}  // namespace netfit::fit
