// What a fit will cost. Its path is unknown beforehand, so this times a small scan of a few
// combinations, and prices the usual number of evaluations of each stage at their best points.

#include <algorithm>
#include <ctime>
#include <numeric>
#include <utility>

#include "evaluate/local.hpp"
#include "methods/fit/output.hpp"
#include "methods/intervals/resampling.hpp"
#include "methods/optimize/refine.hpp"
#include "methods/optimize/scan.hpp"

namespace netfit::methods {
namespace {

constexpr std::int64_t sample_points = 54;
constexpr std::size_t most_trials = 3;
/// A combination that a rough scan puts further behind than this is not refined to the end.
constexpr double contender_ratio = 3;
/// The master's share of a task: a round trip, the loss and the journal.
constexpr double master_seconds = 50e-6;

struct Spending {
  double tasks = 0, seconds = 0, bytes = 0;

  void add(double times, const Spending& other) {
    tasks += times * other.tasks;
    seconds += times * other.seconds;
    bytes += times * other.bytes;
  }
};

/// Computes tasks on the calling thread, and counts what they take.
class TaskTimer : public evaluate::LocalExecutor {
 public:
  using LocalExecutor::LocalExecutor;

  std::vector<evaluate::Answer> compute(const std::vector<evaluate::Order>& orders) override {
    constexpr double record_bytes = 16;
    auto answers = LocalExecutor::compute(orders);
    for (std::size_t i = 0; i < orders.size(); ++i) {
      const auto numbers = static_cast<double>(orders[i].key.size() + answers[i].result.size());
      cost_.add(1, {1, master_seconds, record_bytes + numbers * sizeof(double)});
    }
    return answers;
  }

  Spending lap() {
    cost_.seconds += static_cast<double>(std::clock() - began_) / CLOCKS_PER_SEC;
    began_ = std::clock();
    return std::exchange(cost_, {});
  }

 private:
  std::clock_t began_ = std::clock();
  Spending cost_;
};

/// A small scan of one combination, and one evaluation of its best point as the polish makes it.
struct Rehearsal {
  Numbers values;
  double loss = infinity;
  Spending scan, evaluation;
};

Rehearsal try_combination(const Objective& objective, std::size_t combination) {
  study::Study small = objective.study;
  const Numbers listed =
      objective.space.values(combination, Vector::Zero(objective.space.dimensions()));
  for (std::size_t i = 0; i < small.axes.size(); ++i) {
    if (small.axes[i].values.size() > 1) small.axes[i].values = {listed[i]};
  }
  small.fit->scan = sample_points;
  small.fit->starts = 1;
  small.fit->start.clear();
  const Objective sample(small, objective.target);
  TaskTimer stopwatch(setup_of(small));
  evaluate::Evaluator evaluator(setup_of(small), stopwatch);
  const Predictor predictor{sample, evaluator};

  std::vector<Step> log;
  const Start best = scan(predictor, log).front();
  Rehearsal trial{sample.space.values(best.combination, best.position), best.best.loss,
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

LaterWork later_work(const Objective& objective, const Numbers& values) {
  const auto dimensions = static_cast<double>(objective.space.dimensions());
  const auto combinations = static_cast<double>(objective.space.combinations());
  const double starts = combinations * static_cast<double>(starts_for_each_combination(objective));
  const double profiled = objective.settings.profiles ? dimensions * profile_points : 0;
  const auto resampled = static_cast<double>(objective.settings.bootstrap);
  if (!objective.model.random) {
    return {.of_all = 70 * dimensions * starts,
            .of_winner = 25 * dimensions * (resampled + profiled)};
  }
  const Numbers costs = evaluate::costs_of(objective.model, values, objective.probe);
  const auto nominal = [&](double noise) {
    const auto replicates = Allocation(objective, values).sampling({}, noise).replicates;
    return std::inner_product(costs.begin(), costs.end(), replicates.begin(), 0.0);
  };
  const auto worth = [&](double noise) { return nominal(noise) / nominal(precision::polish); };
  const double round =
      dimensions > 0 ? 2 * static_cast<double>(design_pairs(objective.space.dimensions())) : 0;
  const double finalists = std::min(combinations, 4.0);
  const double survey = profiled + resampled > 0 ? 5 * round * worth(precision::refine[0]) : 0;
  return {5 * dimensions * starts +
              finalists * (3 * round * worth(precision::refine[0]) + worth(precision::ranking)),
          finalists * round * worth(precision::refine[1]),
          survey + profiled * worth(precision::profile) + 1.5 * worth(precision::verdict)};
}

}  // namespace

Estimate estimate_fit(const Objective& objective) {
  const std::size_t combinations = objective.space.combinations();
  const std::size_t count = std::min(combinations, most_trials);
  std::vector<Rehearsal> trials;
  for (std::size_t i = 0; i < count; ++i) {
    trials.push_back(try_combination(objective, (2 * i + 1) * combinations / (2 * count)));
  }
  const Rehearsal& winner = *std::ranges::min_element(trials, {}, &Rehearsal::loss);
  const Numbers& values = winner.values;

  Spending total;
  const double share = 1 / static_cast<double>(count);
  for (const Rehearsal& trial : trials) {
    const LaterWork later = later_work(objective, trial.values);
    total.add(share * static_cast<double>(scan_points(objective) * combinations) / sample_points,
              trial.scan);
    total.add(share * later.of_all, trial.evaluation);
    if (trial.loss <= contender_ratio * winner.loss) {
      total.add(share * later.of_contenders, trial.evaluation);
    }
    if (&trial == &winner) total.add(later.of_winner, trial.evaluation);
  }

  constexpr double program_bytes = 30e6;
  constexpr double bytes_per_edge = 48;
  const double edges =
      objective.model.cost(values, objective.probe.at_place(objective.probe.places() - 1), 0).edges;
  const double tasks =
      total.tasks + static_cast<double>(combinations * starts_for_each_combination(objective));
  return {0,
          std::round(tasks),
          total.seconds,
          1e6 + bytes_per_edge * edges,
          program_bytes + 200 * tasks,
          total.bytes};
}

}  // namespace netfit::methods
