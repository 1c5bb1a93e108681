#include "methods/posterior/predictive.hpp"

#include "methods/columns.hpp"
#include "methods/numerics/percentile.hpp"

namespace netfit::methods {
namespace {

constexpr std::uint64_t predictive_purpose = 0x94ed1c7;

/// The value whose residual is greater by `change`; exactly so under the losses log and squares.
double shifted(const problem::Target& target, std::size_t datum, double value, double change) {
  const double step = change / target.slope(datum, value);
  return target.loss == problem::Loss::squares || !(value > 0) ? value + step
                                                               : value * std::exp(step / value);
}

/// For each point, the model's mean for each datum. None for a point that fails.
std::vector<Numbers> solved_means(evaluate::Evaluator& evaluator, const Objective& objective,
                                  const std::vector<Numbers>& points) {
  std::vector<evaluate::Query> queries;
  queries.reserve(points.size());
  for (const Numbers& values : points) queries.push_back({values, &objective.detailed_probe});
  std::vector<Numbers> means;
  for (const evaluate::Ensemble& ensemble : evaluator.evaluate(queries)) {
    if (ensemble.problem.empty())
      objective.detailed_prediction.predict(ensemble.replicates[0], means.emplace_back());
  }
  return means;
}

std::vector<Numbers> emulated_means(const TargetSetting& setting, const Evaluation& verdict,
                                    const std::vector<Numbers>& points) {
  const Objective& objective = setting.objective;
  std::vector<Numbers> means;
  for (const Numbers& values : points) {
    const Emulator& emulator = setting.density.emulators.at(objective.space.combination_of(values));
    const Vector change =
        emulator.residuals(objective.space.position_of(values)) - verdict.residuals;
    Numbers& mean = means.emplace_back(objective.target.data.size(), not_a_number);
    for (Index row = 0; const std::size_t datum : objective.target.fitted) {
      mean[datum] = shifted(objective.target, datum, verdict.predicted[datum], change[row++]);
    }
  }
  return means;
}

/// The ratio of the true noise to one that was estimated with so many degrees of freedom.
double drawn_scale(double freedom, Random& random) {
  constexpr double well_known = 200;
  if (freedom > well_known) return 1;
  Tally squares;
  while (squares.count < std::max(std::round(freedom), 1.0))
    squares.add(std::pow(random.normal(), 2));
  return 1 / std::sqrt(squares.mean());
}

void add_noise(const TargetSetting& setting, Numbers& values, Random& random) {
  const problem::Target& target = setting.objective.target;
  const ResidualNoise& noise = setting.noise;
  const auto counted = [&](std::size_t datum) {
    return target.block_of(datum).noise.kind == problem::Noise::Kind::counts;
  };
  for (std::size_t datum = 0; datum < values.size(); ++datum) {
    if (counted(datum) && std::isfinite(values[datum]))
      values[datum] = random.poisson(values[datum]);
  }
  if (counted(target.fitted.front())) return;
  const Vector change =
      drawn_scale(noise.freedom_of(Vector::Ones(noise.own.size())), random) * noise.draw(random);
  for (Index row = 0; const std::size_t datum : target.fitted) {
    values[datum] = shifted(target, datum, values[datum], change[row++]);
  }
}

}  // namespace

void add_predictive(evaluate::Evaluator& evaluator, const TargetSetting& setting,
                    const Evaluation& verdict, const std::vector<Numbers>& points, Table& table) {
  const Objective& objective = setting.objective;
  const problem::Target& target = objective.target;
  auto drawn = objective.model.random ? emulated_means(setting, verdict, points)
                                      : solved_means(evaluator, objective, points);
  Random random = common_stream(objective.study.seed, predictive_purpose, 0);
  for (Numbers& values : drawn) add_noise(setting, values, random);
  for (std::size_t datum = 0; datum < target.data.size(); ++datum) {
    Numbers sorted;
    for (const Numbers& values : drawn) {
      if (!std::isnan(values[datum])) sorted.push_back(values[datum]);
    }
    if (sorted.empty()) continue;
    std::ranges::sort(sorted);
    if (objective.study.targets.size() > 1) table.add_text("target", target.name());
    add_datum(table, target, datum);
    table.add_number("at", target.data[datum].at);
    for (const auto& [column, share] :
         {std::pair("low", 0.025), {"median", 0.5}, {"high", 0.975}}) {
      table.add_number(column, percentile(sorted, share));
    }
  }
}

}  // namespace netfit::methods
