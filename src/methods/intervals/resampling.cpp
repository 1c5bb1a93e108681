#include "methods/intervals/resampling.hpp"

#include <algorithm>

#include "evaluate/side_by_side.hpp"
#include "methods/optimize/refine.hpp"

namespace netfit::methods {
namespace {

/// In standard errors.
constexpr double survey_reach = 3;
constexpr double profile_reach = 3.5;
/// In the unit cube.
constexpr double shortest_survey_axis = 0.01;
constexpr double longest_survey_axis = 0.4;

double percentile(const Numbers& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - std::floor(place));
}

class Resampler {
 public:
  Resampler(const Predictor& predictor, const Search& search, const Uncertainty& uncertainty)
      : predictor_(predictor),
        objective_(predictor.objective),
        winner_(search.winner()),
        verdict_(search.verdict),
        uncertainty_(uncertainty) {}

  /// False if the model fails in too much of the region.
  bool survey() {
    const Svd svd = svd_of(uncertainty_.spread->covariance);
    const Vector lengths = (survey_reach * svd.singular_values.cwiseSqrt())
                               .cwiseMax(shortest_survey_axis)
                               .cwiseMin(longest_survey_axis);
    const Region region(winner_.position, svd.directions, lengths);
    const Sampling sampling =
        Allocation(objective_, winner_.best).sampling({Purpose::bootstrap}, precision::refine[0]);
    std::vector<Sample> samples;
    for (const auto& [sample, evaluation] : sample_pairs(
             predictor_, winner_.combination, region, sampling, 5 * design_pairs(lengths.size()))) {
      if (!evaluation.failed()) samples.push_back(sample);
    }
    surrogate_ = QuadraticSurrogate::regress(region, samples);
    return surrogate_.has_value();
  }

  Step refit(std::size_t sample) const {
    Random random = Stream{Purpose::design, 1}.random(objective_.study.seed, {}, sample);
    if (surrogate_) {
      const auto minimum = descend(surrogate_->least_squares(1.2, uncertainty_.noise.draw(random)),
                                   winner_.position);
      return {"bootstrap", values_at(minimum.position), minimum.loss()};
    }
    const auto minimum = descend(
        exact_least_squares(predictor_, winner_.combination, other_data(random)), winner_.position);
    const bool sound = minimum.status == Status::converged;
    return {"bootstrap", predictor_.evaluate({values_at(minimum.position)}).values,
            sound ? minimum.loss() : infinity};
  }

  /// Histograms are drawn from the fitted model, so their refits repeat the bias of the loss;
  /// reflecting them about the best point takes it out, where percentiles would double it.
  Interval interval(std::size_t parameter, const std::vector<Step>& refits) const {
    // Refits start at the best point, and so never move along a direction that is flat.
    const auto& undetermined = uncertainty_.undetermined;
    if (std::count(undetermined.begin(), undetermined.end(), parameter) > 0) {
      return uncertainty_.intervals.at(parameter);
    }
    Numbers coordinates;
    for (const Step& step : refits) {
      if (!std::isfinite(step.loss)) continue;
      const double coordinate = objective_.space.coordinate(parameter, step.values[parameter]);
      const double best = objective_.space.coordinate(parameter, verdict_.values[parameter]);
      coordinates.push_back(draws_counts() ? 2 * best - coordinate : coordinate);
    }
    if (coordinates.empty()) return {not_a_number, not_a_number};
    std::sort(coordinates.begin(), coordinates.end());
    return {objective_.space.value(parameter, percentile(coordinates, 0.025)),
            objective_.space.value(parameter, percentile(coordinates, 0.975))};
  }

  ProfilePoint profile(Index coordinate, std::size_t point) const {
    const Spread& spread = *uncertainty_.spread;
    const double variance = spread.covariance(coordinate, coordinate);
    const double best = winner_.position[coordinate];
    const double share = 2 * static_cast<double>(point) / (profile_points - 1) - 1;
    const double room = share < 0 ? best : 1 - best;
    const double held = best + share * std::min(room, profile_reach * std::sqrt(variance));

    LeastSquares descent = surrogate_ ? surrogate_->least_squares(1.2)
                                      : exact_least_squares(predictor_, winner_.combination);
    descent.pinned = coordinate;
    Vector start = winner_.position;
    start[coordinate] = std::clamp(held, 0.0, 1.0);
    Sampling sampling;
    if (surrogate_) {
      sampling =
          Allocation(objective_, winner_.best).sampling({Purpose::profile}, precision::profile);
    }
    const Evaluation there =
        predictor_.evaluate({values_at(descend(descent, start).position), sampling});
    // Only under the poisson loss is the usual rise of 3.84 the right one.
    const double rise = std::pow(uncertainty_.quantile, 2) * variance /
                        spread.inverse_curvature(coordinate, coordinate);
    const std::size_t parameter = objective_.space.free()[coordinate];
    return {parameter, there.values[parameter], there.failed() ? not_a_number : there.loss,
            verdict_.loss + rise};
  }

 private:
  bool draws_counts() const {
    return objective_.target.blocks[0].noise.kind == problem::Noise::Kind::counts && !surrogate_;
  }

  Numbers values_at(const Vector& position) const {
    return objective_.space.values(winner_.combination, position);
  }

  std::function<void(Evaluation&)> other_data(Random& random) const {
    if (draws_counts()) {
      Numbers counts = verdict_.predicted;
      for (double& count : counts) count = random.poisson(count);
      return [other = objective_.target.with_observed(counts)](Evaluation& seen) {
        rescore(seen, other);
      };
    }
    return [change = uncertainty_.noise.draw(random)](Evaluation& seen) {
      if (!seen.failed()) seen.residuals += change;
    };
  }

  const Predictor& predictor_;
  const Objective& objective_;
  const Start& winner_;
  const Evaluation& verdict_;
  const Uncertainty& uncertainty_;
  std::optional<QuadraticSurrogate> surrogate_;
};

}  // namespace

Resampling resample(const Predictor& predictor, const Search& search,
                    const Uncertainty& uncertainty) {
  const Objective& objective = predictor.objective;
  const std::size_t dimensions = objective.space.dimensions();
  const bool wanted = objective.settings.bootstrap > 0 || objective.settings.profiles;
  if (!wanted || !uncertainty.spread || dimensions == 0) return {};
  predictor.evaluator.executor.announce("resampling");
  Resampler resampler(predictor, search, uncertainty);
  if (objective.model.random && !resampler.survey()) return {};

  Resampling resampling;
  resampling.bootstrap.resize(objective.settings.bootstrap);
  resampling.profiles.resize(objective.settings.profiles ? dimensions * profile_points : 0);
  const std::size_t profiled = resampling.profiles.size();
  evaluate::side_by_side(profiled + resampling.bootstrap.size(), [&](std::size_t i) {
    if (i < profiled) {
      resampling.profiles[i] =
          resampler.profile(static_cast<Index>(i / profile_points), i % profile_points);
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

}  // namespace netfit::methods
