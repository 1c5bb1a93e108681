#include "methods/fit/make_fit.hpp"

#include "methods/fit/output.hpp"
#include "methods/optimize/polish.hpp"

namespace netfit::methods {
namespace {

class Fit : public Method {
 public:
  explicit Fit(const study::Study& study) : objective_(study, study.targets.front()) {}

  void run(evaluate::Evaluator& evaluator) override {
    const Predictor predictor{objective_, evaluator};
    Search& search = outcome_.search;
    try {
      run_search(predictor, search);
      // Intervals about a point that is no optimum would mean nothing.
      if (search.status == Status::converged) {
        evaluator.executor.announce("estimating intervals");
        outcome_.uncertainty = assess(predictor, search);
        outcome_.resampling = resample(predictor, search, *outcome_.uncertainty);
      }
    } catch (const evaluate::Stopped&) {
      search.status = Status::unfinished;
      for (const Start& start : search.starts) {
        if (!search.verdict.detailed && start.best.loss < search.verdict.loss)
          search.verdict = start.best;
      }
      throw;
    }
    // A failed task may have hidden the best point.
    outcome_.failure = evaluator.failure();
    if (!outcome_.failure.empty()) search.status = Status::tasks_failed;
  }

  Results results(const store::Store& /*store*/) override {
    return results_of(objective_, outcome_);
  }
  evaluate::Routines routines() const override { return {polishing_routine(objective_)}; }
  Estimate estimate() const override { return estimate_fit(objective_); }

 private:
  Objective objective_;
  Outcome outcome_;
};

}  // namespace

std::unique_ptr<Method> make_fit(const study::Study& study) { return std::make_unique<Fit>(study); }

}  // namespace netfit::methods
