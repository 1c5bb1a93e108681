// What a fit will cost. Its path is unknown beforehand, so this times a small scan of a few
// combinations, and prices the usual number of evaluations of each stage at their best points.

#include <algorithm>
#include <ctime>
#include <utility>

#include "fit/fit.hpp"
#include "fit/refine.hpp"
#include "fit/resampling.hpp"
#include "fit/scan.hpp"

namespace netfit::fit {
namespace {

constexpr std::int64_t sample_points = 54;
constexpr std::size_t most_trials = 3;
/// A combination that a rough scan puts further behind than this is not refined to the end.
constexpr double contender_ratio = 3;
/// The master's share of an analytic evaluation: a round trip, the loss and the journal.
constexpr double master_seconds = 50e-6;

struct Cost {
  double tasks = 0, seconds = 0, bytes = 0;

  void add(double times, const Cost& other) {
    tasks += times * other.tasks;
    seconds += times * other.seconds;
    bytes += times * other.bytes;
  }
};

/// Computes tasks on the calling thread, and counts what they take.
class Stopwatch : public Workforce {
 public:
  explicit Stopwatch(const study::Study& study) : evaluator_(make_evaluator(study)) {}

  std::vector<Vector> compute(const std::vector<Order>& orders) override {
    constexpr double record_bytes = 16;
    const std::clock_t began = std::clock();
    std::vector<Vector> results(orders.size());
    for (std::size_t i = 0; i < orders.size(); ++i) {
      evaluator_(orders[i].task, results[i]);
      const auto numbers = static_cast<double>(orders[i].task.size() + results[i].size());
      cost_.add(1, {1, master_seconds, record_bytes + numbers * sizeof(double)});
    }
    cost_.seconds += static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
    return results;
  }

  Cost lap() { return std::exchange(cost_, {}); }

 private:
  engine::Evaluator evaluator_;
  Cost cost_;
};

/// A small scan of one combination, and one evaluation of its best point as the polish makes it.
struct Trial {
  Vector values;
  double loss = infinity;
  Cost scan, evaluation;
};

Trial try_combination(const Problem& problem, std::size_t combination) {
  study::Study small = problem.study;
  const Vector listed = problem.space.values(combination, Vector(problem.space.dimensions()));
  for (std::size_t i = 0; i < small.axes.size(); ++i) {
    if (small.axes[i].values.size() > 1) small.axes[i].values = {listed[i]};
  }
  small.fit->scan = sample_points;
  small.fit->starts = 1;
  small.fit->start.clear();
  const Problem sample(small);
  Stopwatch stopwatch(small);
  const Predictor predictor(sample, stopwatch);

  std::vector<Step> log;
  const Start best = scan(predictor, log).front();
  Trial trial{sample.space.values(best.combination, best.position), best.best.loss,
              stopwatch.lap()};
  predictor.evaluate(
      {trial.values, Allocation(sample, trial.values).sampling({}, precision::polish)});
  trial.evaluation = stopwatch.lap();
  return trial;
}

/// The usual evaluations after the scan. A simulated one counts by its cost, in units of one
/// evaluation at the precision of the polish.
struct LaterWork {
  double of_all = 0;         ///< on all combinations together
  double of_contenders = 0;  ///< the same, if none falls behind
  double of_winner = 0;
};

LaterWork later_work(const Problem& problem, const Vector& values) {
  const auto dimensions = static_cast<double>(problem.space.dimensions());
  const auto combinations = static_cast<double>(problem.space.combinations());
  const double starts = combinations * static_cast<double>(starts_for_each_combination(problem));
  const double profiled = problem.settings.profiles ? dimensions * profile_points : 0;
  const auto resampled = static_cast<double>(problem.settings.bootstrap);
  if (!problem.model.stochastic) {
    return {.of_all = 70 * dimensions * starts,
            .of_winner = 25 * dimensions * (resampled + profiled)};
  }
  const Vector costs = nominal_costs(problem, values);
  const auto nominal = [&](double noise) {
    const auto replicates = Allocation(problem, values).sampling({}, noise).replicates;
    return dot(costs, Vector(replicates.begin(), replicates.end()));
  };
  const auto worth = [&](double noise) { return nominal(noise) / nominal(precision::polish); };
  const double round =
      dimensions > 0 ? 2 * static_cast<double>(design_pairs(problem.space.dimensions())) : 0;
  const double finalists = std::min(combinations, 4.0);
  const double survey = profiled + resampled > 0 ? 5 * round * worth(precision::refine[0]) : 0;
  return {5 * dimensions * starts +
              finalists * (3 * round * worth(precision::refine[0]) + worth(precision::ranking)),
          finalists * round * worth(precision::refine[1]),
          survey + profiled * worth(precision::profile) + 1.5 * worth(precision::verdict)};
}

}  // namespace

sweep::Estimate estimate(const study::Study& study) {
  const Problem problem(study);
  const std::size_t combinations = problem.space.combinations();
  const std::size_t count = std::min(combinations, most_trials);
  std::vector<Trial> trials;
  for (std::size_t i = 0; i < count; ++i) {
    trials.push_back(try_combination(problem, (2 * i + 1) * combinations / (2 * count)));
  }
  const Trial& winner = *std::ranges::min_element(trials, {}, &Trial::loss);
  const Vector& values = winner.values;

  Cost total;
  const double share = 1 / static_cast<double>(count);
  for (const Trial& trial : trials) {
    const LaterWork later = later_work(problem, trial.values);
    total.add(share * static_cast<double>(scan_points(problem) * combinations) / sample_points,
              trial.scan);
    total.add(share * later.of_all, trial.evaluation);
    if (trial.loss <= contender_ratio * winner.loss) {
      total.add(share * later.of_contenders, trial.evaluation);
    }
    if (&trial == &winner) total.add(later.of_winner, trial.evaluation);
  }

  constexpr double program_bytes = 30e6;
  constexpr double bytes_per_edge = 48;
  const double edges = problem.sizes.empty()
                           ? 0
                           : models::expected_edges(problem.model, values, problem.sizes.back());
  return {std::round(total.tasks), total.seconds, 1e6 + bytes_per_edge * edges,
          program_bytes + 200 * total.tasks, total.bytes};
}

}  // namespace netfit::fit
