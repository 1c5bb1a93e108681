#include "runner/study_run.hpp"

namespace netfit::runner {

StudyRun::StudyRun(const study::Study& study, store::Store& store,
                   std::unique_ptr<methods::Method> method,
                   std::function<void(const std::string&)> note)
    : study_(study),
      store_(store),
      method_(std::move(method)),
      note_(std::move(note)),
      dispatcher_(store, [this] { wake_(); }) {}

StudyRun::~StudyRun() { dispatcher_.abandon(); }

void StudyRun::start(std::function<void()> wake) {
  wake_ = std::move(wake);
  thread_ = std::jthread([this] {
    try {
      evaluate::Evaluator evaluator(methods::setup_of(study_), dispatcher_);
      method_->run(evaluator);
    } catch (...) {
      error_ = std::current_exception();
    }
    done_ = true;
    wake_();
  });
}

void StudyRun::failed(Row task, const std::string& message) {
  failed_ = true;
  const std::string told = dispatcher_.failed(task, message);
  if (!told.empty()) note_(study_.name + ": " + told);
}

methods::Results StudyRun::results() {
  if (error_) std::rethrow_exception(error_);
  return method_->results(store_);
}

}  // namespace netfit::runner
