#include "models/citations/citation_models.hpp"
#include "runner/driver.hpp"
#include "support/files.hpp"

namespace netfit::runner {
namespace {

/// live-dead, with a fault wherever `a` lies above a limit. Each evaluation is a task.
class Spoilt : public models::Model {
 public:
  Spoilt() : Model(*models::model_named("live-dead")) {
    name = "spoilt";
    quick = false;
  }
  models::Evaluate evaluator() const override {
    return
        [sound = models::model_named("live-dead")->evaluator()](
            models::Values values, Random stream, const models::Request& request, Rows& records) {
          if (values[1] > highest && crashes) throw std::runtime_error("out of memory");
          if (values[1] > highest) throw models::Undefined("a is too large");
          sound(values, stream, request, records);
        };
  }

  static inline double highest = infinity;
  static inline bool crashes = false;
};

struct StoredFit {
  explicit StoredFit(double highest = infinity, bool crashes = false,
                     const std::string& model = "spoilt") {
    static const auto added = models::catalogue().emplace_back(std::make_shared<Spoilt>());
    Spoilt::highest = highest;
    Spoilt::crashes = crashes;
    study = study::load(testing::source_path("fitting/hep-th.yaml"),
                        {"model=" + model, "fit.scan=32", "fit.starts=3"});
  }
  std::string finish() {
    Driver driver(study, store);
    tasks = driver.drive();
    worth_retrying = driver.run.worth_retrying();
    return to_yaml(*driver.run.results().fit);
  }

  testing::Scratch scratch;
  store::Store store = store::Store::open_to_write(scratch.path() / "run");
  study::Study study;
  std::set<Numbers> tasks;
  bool worth_retrying = false;
};

}  // namespace

TEST_CASE("a stopped fit continues its search exactly, and computes nothing twice") {
  const std::string model = GENERATE("spoilt", "live-dead");
  StoredFit whole(infinity, false, model), broken(infinity, false, model);
  const std::string unbroken = whole.finish();
  CHECK_THAT(unbroken, Says("sum_of_squares: 18.02816"));

  auto all = Driver(broken.study, broken.store).drive(whole.tasks.size() / 2);
  CHECK(
      stored_results(*methods::method_for(broken.study), broken.study, broken.store).fit->status ==
      "unfinished");
  CHECK(broken.finish() == unbroken);
  CHECK(all.size() + broken.tasks.size() == whole.tasks.size());
  all.merge(broken.tasks);
  CHECK((all == whole.tasks));
}

TEST_CASE("a loss that is undefined away from the optimum does no harm") {
  CHECK_THAT(StoredFit(0.45).finish(),
             Says("status: converged") && Says("sum_of_squares: 18.02816"));
}

TEST_CASE("a loss that is undefined around the optimum never converges") {
  StoredFit fit(GENERATE(0.0, 0.1, 0.3, 0.4));
  CHECK_THAT(fit.finish(), !Says("status: converged") && Says("a is too large"));
  CHECK_FALSE(fit.worth_retrying);
}

TEST_CASE("failed tasks are reported with their point and tried again") {
  StoredFit fit(0.8, true);
  CHECK_THAT(fit.finish(), Says("tasks_failed") && Says("at k0=") && Says("out of memory"));
  CHECK(fit.worth_retrying);

  Spoilt::highest = infinity;
  CHECK_THAT(fit.finish(), Says("status: converged"));
  CHECK_FALSE(fit.tasks.empty());
}

}  // namespace netfit::runner
