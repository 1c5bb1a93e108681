// A fit as a source of tasks: its search runs on threads of its own, parked at an Exchange.

#include <atomic>
#include <exception>
#include <thread>

#include "fit/exchange.hpp"
#include "fit/fit.hpp"
#include "fit/fit_file.hpp"
#include "fit/tables.hpp"
#include "sweep/columns.hpp"
#include "sweep/job.hpp"

namespace netfit::fit {
namespace {

class FitRun : public sweep::StudyRun {
 public:
  FitRun(const study::Study& study, store::Store& store) : problem_(study), store_(store) {}

  ~FitRun() override {
    if (exchange_) exchange_->abandon();
  }

  std::string name() const override { return problem_.study.name; }
  std::string job() const override { return sweep::job_of(problem_.study); }

  void start(std::function<void()> wake) override {
    exchange_.emplace(store_, wake);
    searcher_ = std::jthread([this, wake] {
      try {
        outcome_ = find_outcome(problem_, *exchange_);
      } catch (...) {
        error_ = std::current_exception();
      }
      done_ = true;
      wake();
    });
  }

  bool take(Vector& task, double& cost) override { return exchange_->take(task, cost); }
  void finished(Row task, Row result) override { exchange_->finished(task, result); }

  void failed(Row task, const std::string& message) override {
    if (failure_.empty()) {
      failure_ = "at " + problem_.model.describe(Task::decoded(task).values) + ": " + message;
    }
    exchange_->failed(task);
  }

  bool done() const override { return done_; }
  engine::Progress progress() const override {
    return {store_.size(), 0, exchange_ ? exchange_->activity() : ""};
  }

  store::Outputs outputs() override {
    const Outcome outcome = present_outcome();
    const Diagnosis diagnosis = diagnose(problem_, outcome);
    store::Outputs outputs{tables_of(problem_, outcome, diagnosis),
                           sweep::results_attributes(problem_.study)};
    status_ = outcome.search.status;
    fit_file_ = fit_file(problem_, outcome, diagnosis, outputs.attributes);
    outputs.files[fit_file_name] = fit_file_;
    return outputs;
  }

  std::uint64_t problems() const override { return status_ == Status::converged ? 0 : 1; }
  bool worth_retrying() const override { return !failure_.empty(); }
  std::string findings() const override { return findings_in(fit_file_); }

 private:
  Outcome present_outcome() {
    if (!done_) {
      StoredResults stored(store_);
      return find_outcome(problem_, stored);
    }
    if (error_) std::rethrow_exception(error_);
    // A failed task may have hidden the best point.
    if (!failure_.empty()) outcome_.search.status = Status::tasks_failed;
    outcome_.failure = failure_;
    return outcome_;
  }

  Problem problem_;
  store::Store& store_;
  std::optional<Exchange> exchange_;
  Outcome outcome_;
  std::exception_ptr error_;
  std::atomic<bool> done_ = false;
  std::string failure_;
  Status status_ = Status::unfinished;
  std::string fit_file_;
  std::jthread searcher_;  // last, so that it is joined before the rest is destroyed
};

}  // namespace

std::unique_ptr<sweep::StudyRun> make_run(const study::Study& study, store::Store& store) {
  return std::make_unique<FitRun>(study, store);
}

}  // namespace netfit::fit
