// What a fit will cost. Its path is unknown beforehand, so this times a small scan of a few
// combinations of the first target, and prices the usual work of each stage at their best points.

#include <ctime>
#include <utility>

#include "evaluate/local.hpp"
#include "methods/fit/output.hpp"
#include "methods/optimize/multistart.hpp"
#include "methods/optimize/refine.hpp"
#include "methods/optimize/scan.hpp"

namespace netfit::methods {
namespace {

constexpr std::size_t most_rehearsals = 3;
/// A combination that a rough scan puts further behind than this is not surveyed.
constexpr double contender_ratio = 3;
/// The usual rounds of a refinement, and of a survey in units of its first.
constexpr double refine_rounds = 4, survey_rounds = 5;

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
    constexpr double record_bytes = 16, master_seconds = 50e-6;
    auto answers = LocalExecutor::compute(orders);
    for (std::size_t i = 0; i < orders.size(); ++i) {
      const auto numbers = static_cast<double>(orders[i].key.size() + answers[i].result.size());
      spent_.add(1, {1, master_seconds, record_bytes + numbers * sizeof(double)});
    }
    return answers;
  }

  Spending lap() {
    spent_.seconds += static_cast<double>(std::clock() - began_) / CLOCKS_PER_SEC;
    began_ = std::clock();
    return std::exchange(spent_, {});
  }

 private:
  std::clock_t began_ = std::clock();
  Spending spent_;
};

/// A small scan of one combination, and an evaluation of its best point.
struct Rehearsal {
  Numbers values;
  double loss = infinity;
  Spending scanned_point, evaluation;
};

Rehearsal rehearse(const Objective& objective, std::size_t combination) {
  const std::int64_t points = objective.model.random || objective.model.quick ? 48 : 8;
  const study::Study& study = objective.study;
  study::Study small{{study.model, study.axes},
                     study.name,
                     study.seed,
                     study.max_edges,
                     study.at,
                     {},
                     study.observe,
                     {},
                     study.fit};
  const Numbers listed =
      objective.space.values(combination, Vector::Zero(objective.space.dimensions()));
  for (std::size_t i = 0; i < small.axes.size(); ++i) {
    if (small.axes[i].values.size() > 1) small.axes[i].values = {listed[i]};
  }
  small.fit->scan = points;
  small.fit->starts = 1;
  small.fit->start.clear();
  const Objective sample(small, objective.target);
  TaskTimer timer(setup_of(small));
  evaluate::Evaluator evaluator(setup_of(small), timer);
  const Predictor predictor{sample, evaluator};

  std::vector<Step> log;
  const Start best = scan(predictor, log).front();
  Rehearsal rehearsal{sample.space.values(best.combination, best.position), best.best.loss};
  rehearsal.scanned_point.add(1 / static_cast<double>(points), timer.lap());
  if (!objective.model.random) return rehearsal;
  predictor.evaluate(
      {rehearsal.values,
       Allocation(sample, rehearsal.values).sampling({Purpose::polish}, precision::survey)});
  rehearsal.evaluation = timer.lap();
  return rehearsal;
}

/// The work on one combination after its scan, in evaluations of a scanned point.
double exact_evaluations(const Objective& objective, bool wins) {
  const auto dimensions = static_cast<double>(objective.space.dimensions());
  const auto starts =
      static_cast<double>(starts_for_each_combination(objective) + starts_in_round(objective));
  const double refits = static_cast<double>(objective.settings.bootstrap) +
                        (objective.settings.profiles ? 15 * dimensions : 0) + 8 * dimensions;
  return dimensions * (90 * starts + (wins ? 15 * refits : 0));
}

/// The same for a random model, in guessed microseconds.
double simulated_microseconds(const Objective& objective, const Numbers& values, bool contends,
                              bool wins) {
  const Allocation allocation(objective, values);
  const Index dimensions = objective.space.dimensions();
  const auto cost = [&](Precision precision) {
    return allocation.microseconds(allocation.sampling({}, precision));
  };
  const double polish =
      allocation.microseconds(allocation.up_to(allocation.cheap_size(), {}, precision::scan));
  double sum =
      10 * static_cast<double>(dimensions * starts_for_each_combination(objective)) * polish +
      refine_rounds * static_cast<double>(groups_in_round(dimensions) * group_size) *
          cost(precision::refine);
  if (contends)
    sum += survey_rounds * static_cast<double>(groups_in_survey(dimensions) * group_size) *
           cost(precision::survey);
  if (!wins) return sum;
  const bool simulates_noise =
      objective.model.writes_text ||
      objective.target.blocks[0].noise.kind != problem::Noise::Kind::pieces;
  const double networks = simulates_noise
                              ? static_cast<double>(simulated_measurements(objective)) *
                                    std::sqrt(std::max<double>(
                                        objective.model.writes_text
                                            ? static_cast<double>(objective.target.measured.pieces)
                                            : 1,
                                        1))
                              : 0;
  return sum + allocation.microseconds(allocation.verdict()) +
         networks * allocation.microseconds({{}, Counts(objective.probe.places(), 1)});
}

}  // namespace

Estimate estimate_fit(const Outcomes& outcomes) {
  const Objective& first = outcomes.objectives.front();
  const std::size_t combinations = first.space.combinations(),
                    count = std::min(combinations, most_rehearsals);
  std::vector<Rehearsal> rehearsals;
  for (std::size_t i = 0; i < count; ++i)
    rehearsals.push_back(rehearse(first, (2 * i + 1) * combinations / (2 * count)));
  const Rehearsal& winner = *std::ranges::min_element(rehearsals, {}, &Rehearsal::loss);

  Spending total;
  double edges = 0;
  const double share = static_cast<double>(combinations) / static_cast<double>(count) *
                       (outcomes.shares() && first.model.random ? 1.7 : 1);
  for (const Objective& objective : outcomes.objectives) {
    const double rows = static_cast<double>(objective.target.data.size()) /
                        static_cast<double>(first.target.data.size());
    for (const Rehearsal& rehearsal : rehearsals) {
      const bool wins = &rehearsal == &winner;
      total.add(share * rows * static_cast<double>(scan_points(objective)),
                rehearsal.scanned_point);
      if (!objective.model.random) {
        total.add(share * rows * exact_evaluations(objective, wins), rehearsal.scanned_point);
        total.tasks += share * static_cast<double>(starts_for_each_combination(objective) +
                                                   starts_in_round(objective));
        continue;
      }
      const Allocation timed(first, rehearsal.values);
      total.add(share *
                    simulated_microseconds(objective, rehearsal.values,
                                           rehearsal.loss <= contender_ratio * winner.loss, wins) /
                    timed.microseconds(timed.sampling({}, precision::survey)),
                rehearsal.evaluation);
    }
    edges = std::max(
        edges, objective.model
                   .cost(winner.values, objective.probe.at_place(objective.probe.places() - 1), 0)
                   .edges);
  }
  constexpr double program_bytes = 30e6, folder_bytes = 3e5, bytes_per_edge = 48;
  return {0,
          std::round(total.tasks),
          total.seconds,
          1e6 + bytes_per_edge * edges,
          program_bytes + 200 * total.tasks,
          total.bytes + folder_bytes * static_cast<double>(outcomes.targets.size())};
}

}  // namespace netfit::methods
