#include <condition_variable>
#include <mutex>
#include <set>

#include "fit/fit.hpp"
#include "fit/task.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace netfit::fit {
namespace {

study::Study hep_th() {
  return study::load(testing::source_path("fitting/hep-th.yaml"), {"fit.scan=32", "fit.starts=3"});
}

/// Stands in for the engine: answers up to `limit` tasks, the latest first.
class Driver {
 public:
  Driver(const study::Study& study, store::Store& store)
      : evaluator(make_evaluator(study)), run(make_run(study, store)) {}

  std::set<Vector> drive(std::size_t limit = SIZE_MAX) {
    run->start([this] {
      const std::lock_guard lock(mutex_);
      woken_ = true;
      wake_.notify_one();
    });
    std::set<Vector> answered;
    while (!run->done() && answered.size() < limit) {
      auto tasks = await_tasks();
      for (; !tasks.empty() && answered.size() < limit; tasks.pop_back()) {
        REQUIRE(answered.insert(tasks.back()).second);
        answer(tasks.back());
      }
    }
    return answered;
  }

  std::string fit_file() const { return run->outputs().files.at("fit.yaml"); }

 private:
  std::vector<Vector> await_tasks() {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return woken_; });
    woken_ = false;
    lock.unlock();
    std::vector<Vector> tasks;
    Vector task;
    for (double cost = 0; run->take(task, cost);) tasks.push_back(task);
    return tasks;
  }

  void answer(const Vector& task) const {
    Vector result;
    try {
      evaluator(task, result);
    } catch (const std::exception& error) {
      return run->failed(task, error.what());
    }
    run->finished(task, result);
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  bool woken_ = false;

 public:
  engine::Evaluator evaluator;
  std::unique_ptr<sweep::StudyRun> run;
};

struct StoredFit {
  testing::Scratch scratch;
  store::Store store = store::Store::open_to_write(scratch.path() / "run");
  study::Study study = hep_th();
};

/// Spoils the results of the points whose `a` lies above `highest`.
void spoil(Driver& driver, double highest, const std::function<void(Vector&)>& damage) {
  driver.evaluator = [=, sound = driver.evaluator](Row task, Vector& result) {
    sound(task, result);
    if (Task::decoded(task).values[1] > highest) damage(result);
  };
}

void make_undefined(Vector& result) { result.assign(result.size(), not_a_number); }

}  // namespace

TEST_CASE("a stopped fit continues its search exactly, and computes nothing twice") {
  StoredFit whole;
  Driver unbroken(whole.study, whole.store);
  const auto all = unbroken.drive();
  CHECK_THAT(unbroken.fit_file(), Says("sum_of_squares: 18.02816"));

  StoredFit broken;
  const auto first = Driver(broken.study, broken.store).drive(all.size() / 2);
  CHECK_THAT(Driver(broken.study, broken.store).fit_file(), Says("status: unfinished"));
  Driver resumed(broken.study, broken.store);
  auto rest = resumed.drive();
  CHECK(first.size() + rest.size() == all.size());
  rest.insert(first.begin(), first.end());
  CHECK((rest == all));
  CHECK(resumed.fit_file() == unbroken.fit_file());
}

TEST_CASE("a loss that is undefined away from the optimum does no harm") {
  StoredFit fit;
  Driver driver(fit.study, fit.store);
  spoil(driver, 0.45, make_undefined);
  driver.drive();
  CHECK_THAT(driver.fit_file(), Says("status: converged") && Says("sum_of_squares: 18.02816"));
}

TEST_CASE("a loss that is undefined around the optimum never converges") {
  const double highest = GENERATE(0.0, 0.1, 0.3, 0.4);
  StoredFit fit;
  Driver driver(fit.study, fit.store);
  spoil(driver, highest, make_undefined);
  driver.drive();
  CHECK_THAT(driver.fit_file(), !Says("status: converged"));
  CHECK(driver.run->problems() == 1);
}

TEST_CASE("failed tasks are reported with their point and tried again") {
  StoredFit fit;
  Driver troubled(fit.study, fit.store);
  spoil(troubled, 0.8, [](Vector&) { throw std::runtime_error("out of memory"); });
  troubled.drive();
  CHECK_THAT(troubled.fit_file(), Says("tasks_failed") && Says("at k0=") && Says("out of memory"));
  CHECK(troubled.run->worth_retrying());

  Driver again(fit.study, fit.store);
  CHECK_FALSE(again.drive().empty());
  CHECK_THAT(again.fit_file(), Says("status: converged"));
}

}  // namespace netfit::fit
