#include "sweep/solved.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/hash.hpp"
#include "core/numbers.hpp"
#include "loss/comparison.hpp"
#include "sweep/sweep_run.hpp"

namespace netfit::sweep {
namespace {

constexpr std::size_t moment_count = models::Moments::names.size();

/// Part of each key, so that scores against other numbers or under another loss never mix.
double scoring_tag(const study::Study& study) {
  if (!study.objective) return 0;
  const loss::Comparison comparison(*study.objective);
  std::string scoring =
      fmt::format("{} {}", static_cast<int>(comparison.kind()), comparison.papers());
  for (const loss::Datum& datum : comparison.data()) {
    scoring += fmt::format(" {} {} {} {} {} {}", datum.quantity, datum.from, datum.to,
                           datum.observed, datum.weight, datum.fitted);
  }
  return static_cast<double>(hash_bytes(scoring) >> 11);
}

class SolvedRun : public SweepRun {
 public:
  SolvedRun(const study::Study& study, store::Store& store)
      : SweepRun(study, store, 1),
        key_(study.axes.size() + 1, scoring_tag(study)),
        values_(key_.data(), study.axes.size()) {}

 private:
  Visit visit(std::uint64_t slot, std::vector<double>& task, double& cost) override {
    points_.at(slot, values_);
    if (store_had_results_ && store_.find(key_, result_)) return {};
    task.assign(values_.begin(), values_.end());
    cost = 1;
    return {.has_task = true};
  }

  void keep(Row task, Row result) override {
    std::ranges::copy(task, values_.begin());
    store_.add(key_, result);
  }

  void write_summary(RowWriter& summary) override {
    const std::vector<double> nothing(moment_count + (study_.objective ? 2 : 0), not_a_number);
    for (std::uint64_t index = 0; index < points_.size(); ++index) {
      points_.at(index, values_);
      if (store_.find(key_, result_)) {
        write_row(summary, result_, problem_of(result_));
      } else if (const auto cause = why_missing(values_)) {
        write_row(summary, nothing, *cause);
      }
    }
  }

  std::string_view problem_of(Row result) const {
    if (std::isnan(result.front())) return "the moments are undefined";
    return study_.objective && std::isnan(result[moment_count]) ? undefined_loss : "";
  }

  void write_row(RowWriter& summary, Row result, std::string_view problem) const {
    summary.add(values_);
    summary.add(result);
    summary.add_text(problem);
  }

  std::vector<double> key_;
  std::span<double> values_;  ///< the front of key_
  std::vector<double> result_;
};

class Solver {
 public:
  explicit Solver(const study::Study& study) : model_(study.model) {
    if (!study.objective) return;
    comparison_.emplace(*study.objective);
    figures_ = std::holds_alternative<data::Figures>(study.objective->target);
  }

  void operator()(Row values, std::vector<double>& result) {
    const models::Moments moments =
        comparison_ && !figures_
            ? models::solve_bins_and_moments(*model_, values, comparison_->bounds(), papers_)
            : models::solve_moments(*model_, values);
    const auto numbers = moments.values();
    result.assign(numbers.begin(), numbers.end());
    if (!comparison_) return;
    if (figures_) {
      loss::Comparison::predict(moments, predicted_);
    } else {
      comparison_->predict_fitted(papers_, predicted_);
    }
    const loss::Score score = comparison_->loss_and_rms(predicted_);
    result.insert(result.end(), {score.loss, score.rms});
  }

 private:
  const models::Model* model_;
  std::optional<loss::Comparison> comparison_;
  bool figures_ = false;
  models::BinnedPapers papers_;
  std::vector<double> predicted_;
};

}  // namespace

std::unique_ptr<StudyRun> make_solved_run(const study::Study& study, store::Store& store) {
  return std::make_unique<SolvedRun>(study, store);
}

engine::Evaluator make_solver(const study::Study& study) { return Solver(study); }

}  // namespace netfit::sweep
