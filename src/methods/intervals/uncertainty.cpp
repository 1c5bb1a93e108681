#include "methods/intervals/uncertainty.hpp"

#include "methods/numerics/percentile.hpp"

namespace netfit::methods {
namespace {

/// An interval that covers more than this share of its range says next to nothing.
constexpr double undetermined_share = 0.6;

void widen(std::map<std::size_t, Interval>& intervals, std::size_t parameter, double value) {
  auto& known = intervals.emplace(parameter, Interval{value, value}).first->second;
  known = {std::min(known.low, value), std::max(known.high, value)};
}

class PartView {
 public:
  PartView(const Solution& solution, std::size_t index)
      : solution_(solution),
        spread_(*solution.spreads[0]),
        index_(index),
        part_(solution.best().parts[index]),
        space_(part_.objective->space),
        optimum_(solution.best().start.position) {}

  void add_intervals(const std::vector<Start>& starts) {
    seen.correlated = space_.free();
    seen.correlations.resize(space_.dimensions(), space_.dimensions());
    for (Index i = 0; i < space_.dimensions(); ++i) {
      add_parameter(space_.free()[i], part_.coordinates[i], starts);
      const Vector variances = part_.local(spread_.covariance.diagonal()) *
                               spread_.covariance(part_.coordinates[i], part_.coordinates[i]);
      seen.correlations.col(i) =
          (variances.array() > 0)
              .select(part_.local(spread_.covariance.col(part_.coordinates[i]))
                          .cwiseQuotient(variances.cwiseSqrt()),
                      0);
    }
    for (std::size_t index = 0; index < solution_.candidates.size(); ++index) {
      const Candidate& candidate = solution_.candidates[index];
      if (!solution_.spreads[index] || solution_.spreads[index]->excess >= 1) continue;
      const Numbers values = candidate.parts[index_].values(candidate.start.position);
      if (index > 0) seen.rivals.push_back(values);
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (space_.role(i) == Role::listed) widen(seen.intervals, i, values[i]);
      }
    }
  }

  void add_misfit(Index first_row, const Evaluation& verdict) {
    const Objective& objective = *part_.objective;
    const Matrix rows = spread_.jacobian.middleRows(first_row, objective.residual_count());
    Matrix own(rows.rows(), space_.dimensions());
    for (Index i = 0; i < own.cols(); ++i) own.col(i) = rows.col(part_.coordinates[i]);
    seen.misfit = judge_misfit(solution_.noises[index_], own, verdict);
    seen.sources = solution_.noises[index_].sources;
    seen.unsteadiness = solution_.unsteadiness;
  }

  void add_bootstrap(const std::vector<Refit>& refits) {
    for (const Refit& found : refits)
      seen.bootstrap.push_back({"bootstrap", part_.values(found.position), found.loss});
    for (Index i = 0; i < space_.dimensions() && !refits.empty(); ++i) {
      const std::size_t parameter = space_.free()[i];
      const Index coordinate = part_.coordinates[i];
      Numbers sorted;
      // Reflecting the refits of drawn counts takes their bias out, where percentiles would double
      // it.
      for (const auto& [position, loss] : refits) {
        if (loss < infinity)
          sorted.push_back(draws_counts(*part_.objective)
                               ? 2 * optimum_[coordinate] - position[coordinate]
                               : position[coordinate]);
      }
      std::ranges::sort(sorted);
      Interval& interval = seen.bootstrap_intervals[parameter];
      // Refits start at the best point, and so never move along a direction that is flat.
      if (std::ranges::count(seen.undetermined, parameter) > 0) {
        interval = seen.intervals.at(parameter);
      } else if (!sorted.empty()) {
        interval = {space_.value(parameter, percentile(sorted, 0.025)),
                    space_.value(parameter, percentile(sorted, 0.975))};
      }
    }
  }

