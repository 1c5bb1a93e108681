#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/tools/minima.hpp>

#include "methods/fit/output.hpp"

namespace netfit::methods {
namespace {

/// Two targets' own parameters go together through those that they share.
double correlation_of(const Outcomes& outcomes, std::size_t first, std::size_t second, Index i) {
  if (!outcomes.joint) return 0;
  const auto& parts = outcomes.joint->best().parts;
  const Matrix& covariance = outcomes.joint->spreads[0]->covariance;
  const Index a = parts[first].coordinates[i], b = parts[second].coordinates[i];
  return covariance(a, b) == 0 ? 0
                               : covariance(a, b) / std::sqrt(covariance(a, a) * covariance(b, b));
}

/// The squared standard errors by which a coordinate misses a target's own optimum. Each side has
/// the error that its end of the interval implies, unless the range cut that short.
double squared_miss(const Solution& solution, Index i, double coordinate) {
  constexpr double normal_quantile = 1.959964;
  const Spread& spread = *solution.spreads[0];
  const double optimum = solution.best().start.position[i];
  const double end = solution.end(i, coordinate < optimum ? 0 : 1);
  double reach = std::abs(end - optimum);
  if (end <= 0 || end >= 1)
    reach = std::max(reach, spread.quantiles[i] * std::sqrt(spread.covariance(i, i)));
  return coordinate == optimum ? 0 : std::pow(normal_quantile * (coordinate - optimum) / reach, 2);
}

}  // namespace

/// Each end takes the two intervals' margins on its side, so skewed ones stay skewed (Zou and
/// Donner's method of variance estimates recovery).
Table differences_table(const Outcomes& outcomes) {
  Table table;
  const auto& targets = outcomes.targets;
  const std::vector<std::size_t>& free = outcomes.objectives[0].relaxed().space.free();
  for (Index i = 0; i < std::ssize(free); ++i) {
    for (std::size_t first = 0; first < targets.size() && !outcomes.study.axes[free[i]].shared;
         ++first) {
      for (std::size_t second = first + 1; second < targets.size(); ++second) {
        if (!targets[first].uncertainty || !targets[second].uncertainty) continue;
        const double a = targets[first].verdict.values[free[i]],
                     b = targets[second].verdict.values[free[i]];
        const Interval of_a = targets[first].uncertainty->intervals.at(free[i]),
                       of_b = targets[second].uncertainty->intervals.at(free[i]);
        const auto margin = [rho = correlation_of(outcomes, first, second, i)](double x, double y) {
          return std::sqrt(std::fdim(x * x + y * y, 2 * rho * x * y));
        };
        table.add_text("name", outcomes.study.model->parameters[free[i]].name);
        table.add_text("first", outcomes.study.targets[first].name());
        table.add_text("second", outcomes.study.targets[second].name());
        table.add_number("difference", a - b);
        table.add_number("low", a - b - margin(a - of_a.low, of_b.high - b));
        table.add_number("high", a - b + margin(of_a.high - a, b - of_b.low));
      }
    }
  }
  return table;
}

Table sharing_table(const Outcomes& outcomes) {
  Table table;
  std::vector<const Solution*> solutions;
  for (const Outcome& outcome : outcomes.targets) {
    if (outcome.alone && outcome.alone->spreads[0]) solutions.push_back(&*outcome.alone);
  }
  const std::vector<std::size_t>& free = outcomes.objectives[0].relaxed().space.free();
  for (Index i = 0; i < std::ssize(free) && solutions.size() > 1; ++i) {
    const auto statistic = [&](double coordinate) {
      double sum = 0;
      for (const Solution* solution : solutions) sum += squared_miss(*solution, i, coordinate);
      return std::fmin(sum, 1e12);
    };
    std::uintmax_t iterations = 200;
    const double least =
        boost::math::tools::brent_find_minima(statistic, 0.0, 1.0, 26, iterations).second;
    const auto freedom = static_cast<double>(solutions.size() - 1);
    table.add_text("name", outcomes.study.model->parameters[free[i]].name);
    table.add_number("statistic", least);
    table.add_count("freedom", std::ssize(solutions) - 1);
    table.add_number("chance", cdf(complement(boost::math::chi_squared(freedom), least)));
  }
  return table;
}

}  // namespace netfit::methods
