#include "engine/mpi/worker_rank.hpp"

#include <unistd.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "core/cores.hpp"
#include "engine/clock.hpp"
#include "engine/mpi/messages.hpp"
#include "engine/signals.hpp"
#include "engine/threads/thread_pool.hpp"

namespace netfit::engine {
namespace {

/// The main thread of a worker rank, which passes messages between the master and its threads.
class WorkerRank {
 public:
  WorkerRank(Transport& transport, const EvaluatorFactory& factory)
      : transport_(transport), factory_(factory) {}

  /// Even after a signal this waits to be dismissed: once one rank exits, mpirun kills the master.
  void run() {
    while (true) {
      pass_on_reports();
      while (const auto packet = transport_.receive()) {
        if (packet->bytes.empty()) return;
        std::visit([this](auto&& body) { handle(body); }, decode(packet->bytes));
        restart_backoff();
      }
      pass_on_signal();
      notifier_->sleep(backoff_.pause(uptime()));
    }
  }

 private:
  void handle(const message::Begin& begin) {
    pool_.emplace(begin.threads, factory_, notifier_);
    threads_.assign(begin.threads, {});
  }
  void handle(message::Introduce& body) {
    pool_->introduce(body.source, std::make_shared<const std::string>(std::move(body.job)));
  }
  void handle(const message::Assign& body) {
    pool_->assign(body.thread, body.batch);
    threads_[body.thread].tasks += body.batch.tasks->size();
    threads_[body.thread].batch_seconds = body.batch.expected_seconds;
  }
  void handle(const message::Recall& body) { pool_->recall(body.thread); }
  void handle(const message::Forget& body) { pool_->forget(body.source); }
  void handle(const message::Halt& /*halt*/) {
    if (pool_) pool_->halt();
    pass_on_reports();
    pool_.reset();
    threads_.clear();
    tell(message::Halted{});
  }
  void handle(const message::Ping& ping) { tell(ping); }
  void handle(const auto& /*other*/) {
    throw std::logic_error("the master sent a worker's message");
  }

  void pass_on_reports() {
    if (!pool_) return;
    for (Report& report : pool_->collect(uptime())) {
      threads_[report.worker].tasks -= report.results.size() + report.returned;
      tell(std::move(report));
    }
  }

  void pass_on_signal() {
    if (stop_signal() == signal_told_) return;
    signal_told_ = stop_signal();
    tell(message::Signalled{signal_told_});
  }

  void tell(const Message& message) {
    transport_.send(0, encode(message));
    restart_backoff();
  }

  /// While every thread has work, looking for messages would only take time from it.
  void restart_backoff() {
    double lull = transport_.busy() || threads_.empty() ? 0 : threads_[0].batch_seconds;
    for (const Load& load : threads_)
      lull = std::min(lull, load.tasks > 0 ? load.batch_seconds : 0);
    backoff_.restart(uptime(), lull);
  }

  struct Load {
    std::size_t tasks = 0;
    double batch_seconds = 0;
  };

  Transport& transport_;
  const EvaluatorFactory& factory_;
  std::shared_ptr<Notifier> notifier_ = std::make_shared<Notifier>();
  Backoff backoff_;
  std::optional<ThreadPool> pool_;
  std::vector<Load> threads_;
  int signal_told_ = 0;
};

}  // namespace

void serve(Transport& transport, const std::string& build, const EvaluatorFactory& factory) {
  transport.send(0, build);
  transport.send(0, encode(message::Hello{host_name(), getpid()}));
  WorkerRank(transport, factory).run();
  poll_until([&] { return !transport.receive() && !transport.busy(); });
}

}  // namespace netfit::engine
