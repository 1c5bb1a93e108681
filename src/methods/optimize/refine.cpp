#include "methods/optimize/refine.hpp"

#include <algorithm>

namespace netfit::methods {
namespace {

constexpr double first_radius = 0.08;
/// In units of the region: how far a step may go, a sample still counts, and an optimum is within.
constexpr double step_radius = 1.2;
constexpr double pooling_radius = 1.4;
constexpr double inner_radius = 0.7;
/// A round that promises less than this share of the loss has found the floor of a flat valley.
constexpr double flat_gain = 0.02;
/// A step that gains more than this share is checked by another round, even if it is short.
constexpr double modest_gain = 0.1;
constexpr double least_trust = 0.02;
constexpr double recovered_trust = 0.6;
constexpr std::size_t jackknife_groups = 16;
constexpr std::uint64_t streams_for_each_start = 1'000'000;

/// Weights are relative to a sample of the first level.
double level_weight(std::size_t level) {
  return std::pow(precision::refine[0] / precision::refine[level], 2);
}

/// The longest axis along a direction of the unit cube. Wide ranges need a short one for a
/// quadratic to hold; in narrow ranges that would show nothing but noise.
double longest_axis(const Space& space, const Vector& position, Vector direction) {
  constexpr double change_in_logarithm = 0.8;
  constexpr double relative_change = 0.3;
  for (Index i = 0; i < direction.size(); ++i) {
    const study::Range& range = space.range(space.free()[i]);
    const double width = range.to - range.from;
    const double value = std::max(std::abs(space.value(space.free()[i], position[i])), 0.1 * width);
    direction[i] *= range.log ? std::log(range.to / range.from) / change_in_logarithm
                              : width / (relative_change * value);
  }
  return std::clamp(1 / direction.norm(), 0.2, 0.6);
}

Evaluation pilot_at(const Predictor& predictor, const Start& start) {
  const Allocation usual(predictor.objective, start.best.values);
  return predictor.evaluate(
      {start.best.values, usual.sampling({Purpose::scatter}, precision::pilot)});
}

}  // namespace

std::size_t design_pairs(Index dimensions) { return QuadraticSurrogate::terms(dimensions) + 6; }

std::vector<std::pair<Sample, Evaluation>> sample_pairs(const Predictor& predictor,
                                                        std::size_t combination,
                                                        const Region& region, Sampling sampling,
                                                        std::size_t pairs) {
  const Objective& objective = predictor.objective;
  Random random =
      Stream{Purpose::design, sampling.stream.number()}.random(objective.study.seed, {}, 1);
  std::vector<std::pair<Sample, Evaluation>> samples;
  std::vector<Trial> trials;
  for (std::size_t pair = 0; pair < pairs; ++pair, ++sampling.stream.index) {
    const auto [first, second] = region.draw_pair(random);
    for (const Vector& drawn : {first, second}) {
      trials.push_back({objective.space.values(combination, drawn), sampling});
      samples.push_back({{drawn, {}, 1, sampling.stream.index}, {}});
    }
  }
  const auto evaluations = predictor.evaluate(trials);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i].first.residuals = evaluations[i].residuals;
    samples[i].second = evaluations[i];
  }
  return samples;
}

Refiner::Refiner(const Predictor& predictor, Start& start, std::size_t number)
    : predictor_(predictor),
      start_(start),
      number_(number),
      allocation_(predictor.objective, pilot_at(predictor, start)),
      region_(Region::ball(start.position, first_radius)) {}

void Refiner::settle(std::size_t level) {
  const std::size_t round_cost = 2 * design_pairs(start_.position.size());
  for (bool settled = false; !settled;) {
    if (trust_ < least_trust) {
      start_.status = Status::stalled;
      return;
    }
    if (budget_left(predictor_.objective, start_) < round_cost) {
      start_.status = blocked_ ? Status::stalled : Status::budget_spent;
      return;
    }
    sample_region(level);
    settled = advance(level);
  }
  if (level + 1 == std::size(precision::refine)) start_.status = Status::converged;
}

