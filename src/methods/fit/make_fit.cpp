#include "methods/fit/make_fit.hpp"

#include "methods/fit/output.hpp"
#include "methods/optimize/multistart.hpp"
#include "methods/posterior/posterior.hpp"

namespace netfit::methods {
namespace {

class Fit : public Method {
 public:
  explicit Fit(const study::Study& study) : outcomes_(study) {
    if (study.fit->posterior) posterior_.emplace();
  }

  void run(evaluate::Evaluator& evaluator) override {
    find_outcomes(evaluator, outcomes_);
    if (posterior_) sample_posterior(evaluator, outcomes_, *posterior_);
  }

  Results results(const store::Store& /*store*/) override {
    Results all = results_of(outcomes_);
    if (posterior_) add_posterior(*posterior_, outcomes_, all);
    return all;
  }

  Estimate estimate() const override {
    Estimate all = estimate_fit(outcomes_);
    if (posterior_) add_posterior_cost(outcomes_.study, all);
    return all;
  }

  evaluate::Routines routines() const override {
    evaluate::Routines all;
    std::vector<const Objective*> together;
    for (const Objective& objective : outcomes_.objectives) {
      together.push_back(&objective.relaxed());
      all.insert(all.end(), {descent_routine(objective), bootstrap_routine({together.back()})});
    }
    all.push_back(bootstrap_routine(together));
    if (posterior_) all.push_back(stretch_routine(outcomes_));
    return all;
  }

 private:
  Outcomes outcomes_;
  std::optional<Posterior> posterior_;
};

}  // namespace

std::unique_ptr<Method> make_fit(const study::Study& study) { return std::make_unique<Fit>(study); }

}  // namespace netfit::methods
