#include "fit/resampling.hpp"

#include <algorithm>
#include <boost/random/poisson_distribution.hpp>

#include "fit/refine.hpp"
#include "fit/side_by_side.hpp"

namespace netfit::fit {
namespace {

/// In standard errors.
constexpr double survey_reach = 3;
constexpr double profile_reach = 3.5;
/// In the unit cube.
constexpr double shortest_survey_axis = 0.01;
constexpr double longest_survey_axis = 0.4;

/// Our stream as the generator that Boost.Random expects.
struct Bits {
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() { return random.next(); }
  Random& random;
};

Vector poisson_counts(const Vector& expected, Random& random) {
  Bits bits{random};
  Vector counts;
  for (const double mean : expected) {
    using Poisson = boost::random::poisson_distribution<std::int64_t>;
    counts.push_back(mean > 0 ? static_cast<double>(Poisson(mean)(bits)) : 0);
  }
  return counts;
}

double percentile(const Vector& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - std::floor(place));
}

class Resampler {
 public:
  Resampler(const Predictor& predictor, const Search& search, const Uncertainty& uncertainty)
      : predictor_(predictor),
        problem_(predictor.problem),
        winner_(search.winner()),
        verdict_(search.verdict),
        uncertainty_(uncertainty) {}

  /// False if the model fails in too much of the region.
  bool survey() {
    const Stretch stretch = principal_stretch(uncertainty_.spread->covariance);
    Vector lengths;
    for (const double variance : stretch.gains) {
      lengths.push_back(std::clamp(survey_reach * std::sqrt(variance), shortest_survey_axis,
                                   longest_survey_axis));
    }
    const Region region(winner_.position, stretch.directions, lengths);
    const Sampling sampling =
        Allocation(problem_, winner_.best).sampling({Use::bootstrap}, precision::refine[0]);
    std::vector<Sample> samples;
    for (const auto& [sample, evaluation] : sample_pairs(
             predictor_, winner_.combination, region, sampling, 5 * design_pairs(lengths.size()))) {
      if (!evaluation.failed()) samples.push_back(sample);
    }
    surface_ = Surface::regress(region, samples);
    return surface_.has_value();
  }

  Step refit(std::size_t sample) const {
    Random random = Stream{Use::design, 1}.random(problem_.study.seed, {}, sample);
    if (surface_) {
      const auto minimum =
          descend(surface_->descent(1.2, uncertainty_.noise.draw(random)), winner_.position);
      return {"bootstrap", values_at(minimum.position), dot(minimum.residuals, minimum.residuals)};
    }
    const auto minimum = descend(
        analytic_descent(predictor_, winner_.combination, other_data(random)), winner_.position);
    const bool sound = minimum.status == Status::converged;
    return {"bootstrap", predictor_.evaluate({values_at(minimum.position)}).values,
            sound ? dot(minimum.residuals, minimum.residuals) : infinity};
  }

  /// Histograms are drawn from the fitted model, so their refits repeat the bias of the loss;
  /// reflecting them about the best point takes it out, where percentiles would double it.
  Interval interval(std::size_t parameter, const std::vector<Step>& refits) const {
    // Refits start at the best point, and so never move along a direction that is flat.
    const auto& undetermined = uncertainty_.undetermined;
    if (std::count(undetermined.begin(), undetermined.end(), parameter) > 0) {
      return uncertainty_.intervals.at(parameter);
    }
    Vector coordinates;
    for (const Step& step : refits) {
      if (!std::isfinite(step.loss)) continue;
      const double coordinate = problem_.space.coordinate(parameter, step.values[parameter]);
      const double best = problem_.space.coordinate(parameter, verdict_.values[parameter]);
      coordinates.push_back(draws_counts() ? 2 * best - coordinate : coordinate);
    }
    if (coordinates.empty()) return {not_a_number, not_a_number};
    std::sort(coordinates.begin(), coordinates.end());
    return {problem_.space.value(parameter, percentile(coordinates, 0.025)),
            problem_.space.value(parameter, percentile(coordinates, 0.975))};
  }

