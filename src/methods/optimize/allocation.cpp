#include "methods/optimize/allocation.hpp"

#include <numeric>

namespace netfit::methods {
namespace {

constexpr double least_scatter = 0.002;
constexpr double most_scatter = 1;
constexpr std::int64_t least_pilot_replicates = 3;
/// For each unit of one replicate's relative variance.
constexpr double replicates_for_a_variance = 16, most_fewest = 400;
constexpr double cheap_microseconds = 3000;

/// Small networks scatter most, and telling near points apart takes this many of them.
constexpr double small_network = 100;
constexpr double verdict_small_networks = 10'000;
constexpr double verdict_large_networks = 8;

double usual_scatter(const Objective& objective, double nodes) {
  // One simulated histogram is as noisy as the data; this asks for a few to a few dozen.
  if (!objective.is_curve()) return 0.035;
  return std::clamp(std::min(nodes / 70, 35 / nodes), least_scatter, 0.4);
}

/// A block's rows at one place are matched in order with those at the place before.
std::map<Index, Index> previous_rows(const Objective& objective) {
  std::map<std::pair<const problem::Block*, std::size_t>, std::vector<Index>> rows;
  for (Index row = 0; const std::size_t datum : objective.target.fitted)
    rows[{&objective.target.block_of(datum), objective.prediction.place_of(datum)}].push_back(
        row++);
  std::map<Index, Index> previous;
  for (const auto& [key, own] : rows) {
    const auto before = rows.find({key.first, key.second - 1});
    for (std::size_t i = 0; before != rows.end() && i < std::min(own.size(), before->second.size());
         ++i)
      previous[own[i]] = before->second[i];
  }
  return previous;
}

void never_rise(Counts& replicates) {
  for (std::size_t i = replicates.size(); i-- > 1;) {
    replicates[i - 1] = std::max(replicates[i - 1], replicates[i]);
  }
}

}  // namespace

Allocation::Allocation(const Objective& objective, const Numbers& values)
    : objective_(&objective),
      costs_(evaluate::costs_of(objective.model, values, objective.probe)),
      values_(values),
      fewest_(costs_.size()) {
  for (std::size_t i = 0; i < costs_.size(); ++i) {
    scatter_.push_back(usual_scatter(objective, objective.probe.at_place(i)));
  }
}

Allocation Allocation::measured(const Predictor& predictor, const Numbers& values) {
  const Objective& objective = predictor.objective;
  const problem::Target& target = objective.target;
  Allocation allocation(objective, values);
  Sampling sampling = allocation.sampling({Purpose::scatter}, precision::pilot);
  for (auto& count : sampling.replicates) count = std::max(count, least_pilot_replicates);
  const Evaluation pilot = predictor.evaluate({values, sampling});

  auto& [by_place, variances, previous] = allocation.residuals_;
  by_place.resize(allocation.costs_.size());
  variances.setZero(objective.residual_count());
  previous = previous_rows(objective);
  for (Index row = 0; const std::size_t datum : target.fitted) {
    const std::size_t place = objective.prediction.place_of(datum);
    by_place[place].push_back(row++);
    if (pilot.failed()) continue;
    const double predicted = pilot.predicted[datum];
    allocation.squared_reach_ += std::pow(target.slope(datum, predicted) * predicted, 2);
    const double variance = std::pow(pilot.error[datum] / predicted, 2) *
                            static_cast<double>(sampling.replicates[place]);
    if (target.loss != problem::Loss::log || !std::isfinite(variance)) continue;
    allocation.fewest_[place] = std::max<std::int64_t>(
        allocation.fewest_[place],
        std::llround(std::min(replicates_for_a_variance * variance, most_fewest)));
  }
  const Sample sample{.replicates = sampling.replicates, .variances = pilot.variances};
  if (!pilot.failed()) allocation.learn({&sample}, 0);
  return allocation;
}

Allocation Allocation::moved(const Numbers& values, const std::vector<const Sample*>& near) const {
  constexpr double known_freedom = 6;
  Allocation other = *this;
  other.costs_ = evaluate::costs_of(objective_->model, values, objective_->probe);
  other.values_ = values;
  other.learn(near, known_freedom);
  return other;
}

/// Few large networks tell their scatter badly, so it is taken to change as at the size before, and
/// to fall no faster than 1 / N.
void Allocation::learn(const std::vector<const Sample*>& samples, double known_freedom) {
  constexpr double sure_freedom = 30;
  auto& [by_place, variances, previous] = residuals_;
  const Vector known = variances;
  for (std::size_t place = 0; place < by_place.size(); ++place) {
    for (const Index row : by_place[place]) {
      const auto before = previous.find(row);
      const bool follows = before != previous.end() && known[before->second] > 0;
      double freedom = known_freedom;
      double sum =
          freedom * known[row] * (follows ? variances[before->second] / known[before->second] : 1);
      for (const Sample* sample : samples) {
        const double own = std::fdim(static_cast<double>(sample->replicates[place]), 1);
        freedom += own;
        sum += own * sample->variances[row];
      }
      variances[row] = sum / freedom;
      if (before == previous.end() || freedom > sure_freedom || !objective_->is_curve()) continue;
      const double ratio = objective_->probe.at[place - 1] / objective_->probe.at[place];
      variances[row] = std::max(variances[row], ratio * ratio * variances[before->second]);
    }
  }
  weigh(Vector::Ones(variances.size()));
}

double Allocation::weigh(const Vector& importance) {
  const auto& [by_place, variances, previous] = residuals_;
  const double usual = importance.mean() * squared_reach_ / static_cast<double>(by_place.size());
  for (std::size_t place = 0; place < by_place.size() && usual > 0; ++place) {
    double variance = 0;
    for (const Index row : by_place[place]) variance += importance[row] * variances[row];
    scatter_[place] = std::clamp(std::sqrt(variance / usual), least_scatter, most_scatter);
  }
  return std::sqrt(usual) * price();
}

double Allocation::price() const {
  double sum = 0;
  for (std::size_t i = 0; i < costs_.size(); ++i) sum += scatter_[i] * std::sqrt(costs_[i]);
  return sum;
}

double Allocation::budget(Precision precision) const {
  return std::min(std::pow(price() / precision.error, 2) / static_cast<double>(costs_.size()),
                  precision.microseconds);
}

Sampling Allocation::sampling(Stream stream, Precision precision, double threshold) const {
  const double scale = objective_->settings.effort * budget(precision) / price();
  Sampling sampling{stream};
  for (std::size_t i = 0; i < costs_.size(); ++i) {
    const std::int64_t count =
        std::llround(std::ceil(scale * scatter_[i] / std::sqrt(costs_[i]) - threshold));
    sampling.replicates.push_back(count > 0 ? std::max(count, fewest_[i]) : 0);
  }
  sampling.replicates[0] = std::max<std::int64_t>(sampling.replicates[0], 1);
  never_rise(sampling.replicates);
  return sampling;
}

Sampling Allocation::up_to(double largest, Stream stream, Precision precision) const {
  Sampling some = sampling(stream, precision);
  for (std::size_t place = 1; place < costs_.size(); ++place) {
    if (objective_->probe.at[place] > largest) some.replicates[place] = 0;
  }
  return some;
}

Sampling Allocation::verdict() const {
  Allocation exact = *this;
  exact.costs_ = evaluate::costs_of(objective_->model, values_, objective_->detailed_probe);
  Sampling verdict = exact.sampling({Purpose::own}, precision::verdict);
  verdict.detailed = true;
  const Counts& asked = objective_->study.replicates;
  for (std::size_t i = 0; i < costs_.size(); ++i) {
    const bool small = objective_->model.has_sizes() && objective_->probe.at[i] <= small_network;
    // Unless small networks are dear, as a program's are.
    const double least = std::max(
        verdict_large_networks,
        small ? std::min(verdict_small_networks, precision::verdict.microseconds / costs_[i]) : 0);
    const std::int64_t usual = std::max<std::int64_t>(
        verdict.replicates[i], std::llround(std::ceil(least * objective_->settings.effort)));
    verdict.replicates[i] =
        std::max<std::int64_t>(asked.empty() ? usual : asked[std::min(i, asked.size() - 1)], 2);
  }
  never_rise(verdict.replicates);
  return verdict;
}

double Allocation::cheap_size() const {
  if (!objective_->is_curve()) return infinity;
  std::size_t place = costs_.size() - 1;
  while (place > costs_.size() * 2 / 3 && costs_[place] > cheap_microseconds) --place;
  return objective_->probe.at[place];
}

double Allocation::microseconds(const Sampling& sampling) const {
  return std::inner_product(costs_.begin(), costs_.end(), sampling.replicates.begin(), 0.0);
}

double Allocation::noise(const Sampling& sampling) const {
  double sum = 0;
  for (std::size_t place = 0; place < costs_.size(); ++place) {
    const auto count = static_cast<double>(std::max<std::int64_t>(sampling.replicates[place], 1));
    for (const Index row : residuals_.by_place[place]) sum += residuals_.variances[row] / count;
  }
  return sum;
}

}  // namespace netfit::methods
