#include "methods/fit/make_fit.hpp"

#include "methods/fit/output.hpp"
#include "methods/optimize/multistart.hpp"

namespace netfit::methods {
namespace {

class Fit : public Method {
 public:
  explicit Fit(const study::Study& study) : outcomes_(study) {}

  void run(evaluate::Evaluator& evaluator) override { find_outcomes(evaluator, outcomes_); }
  Results results(const store::Store& /*store*/) override { return results_of(outcomes_); }
  Estimate estimate() const override { return estimate_fit(outcomes_); }

  evaluate::Routines routines() const override {
    evaluate::Routines all;
    std::vector<const Objective*> together;
    for (const Objective& objective : outcomes_.objectives) {
      together.push_back(&objective.relaxed());
      all.insert(all.end(), {descent_routine(objective), bootstrap_routine({together.back()})});
    }
    all.push_back(bootstrap_routine(together));
    return all;
  }

 private:
  Outcomes outcomes_;
};

}  // namespace

std::unique_ptr<Method> make_fit(const study::Study& study) { return std::make_unique<Fit>(study); }

}  // namespace netfit::methods
