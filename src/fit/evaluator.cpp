// The workers' side of a fit: from a task to the model's cells.

#include <boost/math/tools/toms748_solve.hpp>
#include <memory>

#include "fit/fit.hpp"
#include "fit/problem.hpp"
#include "fit/task.hpp"
#include "models/words.hpp"

namespace netfit::fit {
namespace {

class Worker {
 public:
  explicit Worker(study::Study study) : study_(std::move(study)), problem_(study_) {}

  TaskResult compute(Task task) {
    TaskResult result;
    if (const auto derived = problem_.space.derived()) {
      result.derived = task.values[*derived] = solve_sum_rule(*derived, task.values);
      if (std::isnan(result.derived)) return result;
    }
    for (std::int64_t replicate = task.first; replicate < task.first + task.count; ++replicate) {
      const Random random = task.stream.random(study_.seed, task.values, replicate);
      if (problem_.target == TargetKind::curve) {
        grow_words(task, random);
      } else if (problem_.model.stochastic) {
        simulate_papers(task, random);
      } else {
        solve_papers(task);
      }
      result.cells.resize(cells_.size());
      for (std::size_t i = 0; i < cells_.size(); ++i) add_defined(result.cells[i], cells_[i]);
    }
    return result;
  }

 private:
  void grow_words(const Task& task, const Random& random) {
    cells_.clear();
    models::word_curve_into(
        curve_, problem_.model, task.values, random,
        {std::span(problem_.sizes).first(task.size_count),
         std::span(problem_.observables).first(problem_.observable_count(task.detailed))});
    for (const auto& measured : curve_) {
      for (const double value : measured.values) cells_.push_back(value);
      if (task.detailed) cells_.push_back(static_cast<double>(measured.unreachable_pairs));
    }
  }

  void simulate_papers(const Task& task, const Random& random) {
    const auto census =
        models::simulate_citations(problem_.model, task.values, random, problem_.sizes).back();
    if (problem_.target == TargetKind::histogram) {
      problem_.comparison.predict(census.binned(problem_.comparison.bounds()), cells_);
    } else {
      loss::Comparison::predict(census.moments(), cells_);
    }
    if (task.detailed) append(census.moments());
  }

  void solve_papers(const Task& task) {
    if (problem_.target == TargetKind::histogram) {
      models::solve_bins(problem_.model, task.values, problem_.comparison.bounds(), papers_);
      problem_.comparison.predict(papers_, cells_);
    } else {
      loss::Comparison::predict(models::solve_moments(problem_.model, task.values), cells_);
    }
    if (task.detailed) append(models::solve_moments(problem_.model, task.values));
  }

  void append(const models::Moments& moments) {
    for (const double value : moments.values()) cells_.push_back(value);
  }

  double counted_mean(const Vector& values) {
    const double mean = models::solve_moments(problem_.model, values).mean;
    const auto& layout = problem_.comparison.layout();
    if (layout.uncounted_bins == 0) return mean;
    models::solve_bins(problem_.model, values,
                       std::span(layout.bounds).first(layout.uncounted_bins + 1), papers_);
    return mean / problem_.comparison.counted_share(papers_);
  }

  double solve_sum_rule(std::size_t parameter, Vector values) {
    const double wanted = *problem_.comparison.layout().mean_citations;
    // This form stays finite where the mean is infinite.
    const auto mismatch = [&](double value) {
      values[parameter] = value;
      return 0.5 - wanted / (wanted + counted_mean(values));
    };
    const auto& range = problem_.space.range(parameter);
    const double low = mismatch(range.from);
    const double high = mismatch(range.to);
    if (!(low * high <= 0)) return not_a_number;
    std::uintmax_t iterations = 200;
    return boost::math::tools::toms748_solve(mismatch, range.from, range.to, low, high,
                                             boost::math::tools::eps_tolerance<double>(),
                                             iterations)
        .first;
  }

  study::Study study_;
  Problem problem_;
  models::BinnedPapers papers_;
  std::vector<graph::Measurements> curve_;
  Vector cells_;
};

}  // namespace

engine::Evaluator make_evaluator(const study::Study& study) {
  return [worker = std::make_shared<Worker>(study)](Row row, Vector& result) {
    const Task task = Task::decoded(row);
    worker->compute(task).encode(task, result);
  };
}

}  // namespace netfit::fit