void Refiner::sample_region(std::size_t level) {
  const std::size_t pairs = design_pairs(start_.position.size());
  const Stream stream{Purpose::refine, number_ * streams_for_each_start + groups_};
  groups_ += pairs;
  ++rounds_;
  Tally noise;
  for (auto& [sample, evaluation] :
       sample_pairs(predictor_, start_.combination, region_,
                    allocation_.sampling(stream, precision::refine[level]), pairs)) {
    start_.log.push_back({"refine", evaluation.values, evaluation.loss});
    if (evaluation.failed()) continue;
    sample.weight = level_weight(level);
    noise.add(evaluation.noise * sample.weight);
    samples_.push_back(sample);
  }
  if (noise.count > 0) unit_noise_ = noise.mean();
}

std::vector<Sample> Refiner::nearby_samples() const {
  std::vector<Sample> near;
  std::copy_if(samples_.begin(), samples_.end(), std::back_inserter(near), [&](const Sample& each) {
    return region_.local(each.position).norm() <= pooling_radius;
  });
  return near;
}

bool Refiner::advance(std::size_t level) {
  const auto samples = nearby_samples();
  const auto surrogate = QuadraticSurrogate::regress(region_, samples);
  if (!surrogate) {
    trust_ /= 2;
    blocked_ = true;
    region_ = Region::ball(start_.position, trust_ * first_radius);
    return false;
  }
  const Vector optimum = descend(surrogate->least_squares(step_radius), start_.position).position;
  const Objective& objective = predictor_.objective;
  const Evaluation there =
      predictor_.evaluate({objective.space.values(start_.combination, optimum),
                           allocation_.sampling({Purpose::polish}, precision::refine[level])});
  if (there.failed()) {
    start_.obstacle = there.problem;
    // The surrogate leads where the model fails, so this is no optimum that we can vouch for.
    trust_ /= 2;
    blocked_ = true;
    reshape(*surrogate);
    return false;
  }
  const double before = surrogate->residuals(start_.position).squaredNorm();
  loss_ = surrogate->residuals(optimum).squaredNorm();
  const double noise = unit_noise_ / level_weight(level);
  const bool smooth = surrogate->roughness() < 3 * unit_noise_ + 0.1 * loss_ * level_weight(level);
  const bool inside = region_.local(optimum).norm() < inner_radius &&
                      before - loss_ < modest_gain * loss_ + 0.3 * noise;
  // Any slope looks flat in a region that has shrunk.
  const bool flat = (before - loss_) / trust_ < flat_gain * loss_ + 0.1 * noise;
  blocked_ = blocked_ && trust_ < recovered_trust;
  // The first region is a mere ball, too small to see along a valley.
  const bool settled = smooth && !blocked_ && rounds_ > 1 && (inside || flat);

  start_.position = optimum;
  start_.best = there;
  start_.surrogate = surrogate;
  if (settled) measure_simulation_covariance(samples);
  trust_ = smooth ? std::min(1.0, 1.2 * trust_) : 0.6 * trust_;
  reshape(*surrogate);
  return settled;
}

/// Each axis is just long enough for the residuals to change by several times their noise.
void Refiner::reshape(const QuadraticSurrogate& surrogate) {
  const double reach = std::max(
      {3 * std::sqrt(unit_noise_), 0.7 * std::sqrt(std::fmin(loss_, start_.best.loss)), 1e-6});
  const Svd svd = svd_of(surrogate.jacobian(start_.position));
  Vector lengths(svd.singular_values.size());
  for (Index i = 0; i < lengths.size(); ++i) {
    const double longest =
        longest_axis(predictor_.objective.space, start_.position, svd.directions.col(i));
    lengths[i] = trust_ * std::min(longest, reach / svd.singular_values[i]);
  }
  region_ = Region(start_.position, svd.directions, lengths);
}

/// By the jackknife, which takes in the noise of both the level and the slopes.
void Refiner::measure_simulation_covariance(const std::vector<Sample>& samples) {
  std::vector<Vector> optima{};
  for (std::size_t left_out = 0; left_out < jackknife_groups; ++left_out) {
    std::vector<Sample> rest = samples;
    std::erase_if(rest, [&](const Sample& s) { return s.group % jackknife_groups == left_out; });
    const auto surrogate = QuadraticSurrogate::regress(region_, rest);
    optima.push_back(surrogate
                         ? descend(surrogate->least_squares(step_radius), start_.position).position
                         : start_.position);
  }
  const Matrix rows = from_rows(optima), offsets = rows.rowwise() - rows.colwise().mean();
  start_.simulation_covariance = (1 - 1.0 / jackknife_groups) * offsets.transpose() * offsets;
}

}  // namespace netfit::methods
