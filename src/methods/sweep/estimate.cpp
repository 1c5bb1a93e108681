// Guesses the cost of many points spread over the design, times a few of them, and scales the
// guess by the ratio. Tasks too long to wait for are timed at their smaller sizes.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <numeric>
#include <set>

#include "evaluate/local.hpp"
#include "methods/sweep/replicate.hpp"
#include "methods/sweep/sweep.hpp"

namespace netfit::methods {
namespace {

constexpr std::uint64_t most_points_guessed = 2000;
constexpr double seconds_of_timing = 1;
constexpr double longest_timed_microseconds = 2e5;

constexpr double master_seconds_per_task = 5e-7, master_seconds_per_cell = 1e-8;
constexpr double program_bytes = 40e6, master_bytes_per_task = 24;
constexpr double worker_bytes_per_edge = 40, worker_bytes_per_node = 250;
constexpr double folder_bytes = 30e3, record_bytes = 8;

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// Every point of a small design, or a sample of a large one, in an order that mixes them well.
std::vector<std::vector<double>> sample_of(const Points& points, std::size_t parameters) {
  const std::uint64_t count = std::min(points.size(), most_points_guessed);
  const LatinHypercube strata(count, 1);
  std::vector sample(count, std::vector<double>(parameters));
  for (std::uint64_t i = 0; i < count; ++i) {
    double unit = 0;
    strata.point(i, {&unit, 1});
    const auto index = static_cast<std::uint64_t>(unit * static_cast<double>(points.size()));
    points.at(std::min(index, points.size() - 1), sample[i]);
  }
  return sample;
}

/// Timed runs of tasks, against their guessed costs.
class Stopwatch {
 public:
  explicit Stopwatch(engine::Evaluator evaluate) : evaluate_(std::move(evaluate)) {}

  void time(const Rows& tasks, const std::vector<double>& guesses, double allowed_seconds) {
    seconds_ = guessed_ = numbers_ = timed_ = 0;
    const double began = processor_seconds();
    std::vector<double> result;
    for (std::size_t i = 0; i < tasks.size() && seconds_ < allowed_seconds; ++i) {
      result.clear();
      evaluate_(tasks[i], result);
      guessed_ += guesses[i];
      numbers_ += static_cast<double>(result.size());
      ++timed_;
      // Reading the clock takes as long as the quickest tasks.
      constexpr std::size_t stride = 16;
      if (i < 4 * stride || i % stride == 0) seconds_ = processor_seconds() - began;
    }
    seconds_ = processor_seconds() - began;
  }
  double seconds_per_guess() const { return timed_ > 0 ? seconds_ / guessed_ : 0; }
  double numbers_per_result() const { return timed_ > 0 ? numbers_ / timed_ : 0; }

 private:
  engine::Evaluator evaluate_;
  double seconds_ = 0, guessed_ = 0, numbers_ = 0, timed_ = 0;
};

double microseconds_of(const models::Model& model, const evaluate::Measurement& task) {
  const Numbers costs = evaluate::costs_of(model, task.values, task.probe);
  return std::reduce(costs.begin(), costs.end());
}

void shorten(const models::Model& model, evaluate::Measurement& task) {
  Numbers& sizes = task.probe.at;
  while (model.has_sizes() && sizes.back() > 2 &&
         microseconds_of(model, task) > longest_timed_microseconds) {
    sizes.back() = std::floor(sizes.back() * 0.7);
    if (sizes.size() > 1 && sizes.back() <= sizes[sizes.size() - 2]) sizes.pop_back();
  }
}

double memory_of(const models::Model& model, const evaluate::Measurement& task) {
  if (!model.has_sizes()) return 0;
  const double edges = model.cost(task.values, task.probe.at.back(), 0).edges;
  return edges > 0 ? worker_bytes_per_edge * edges + worker_bytes_per_node * task.probe.at.back()
                   : 0;
}

class Estimator {
 public:
  Estimator(const study::Study& study, const evaluate::Routines& routines)
      : study_(study), stopwatch_(evaluate::task_function(setup_of(study), routines)) {
    const Points points(study);
    points_ = static_cast<double>(points.size());
    sample_ = sample_of(points, study.axes.size());
    total_.points = points_;
    if (gives_one_row(*study.model)) add_solved(routines.front());
  }

