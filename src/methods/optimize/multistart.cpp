#include "methods/optimize/multistart.hpp"

#include <numeric>

#include "methods/optimize/polish.hpp"

namespace netfit::methods {
namespace {

constexpr std::size_t most_rounds = 12;
/// The best must have been found this often, and the last half of the starts found nothing better.
constexpr std::ptrdiff_t confirmations = 3;
/// A round of one combination may take about so long.
constexpr double round_microseconds = 4e6, evaluations_in_start = 500;
constexpr double decades = 6;
constexpr double from_scan = -1;

/// Evenly in the logarithm of the value, for a range whose scale is linear.
double over_decades(const study::Range& range, Random& random) {
  const bool negative = range.to <= 0 || (range.from < 0 && random.uniform() < 0.5);
  const double most = negative ? -range.from : range.to;
  const double least = std::max(negative ? -range.to : range.from, most * std::pow(10, -decades));
  return range.unit_of((negative ? -least : least) * std::pow(most / least, random.uniform()));
}

/// The best of a few random points. How few varies, since a low loss at first may be a plateau's.
Vector random_origin(const Predictor& predictor, std::size_t combination, std::uint64_t number) {
  constexpr int most_draws = 64;
  const Space& space = predictor.objective.space;
  Random random = Stream{Purpose::scan, 1}.random(predictor.objective.study.seed, {}, number);
  Start best;
  for (int draw = 0; draw < most_draws && (best.best.failed() || draw < 1 << (number % 6));
       ++draw) {
    Vector position(space.dimensions());
    for (Index i = 0; i < position.size(); ++i) {
      const study::Range& range = space.range(space.free()[i]);
      position[i] =
          range.log || random.uniform() < 0.5 ? random.uniform() : over_decades(range, random);
    }
    position = clamped_to_cube(position);
    const Evaluation there = predictor.evaluate({space.values(combination, position)});
    if (draw == 0 || there.loss < best.best.loss) best.move_to(position, there);
  }
  return best.position;
}

/// From the combination, the number of a further start and else the position, to the status, the
/// evaluations, the steps of NLopt, the position and the log.
void run_descent(const Predictor& predictor, Row arguments, Numbers& result) {
  Start start{static_cast<std::size_t>(arguments[0]), vector_of(arguments.subspan(2))};
  const bool further = arguments[1] != from_scan;
  if (further) {
    start.position = random_origin(predictor, start.combination, std::llround(arguments[1]));
  } else {
    polish(predictor, start);
  }
  const std::size_t nlopt_steps = start.log.size();
  double least = infinity;
  std::optional<Step> failure;
  LeastSquares problem =
      exact_least_squares(predictor, start.combination, [&](const Evaluation& seen) {
        start.note("refine", seen);
        if (seen.failed()) failure = start.log.back();
        // The further starts are many, so they log only their gains.
        if (further && !(seen.loss < 0.99 * least)) start.log.pop_back();
        least = std::min(least, start.log.empty() ? least : start.log.back().loss);
      });
  problem.budget =
      budget_of(predictor.objective) - std::min(budget_of(predictor.objective), start.evaluations);
  Minimum minimum{
      start.position, {}, start.best.failed() ? Status::no_valid_point : Status::converged};
  if (start.position.size() > 0) minimum = descend(problem, start.position);
  if (further && failure) start.log.push_back(*failure);
  result = {static_cast<double>(minimum.status), static_cast<double>(start.evaluations),
            static_cast<double>(nlopt_steps)};
  result.insert(result.end(), minimum.position.begin(), minimum.position.end());
  for (const Step& step : start.log) {
    result.insert(result.end(), step.values.begin(), step.values.end());
    result.push_back(step.loss);
  }
}

void read_descent(const Predictor& predictor, Row result, Start& start) {
  const Space& space = predictor.objective.space;
  const std::size_t width = predictor.objective.model.parameters.size() + 1;
  start.status = static_cast<Status>(result[0]);
  start.evaluations = std::llround(result[1]);
  const Vector position = vector_of(result.subspan(3, space.dimensions()));
  start.move_to(position, predictor.evaluate({space.values(start.combination, position)}));
  Numbers obstacle;
  for (Row rest = result.subspan(3 + space.dimensions()); !rest.empty();
       rest = rest.subspan(width)) {
    const bool by_nlopt = static_cast<double>(start.log.size()) < result[2];
    start.log.push_back(
        {by_nlopt ? "polish" : "refine", {&rest[0], &rest[width - 1]}, rest[width - 1]});
    if (!by_nlopt && rest[width - 1] == infinity) obstacle = start.log.back().values;
  }
  if (!obstacle.empty() && start.status == Status::stalled)
    start.obstacle = predictor.evaluate({obstacle}).problem;
}

void descend_all(const Predictor& predictor, std::span<Start> starts,
                 const std::vector<Numbers>& arguments) {
  const auto results = predictor.evaluator.map(descent_routine(predictor.objective), arguments);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (!results[i].empty()) read_descent(predictor, results[i], starts[i]);
  }
}

bool is_confirmed(const std::vector<Start>& starts, std::size_t combination) {
  Numbers losses;
  for (const Start& start : starts) {
    if (start.combination == combination) losses.push_back(start.best.loss);
  }
  const auto at_best = [least = std::ranges::min(losses)](double loss) {
    return reaches(loss, least);
  };
  const std::size_t first = std::ranges::find_if(losses, at_best) - losses.begin();
  return std::ranges::count_if(losses, at_best) >= confirmations && 2 * first < losses.size();
}

}  // namespace

evaluate::Routine descent_routine(const Objective& objective) {
  return {objective.routine_id("descent"),
          [&objective](evaluate::Evaluator& evaluator, Row arguments, Numbers& result) {
            run_descent({objective, evaluator}, arguments, result);
          }};
}

std::size_t starts_in_round(const Objective& objective) {
  const study::FitSettings& settings = objective.settings;
  if (settings.starts || settings.scan == 0 || objective.space.dimensions() == 0) return 0;
  if (!objective.model.quick) return 4;
  const double microseconds = 10 + 0.1 * static_cast<double>(objective.target.data.size());
  const double each =
      evaluations_in_start * microseconds * static_cast<double>(objective.space.combinations());
  return std::llround(std::clamp(round_microseconds / each, 4.0, 48.0));
}

void search_exactly(const Predictor& predictor, std::vector<Start>& starts) {
  const Objective& objective = predictor.objective;
  std::vector<Numbers> arguments;
  for (const Start& start : starts) {
    arguments.push_back({static_cast<double>(start.combination), from_scan});
    arguments.back().insert(arguments.back().end(), start.position.begin(), start.position.end());
  }
  descend_all(predictor, starts, arguments);

  const std::size_t count = starts_in_round(objective);
  std::vector<std::size_t> open(objective.space.combinations());
  std::iota(open.begin(), open.end(), 0);
  for (std::size_t round = 0; round < most_rounds && count > 0 && !open.empty(); ++round) {
    arguments.clear();
    for (const std::size_t combination : open) {
      for (std::size_t i = 0; i < count; ++i) {
        arguments.push_back(
            {static_cast<double>(combination), static_cast<double>(round * count + i)});
        starts.push_back({combination, Vector::Zero(objective.space.dimensions())});
      }
    }
    descend_all(predictor, std::span(starts).last(arguments.size()), arguments);
    std::erase_if(open, [&](std::size_t combination) { return is_confirmed(starts, combination); });
  }
}

}  // namespace netfit::methods
