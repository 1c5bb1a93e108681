#include "engine/crew.hpp"

#include <fmt/core.h>

#include <system_error>
#include <utility>

#include "core/error.hpp"

namespace netfit::engine {
namespace {

constexpr double gleaning_interval = 0.25;
constexpr double longest_silence = 1;

}  // namespace

struct Crew::Tray {
  std::shared_ptr<Doorbell> doorbell;
  std::mutex mutex;
  std::vector<Report> reports;

  void put(Report report) {
    {
      const std::lock_guard lock(mutex);
      reports.push_back(std::move(report));
    }
    doorbell->ring();
  }
};

Crew::Crew(std::size_t threads, const EvaluatorFactory& factory, std::shared_ptr<Doorbell> doorbell)
    : tray_(std::make_shared<Tray>()) {
  tray_->doorbell = std::move(doorbell);
  desks_.reserve(threads);
  for (std::size_t thread = 0; thread < threads; ++thread) {
    desks_.push_back(std::make_shared<Desk>(factory, [tray = tray_, thread](Report report) {
      report.worker = thread;
      tray->put(std::move(report));
    }));
  }
  threads_.reserve(threads);
  try {
    for (const auto& desk : desks_) threads_.emplace_back([desk] { desk->work(); });
  } catch (const std::system_error& error) {
    halt();
    throw Failure(fmt::format("cannot start {} threads ({}); ask for fewer with --threads", threads,
                              error.what()));
  }
}

Crew::~Crew() { halt(); }

void Crew::introduce(std::size_t source, Job job) { jobs_[source] = std::move(job); }

void Crew::assign(std::size_t thread, const Batch& batch) {
  desks_.at(thread)->assign(batch, jobs_.at(batch.source));
}

void Crew::recall(std::size_t thread) { desks_.at(thread)->recall(); }

void Crew::forget(std::size_t source) {
  jobs_.erase(source);
  for (const auto& desk : desks_) desk->forget(source);
}

std::vector<Report> Crew::collect(double now) {
  if (now >= next_gleaning_) {
    next_gleaning_ = now + gleaning_interval;
    for (const auto& desk : desks_) desk->glean(next_gleaning_ - longest_silence);
  }
  const std::lock_guard lock(tray_->mutex);
  return std::exchange(tray_->reports, {});
}

void Crew::halt() {
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    if (desks_[thread]->close()) threads_[thread].detach();
  }
  for (std::thread& thread : threads_) {
    if (thread.joinable()) thread.join();
  }
  threads_.clear();
  desks_.clear();
}

}  // namespace netfit::engine
