// What a fit will cost. Its path is unknown beforehand, so this times a small scan, and prices the
// usual number of evaluations of each stage at the best point of that scan.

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

/// The same fit, cut down to a small scan of its middle combination.
study::Study small_scan(const Problem& problem) {
  study::Study small = problem.study;
  for (auto& axis : small.axes) {
    if (axis.values.size() > 1) axis.values = {axis.values[axis.values.size() / 2]};
  }
  small.fit->scan = sample_points;
  small.fit->starts = 1;
  small.fit->start.clear();
  return small;
}

/// The usual evaluations after the scan. A simulated one counts by its cost, in units of one
/// evaluation at the precision of the polish.
double later_evaluations(const Problem& problem, const Vector& values) {
  const auto dimensions = static_cast<double>(problem.space.dimensions());
  const auto combinations = static_cast<double>(problem.space.combinations());
  const double starts = combinations * static_cast<double>(starts_for_each_combination(problem));
  const double profiled = problem.settings.profiles ? dimensions * profile_points : 0;
  const auto resampled = static_cast<double>(problem.settings.bootstrap);
  if (!problem.model.stochastic) return dimensions * (70 * starts + 25 * (resampled + profiled));

  const Vector costs = nominal_costs(problem, values);
  const auto nominal = [&](double noise) {
    const auto replicates = Allocation(problem, values).sampling({}, noise).replicates;
    return dot(costs, Vector(replicates.begin(), replicates.end()));
  };
  const auto worth = [&](double noise) { return nominal(noise) / nominal(precision::polish); };
  const double round = 2 * static_cast<double>(design_pairs(problem.space.dimensions()));
  const double finalists = std::min(combinations, 4.0);
  const double refining = round * (3.5 * finalists * worth(precision::refine[0]) +
                                   1.3 * finalists * worth(precision::refine[1]));
  const double survey = profiled + resampled > 0 ? 5 * round * worth(precision::refine[0]) : 0;
  return 7 * dimensions * starts + (dimensions > 0 ? refining : 0) + survey +
         profiled * worth(precision::profile) + finalists * worth(precision::ranking) +
         1.5 * worth(precision::verdict);
}

}  // namespace

sweep::Estimate estimate(const study::Study& study) {
  const Problem problem(study);
  const study::Study small = small_scan(problem);
  const Problem sample(small);
  Stopwatch stopwatch(small);
  const Predictor predictor(sample, stopwatch);

  std::vector<Step> log;
  const Start best = scan(predictor, log).front();
  Cost total;
  total.add(
      static_cast<double>(scan_points(problem) * problem.space.combinations()) / sample_points,
      stopwatch.lap());
  const Vector values = sample.space.values(best.combination, best.position);
  predictor.evaluate({values, Allocation(sample, values).sampling({}, precision::polish)});
  total.add(later_evaluations(problem, values), stopwatch.lap());

  constexpr double program_bytes = 30e6;
  constexpr double bytes_per_edge = 48;
  const double edges = problem.sizes.empty()
                           ? 0
                           : models::expected_edges(problem.model, values, problem.sizes.back());
  return {std::round(total.tasks), total.seconds, 1e6 + bytes_per_edge * edges,
          program_bytes + 200 * total.tasks, total.bytes};
}

}  // namespace netfit::fit
