// A task is a point's values, and is its own key. Its result is the point's row of the summary.
#include <fmt/core.h>

#include "core/hash.hpp"
#include "methods/sweep/sweep.hpp"
#include "problem/prediction.hpp"

namespace netfit::methods {
namespace {

/// Differs with the numbers and the loss, so that unlike scores never mix.
double scoring_id(const study::Study& study) {
  if (study.targets.empty()) return 0;
  const problem::Target& target = study.targets.front();
  std::string scoring = fmt::format("{} {}", static_cast<int>(target.loss), target.papers);
  for (std::size_t i = 0; const problem::Datum& datum : target.data) {
    scoring += fmt::format(" {} {} {} {} {} {}", target.block_of(i++).quantity, datum.from,
                           datum.to, datum.observed, datum.weight, datum.fitted);
  }
  return static_cast<double>(hash_bytes(scoring) >> 11);
}

class SweepByPoint : public Sweep {
 public:
  explicit SweepByPoint(const study::Study& study)
      : Sweep(study, 1),
        task_(study.axes.size() + 1, scoring_id(study)),
        values_(task_.data(), study.axes.size()) {}

  evaluate::Routines routines() const override {
    std::optional<problem::Prediction> prediction;
    if (!study_.targets.empty()) prediction.emplace(study_.targets.front(), probe_);
    if (prediction) prediction->keep_only_fitted(study_.targets.front());
    return {
        {task_.back(), [this, prediction, predicted = Numbers{}](
                           evaluate::Evaluator& evaluator, Row values, Numbers& result) mutable {
           evaluator.worker().append_cells(values, probe_, result);
           if (!prediction) return;
           prediction->predict(result, predicted);
           const problem::Score score = study_.targets.front().score(predicted);
           result.resize(numbers_.size());
           result.insert(result.end(), {score.loss, score.rms});
         }}};
  }

 private:
  Visit visit(std::uint64_t slot, Numbers& task, double& cost) override {
    points_.at(slot, values_);
    if (looks_up_ && store_->find(task_, result_)) return {};
    task = task_;
    cost = 1;
    return {.has_task = true};
  }

  void keep(Row task, Row result) override { store_->add(task, result); }

  void write_summary(const store::Store& store, RowWriter& summary) override {
    const Numbers nothing(numbers_.size() + (study_.targets.empty() ? 0 : 2), not_a_number);
    for (std::uint64_t index = 0; index < points_.size(); ++index) {
      points_.at(index, values_);
      const bool found = store.find(task_, result_);
      const auto cause = found ? evaluate::why_undefined(result_) : why_missing(values_);
      if (!found && !cause) continue;
      summary.add(values_);
      summary.add(cause ? Row(nothing) : Row(result_));
      summary.add_text(cause ? std::string_view(*cause) : problem_of(result_));
    }
  }

  Responses responses(const store::Store& store) override {
    Responses all;
    for (const models::Output* output : numbers_) all.quantities.push_back({output->name});
    if (!study_.targets.empty()) all.quantities.push_back({"loss"});
    all.read = [&](models::Values values, std::span<Response> responses) {
      std::ranges::copy(values, values_.begin());
      const bool found = store.find(task_, result_);
      const bool defined = found && !evaluate::why_undefined(result_);
      for (std::size_t i = 0; i < responses.size(); ++i) {
        responses[i] = {defined ? result_[i] : not_a_number};
      }
      return found || why_missing(values);
    };
    return all;
  }

  std::string_view problem_of(Row result) const {
    if (std::isnan(result.front())) return undefined_model;
    return result.size() > numbers_.size() && std::isnan(result.back()) ? undefined_loss : "";
  }

  Numbers task_, result_;
  std::span<double> values_;  ///< the front of task_
};

}  // namespace

std::unique_ptr<Sweep> sweep_by_point(const study::Study& study) {
  return std::make_unique<SweepByPoint>(study);
}

}  // namespace netfit::methods