  void add_profiles(evaluate::Evaluator& evaluator) {
    for (Index i = 0; i < space_.dimensions(); ++i) {
      const Index coordinate = part_.coordinates[i];
      for (const ProfilePoint& point : profile_points(evaluator, solution_, coordinate)) {
        seen.profiles.push_back(
            {space_.free()[i], space_.value(space_.free()[i], point.position[coordinate]),
             point.loss - solution_.best().start.best.loss,
             std::pow(spread_.quantiles[coordinate], 2) *
                 (point.loss < infinity ? point.scale : spread_.scales[coordinate])});
      }
    }
  }

  Uncertainty seen;

 private:
  void add_parameter(std::size_t parameter, Index coordinate, const std::vector<Start>& starts) {
    const study::Range& range = space_.range(parameter);
    const double value = range.value_at(optimum_[coordinate]),
                 error = std::sqrt(spread_.covariance(coordinate, coordinate));
    seen.standard_errors[parameter] =
        error * (range.log ? value * std::log(range.to / range.from) : range.to - range.from);
    seen.resolutions[parameter] =
        part_.emulator ? std::clamp(spread_.simulation_errors[coordinate], 0.002, 0.02) : 1e-9;
    for (const int side : {0, 1})
      widen(seen.intervals, parameter, range.value_at(solution_.end(coordinate, side)));
    const double allowed = std::pow(spread_.quantiles[coordinate], 2) * spread_.scales[coordinate];
    const Interval basin = seen.intervals.at(parameter);
    for (const Start& start : starts) {
      if (part_.emulator || start.status != Status::converged ||
          !(start.best.loss < solution_.best().start.best.loss + allowed))
        continue;
      const double other = start.best.values[parameter],
                   slack = 0.01 * (basin.high - basin.low) + 1e-6 * std::abs(value);
      if (other >= basin.low - slack && other <= basin.high + slack) continue;
      widen(seen.intervals, parameter, other);
      if (seen.other_optima.empty()) seen.other_optima.push_back(start.best.values);
    }
    const Interval profiled = seen.intervals.at(parameter);
    if (range.unit_of(profiled.high) - range.unit_of(profiled.low) > undetermined_share)
      seen.undetermined.push_back(parameter);
    if (part_.objective->target.loss != problem::Loss::squares || part_.emulator ||
        solution_.candidates.size() > 1)
      return;
    const double margin = spread_.quantiles[coordinate] * error;
    const Interval linear{range.value_at(optimum_[coordinate] - margin),
                          range.value_at(optimum_[coordinate] + margin)};
    seen.intervals[parameter] = linear;
    if (differ(profiled, linear)) seen.profile_intervals[parameter] = profiled;
  }

  const Solution& solution_;
  const Spread& spread_;
  const std::size_t index_;
  const Part& part_;
  const Space& space_;
  const Vector& optimum_;
};

}  // namespace

bool differ(const Interval& first, const Interval& second) {
  const double width = first.high - first.low;
  return std::max(std::abs(first.low - second.low), std::abs(first.high - second.high)) >
         0.2 * width + 1e-9 * std::abs(first.high);
}

std::vector<Uncertainty> uncertainties_of(evaluate::Evaluator& evaluator, const Solution& solution,
                                          const std::vector<Evaluation>& verdicts,
                                          const std::vector<Start>& starts) {
  const Candidate& best = solution.best();
  const study::FitSettings& settings = best.parts[0].objective->settings;
  const auto refits =
      bootstrap(evaluator, solution, best.start.position.size() > 0 ? settings.bootstrap : 0);
  const auto draws = draws_of(evaluator, solution);
  std::vector<Uncertainty> all;
  for (Index first_row = 0; const Part& part : best.parts) {
    PartView view(solution, all.size());
    view.add_intervals(starts);
    view.add_misfit(first_row, verdicts[all.size()]);
    view.add_bootstrap(refits);
    if (settings.profiles) view.add_profiles(evaluator);
    for (const Vector& position : draws) view.seen.draws.push_back(part.values(position));
    all.push_back(std::move(view.seen));
    first_row += part.objective->residual_count();
  }
  return all;
}

}  // namespace netfit::methods