  ProfilePoint profile(std::size_t coordinate, std::size_t point) const {
    const Spread& spread = *uncertainty_.spread;
    const double variance = spread.covariance(coordinate, coordinate);
    const double best = winner_.position[coordinate];
    const double share = 2 * static_cast<double>(point) / (profile_points - 1) - 1;
    const double room = share < 0 ? best : 1 - best;
    const double held = best + share * std::min(room, profile_reach * std::sqrt(variance));

    Descent descent =
        surface_ ? surface_->descent(1.2) : analytic_descent(predictor_, winner_.combination);
    descent.pinned = coordinate;
    Vector start = winner_.position;
    start[coordinate] = std::clamp(held, 0.0, 1.0);
    Sampling sampling;
    if (surface_) {
      sampling = Allocation(problem_, winner_.best).sampling({Use::profile}, precision::profile);
    }
    const Evaluation there =
        predictor_.evaluate({values_at(descend(descent, start).position), sampling});
    // Only under the poisson loss is the usual rise of 3.84 the right one.
    const double rise = std::pow(uncertainty_.quantile, 2) * variance /
                        spread.inverse_curvature(coordinate, coordinate);
    const std::size_t parameter = problem_.space.free()[coordinate];
    return {parameter, there.values[parameter], there.failed() ? not_a_number : there.loss,
            verdict_.loss + rise};
  }

 private:
  bool draws_counts() const { return problem_.target == TargetKind::histogram && !surface_; }

  Vector values_at(const Vector& position) const {
    return problem_.space.values(winner_.combination, position);
  }

  std::function<void(Evaluation&)> other_data(Random& random) const {
    if (draws_counts()) {
      return
          [other = problem_.comparison.with_observed(poisson_counts(verdict_.predicted, random))](
              Evaluation& seen) { Predictor::rescore(seen, other); };
    }
    return [change = uncertainty_.noise.draw(random)](Evaluation& seen) {
      if (!seen.failed()) seen.residuals = displaced(seen.residuals, 1, change);
    };
  }

  const Predictor& predictor_;
  const Problem& problem_;
  const Start& winner_;
  const Evaluation& verdict_;
  const Uncertainty& uncertainty_;
  std::optional<Surface> surface_;
};

}  // namespace

Resampling resample(const Predictor& predictor, const Search& search,
                    const Uncertainty& uncertainty) {
  const Problem& problem = predictor.problem;
  const std::size_t dimensions = problem.space.dimensions();
  const bool wanted = problem.settings.bootstrap > 0 || problem.settings.profiles;
  if (!wanted || !uncertainty.spread || dimensions == 0) return {};
  predictor.workforce.announce("resampling");
  Resampler resampler(predictor, search, uncertainty);
  if (problem.model.stochastic && !resampler.survey()) return {};

  Resampling resampling;
  resampling.bootstrap.resize(problem.settings.bootstrap);
  resampling.profiles.resize(problem.settings.profiles ? dimensions * profile_points : 0);
  const std::size_t profiled = resampling.profiles.size();
  side_by_side(profiled + resampling.bootstrap.size(), [&](std::size_t i) {
    if (i < profiled) {
      resampling.profiles[i] = resampler.profile(i / profile_points, i % profile_points);
    } else {
      resampling.bootstrap[i - profiled] = resampler.refit(i - profiled);
    }
  });
  // A best point on its bound leaves one side of its profile no room.
  auto& profiles = resampling.profiles;
  const auto same = [](const ProfilePoint& a, const ProfilePoint& b) {
    return a.parameter == b.parameter && a.value == b.value;
  };
  profiles.erase(std::unique(profiles.begin(), profiles.end(), same), profiles.end());
  if (resampling.bootstrap.empty()) return resampling;
  for (const std::size_t parameter : uncertainty.correlated) {
    resampling.bootstrap_intervals[parameter] = resampler.interval(parameter, resampling.bootstrap);
  }
  return resampling;
}

}  // namespace netfit::fit
