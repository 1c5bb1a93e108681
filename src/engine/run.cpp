#include "engine/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <mutex>
#include <utility>

#include "core/cores.hpp"
#include "core/numbers.hpp"
#include "engine/signals.hpp"
#include "engine/worker_pool.hpp"

namespace netfit::engine {
namespace {

/// A signal handler cannot wake the main thread, so this is how late a signal can be noticed.
constexpr double longest_sleep = 0.025;
constexpr double progress_interval = 0.2;
/// Slow saves are made rarer, but never so rare that a kill costs ten seconds of work.
constexpr double shortest_save_interval = 2, longest_save_interval = 5;
constexpr double work_per_save = 50;
/// For the other ranks' last results. After SIGTERM, mpirun allows one second in all.
constexpr double halt_patience = 2, halt_patience_after_sigterm = 0.3;

/// Where sources leave word from any thread. They may outlive the run, and so may this.
struct WakeList {
  Notifier notifier;
  std::mutex mutex;
  std::vector<std::size_t> sources;

  void add(std::size_t source) {
    {
      const std::lock_guard lock(mutex);
      if (sources.empty() || sources.back() != source) sources.push_back(source);
    }
    notifier.notify();
  }
  std::vector<std::size_t> take() {
    const std::lock_guard lock(mutex);
    return std::exchange(sources, {});
  }
};

class Run {
 public:
  Run(Ranks& ranks, const RunSetup& setup, std::shared_ptr<WakeList> woken)
      : ranks_(ranks),
        setup_(setup),
        woken_(std::move(woken)),
        workers_(ranks, {setup.tuning.local_workers, setup.factory, setup.sources,
                         std::shared_ptr<Notifier>(woken_, &woken_->notifier), setup.hooks.note}),
        tasks_(setup.tuning, setup.sources),
        scheduler_(setup.tuning, tasks_, workers_),
        final_progress_(setup.sources.size()),
        name_(setup.sources.size() == 1 ? setup.sources[0]->name() : "") {}

  Ending to_the_end() {
    // This thread, and the one that writes results, go wherever one of the job's cores is idle.
    const SharedCores shared(ranks_.neighbours());
    while (completed_ < setup_.sources.size()) {
      collect();
      if (const auto reason = reason_to_stop()) return stop(*reason);
      for (const std::size_t source : woken_->take()) tasks_.wake(source);
      const double review = scheduler_.dispatch(uptime());
      if (uptime() >= next_save_) save();
      if (uptime() >= next_progress_) show_progress(false);
      if (const auto source = tasks_.next_completed()) {
        complete(*source);
      } else {
        sleep_until(review);
      }
    }
    return Ending::completed;
  }

 private:
  void collect() { computed_ += workers_.collect(scheduler_); }

  void sleep_until(double time) {
    const double now = uptime();
    woken_->notifier.sleep(std::min({time - now, workers_.pause(now), longest_sleep}));
  }

  void save() {
    const double began = uptime();
    if (setup_.hooks.save) setup_.hooks.save();
    next_save_ = began + std::clamp((uptime() - began) * work_per_save, shortest_save_interval,
                                    longest_save_interval);
  }

  void complete(std::size_t index) {
    TaskSource& source = *setup_.sources[index];
    final_progress_[index] = source.progress();
    workers_.forget(index);
    if (++completed_ == setup_.sources.size()) show_progress(true);
    if (setup_.hooks.completed) setup_.hooks.completed(source);
  }

  std::optional<std::string> reason_to_stop() const {
    if (stop_signal() != 0) return signal_name(stop_signal());
    if (uptime() >= setup_.time_limit.value_or(infinity)) return "the time limit";
    return std::nullopt;
  }

  /// Saves before it waits for anything, since a kill may be close behind.
  Ending stop(const std::string& reason) {
    workers_.halt();
    collect();
    save();
    const std::uint64_t saved = computed_;
    const double began = uptime();
    while (!workers_.halted()) {
      sleep_until(infinity);
      collect();
      const bool hurried = stop_signal() == SIGTERM;
      if (uptime() - began > (hurried ? halt_patience_after_sigterm : halt_patience)) break;
    }
    if (computed_ > saved) save();
    show_progress(true);
    if (setup_.hooks.note) setup_.hooks.note("stopping for " + reason);
    return Ending::stopped;
  }

  void show_progress(bool over) {
    next_progress_ = uptime() + progress_interval;
    if (setup_.hooks.progress && (!over || computed_ > 0)) setup_.hooks.progress(progress(over));
  }

  RunProgress progress(bool over) const {
    const std::size_t sources = setup_.sources.size();
    RunProgress sum{sources == 1 ? name_ : fmt::format("{}/{} studies", completed_, sources),
                    {},
                    computed_,
                    uptime() - began_,
                    over};
    bool total_known = true;
    for (std::size_t i = 0; i < sources; ++i) {
      const auto& last = final_progress_[i];
      const Progress progress = last ? *last : setup_.sources[i]->progress();
      sum.progress.done += progress.done;
      sum.computed += progress.bundled;
      sum.progress.total += std::max(progress.total, progress.done);
      total_known = total_known && (progress.total > 0 || (last && sources > 1));
      if (!last && completed_ + 1 == sources) sum.progress.activity = progress.activity;
    }
    if (!total_known) sum.progress.total = 0;
    return sum;
  }

  const Ranks& ranks_;
  const RunSetup& setup_;
  std::shared_ptr<WakeList> woken_;
  WorkerPool workers_;
  TaskQueue tasks_;
  Scheduler scheduler_;
  std::vector<std::optional<Progress>> final_progress_;
  std::string name_;
  std::size_t completed_ = 0;
  std::uint64_t computed_ = 0;
  double began_ = uptime();
  double next_save_ = began_ + shortest_save_interval;
  double next_progress_ = began_ + progress_interval;
};

}  // namespace

Ending run_sources(Ranks& ranks, const RunSetup& setup) {
  const auto woken = std::make_shared<WakeList>();
  {
    // While a source's own threads think, the workers mostly wait.
    const SharedCores shared(ranks.neighbours());
    for (std::size_t index = 0; index < setup.sources.size(); ++index)
      setup.sources[index]->start([woken, index] { woken->add(index); });
  }
  try {
    const Ending ending = Run(ranks, setup, woken).to_the_end();
    ranks.halt();
    return ending;
  } catch (...) {
    ranks.halt();
    throw;
  }
}

}  // namespace netfit::engine