  Estimate run() {
    // Replicates between two of these counts all grow the same sizes.
    const std::set<std::int64_t> counts(study_.replicates.begin(), study_.replicates.end());
    std::int64_t first = 0;
    for (const std::int64_t end : counts) {
      add_grown(first, end, seconds_of_timing / static_cast<double>(counts.size()));
      first = end;
    }
    add_tables();
    note_refusals();
    total_.master_bytes = program_bytes + master_bytes_per_task * total_.tasks;
    return total_;
  }

 private:
  void add_solved(const evaluate::Routine& routine) {
    Rows tasks;
    for (Numbers task : sample_) {
      task.push_back(routine.id);
      tasks.push_back(task);
    }
    stopwatch_.time(tasks, std::vector<double>(tasks.size(), 1), seconds_of_timing);
    add_timed(points_, points_);
    total_.disk_bytes -= points_ * sizeof(double);  // the length before a result is not stored
  }

  void add_grown(std::int64_t first, std::int64_t end, double allowed_seconds) {
    const models::Model& model = *study_.model;
    PointWork work(study_);
    Rows tasks;
    std::vector<double> guesses;
    double guessed = 0;
    for (const auto& values : sample_) {
      work.move_to(values);
      if (first >= work.replicates()) continue;
      evaluate::Measurement whole{
          values, {}, first, 1, true, {{}, stored_outputs(study_), {}, {study_.estimate}}};
      for (std::size_t place = 0; place < study_.at.size(); ++place) {
        if (work.wants(place, first)) whole.probe.at.push_back(study_.at[place]);
      }
      guessed += microseconds_of(model, whole);
      total_.worker_bytes = std::max(total_.worker_bytes, memory_of(model, whole));
      shorten(model, whole);
      Numbers task;
      whole.encode(model, whole.probe.places(), task);
      tasks.push_back(task);
      guesses.push_back(microseconds_of(model, whole));
    }
    stopwatch_.time(tasks, guesses, allowed_seconds);
    const double scale =
        points_ / static_cast<double>(sample_.size()) * static_cast<double>(end - first);
    add_timed(scale * static_cast<double>(tasks.size()), scale * guessed);
  }

  void add_timed(double tasks, double guessed) {
    total_.tasks += tasks;
    total_.core_seconds +=
        guessed * stopwatch_.seconds_per_guess() + tasks * master_seconds_per_task;
    const double numbers =
        static_cast<double>(study_.axes.size() + 2) + stopwatch_.numbers_per_result();
    total_.disk_bytes += tasks * (numbers * sizeof(double) + record_bytes);
  }

  void note_refusals() {
    if (study_.at.empty()) return;
    PointWork work(study_);
    double refused = 0;
    std::string example;
    for (const auto& values : sample_) {
      work.move_to(values);
      const auto& cause = work.refusal(study_.at.size() - 1);
      if (cause && refused++ == 0) example = study_.model->describe(values) + ": " + *cause;
    }
    if (refused == 0) return;
    total_.notes.push_back(fmt::format("{:.3g}% of the points will not run at n = {}, such as {}",
                                       100 * refused / static_cast<double>(sample_.size()),
                                       study_.at.back(), example));
  }

  void add_tables() {
    const auto numbers = numbers_among(study_.model->shown(study_.observe));
    std::size_t cells = summary_columns(study_, numbers).columns.size() *
                        std::max<std::size_t>(study_.at.size(), 1);
    const std::size_t network_cells = study_.axes.size() + 2 + numbers.size();
    for (const std::int64_t replicates : study_.replicates) cells += replicates * network_cells;
    const double all_cells = points_ * static_cast<double>(cells);
    total_.core_seconds += all_cells * master_seconds_per_cell;
    total_.disk_bytes += folder_bytes + all_cells * sizeof(double);
  }

  const study::Study& study_;
  Stopwatch stopwatch_;
  double points_ = 0;
  std::vector<std::vector<double>> sample_;
  Estimate total_;
};

}  // namespace

Estimate Sweep::estimate() const { return Estimator(study_, routines()).run(); }

}  // namespace netfit::methods
