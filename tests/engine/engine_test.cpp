#include "engine/engine.hpp"

#include <atomic>
#include <csignal>
#include <deque>
#include <future>
#include <memory>
#include <set>

#include "counting_source.hpp"
#include "engine/clock.hpp"
#include "parked_threads.hpp"
#include "pretend_ranks.hpp"
#include "support/catch.hpp"

namespace netfit::engine {
namespace {

using testing::answer_to;
using testing::answering;
using testing::CountingSource;
using testing::ParkedThreads;
using testing::PretendRanks;

/// Holds tasks back for as long as a test likes.
class Gate {
 public:
  void open() {
    if (!opened_.exchange(true)) promise_.set_value();
  }
  EvaluatorFactory holding(const std::function<bool(double)>& held) const {
    return [held, opened = future_](const std::string&) -> Evaluator {
      return [held, opened](Row task, std::vector<double>&) {
        if (held(task[0])) opened.wait();
      };
    };
  }
  ~Gate() { open(); }

 private:
  std::atomic<bool> opened_ = false;
  std::promise<void> promise_;
  std::shared_future<void> future_ = promise_.get_future().share();
};

struct Trial {
  std::size_t ranks = 1;
  Options options = {.threads = 1};
  EvaluatorFactory factory = answering;
  Hooks hooks;

  ExitStatus run(const std::vector<TaskSource*>& sources) const {
    const auto lead = [&](Master& master) {
      const bool completed = master.run(options, sources, hooks) == Ending::completed;
      return completed ? ExitStatus::done : ExitStatus::stopped;
    };
    return PretendRanks(ranks).run({"build", factory, lead});
  }
};

TEST_CASE("every task comes back once with its result, on any ranks and threads") {
  const Trial trial{GENERATE(1U, 2U, 5U), {.threads = GENERATE(1, 3)}};
  const std::size_t tasks = GENERATE(0, 1, 5000);
  CountingSource source(tasks);
  REQUIRE(trial.run({&source}) == ExitStatus::done);
  CHECK(source.each_came_back_once());
  CHECK(std::ranges::all_of(source.results, [](const auto& entry) {
    return entry.second == answer_to(static_cast<double>(entry.first));
  }));
}

TEST_CASE("an exception fails only its task") {
  Trial trial{GENERATE(1U, 3U)};
  trial.factory = [](const std::string&) -> Evaluator {
    return [](Row task, std::vector<double>& result) {
      result = {task[0]};
      if (task[0] == 1) throw std::runtime_error("no such graph");
      if (task[0] == 500) throw std::bad_alloc();
      if (task[0] == 999) throw 7;
    };
  };
  CountingSource source(1000);
  REQUIRE(trial.run({&source}) == ExitStatus::done);
  CHECK(source.failures == std::map<std::size_t, std::string>{{1, "no such graph"},
                                                              {500, "out of memory"},
                                                              {999, "unknown error"}});
  CHECK(source.each_came_back_once());
  CHECK(source.results.at(501) == std::vector<double>{501});
}

TEST_CASE("a factory that throws fails one task, and is tried again") {
  Trial trial{GENERATE(1U, 3U)};
  std::atomic<int> calls = 0;
  trial.factory = [&](const std::string& job) {
    if (++calls == 1) throw std::bad_alloc();
    return answering(job);
  };
  CountingSource source(100);
  REQUIRE(trial.run({&source}) == ExitStatus::done);
  CHECK(source.failures.size() == 1);
  CHECK(source.results.size() == 99);
}

TEST_CASE("hundreds of sources get their own evaluators, which do not pile up") {
  constexpr std::size_t count = 300;
  Trial trial{GENERATE(1U, 3U)};
  const auto alive = std::make_shared<int>();
  trial.factory = [weak = std::weak_ptr(alive)](const std::string& job) -> Evaluator {
    return [job, token = weak.lock()](Row, std::vector<double>& result) {
      result = {std::stod(job), static_cast<double>(token.use_count())};
    };
  };
  std::multiset<TaskSource*> completed;
  trial.hooks.completed = [&](TaskSource& source) { completed.insert(&source); };
  std::deque<CountingSource> sources;
  std::vector<TaskSource*> pointers;
  for (std::size_t i = 0; i < count; ++i)
    pointers.push_back(&sources.emplace_back(10, std::to_string(i)));

  REQUIRE(trial.run(pointers) == ExitStatus::done);
  CHECK(completed == std::multiset<TaskSource*>(pointers.begin(), pointers.end()));
  for (std::size_t i = 0; i < count; ++i) {
    REQUIRE(sources[i].each_came_back_once());
    for (const auto& [task, result] : sources[i].results) {
      REQUIRE(result[0] == static_cast<double>(i));
      REQUIRE(result[1] < 0.5 * count);
    }
  }
  CHECK(alive.use_count() == 1);
}

TEST_CASE("parked threads get their answers") {
  ParkedThreads source(20, 30);
  REQUIRE(Trial{GENERATE(1U, 3U)}.run({&source}) == ExitStatus::done);
  CHECK(source.right_answers == 20 * 30);
}

TEST_CASE("tasks before and behind an endless one come back while it runs") {
  Gate gate;
  Trial trial = GENERATE(Trial{1, {.threads = 2}}, Trial{2}, Trial{4});
  trial.factory = gate.holding([](double task) { return task == 1500; });
  CountingSource source(3000);
  source.on_return = [&] {
    if (source.returns == 2999) gate.open();
  };
  REQUIRE(trial.run({&source}) == ExitStatus::done);
  CHECK(source.each_came_back_once());
}

TEST_CASE("a lone worker's results come back although its next task is endless") {
  Gate gate;
  Trial trial;
  trial.factory = gate.holding([](double task) { return task == 1500; });
  CountingSource source(3000);
  source.on_return = [&] {
    if (source.results.contains(1499)) gate.open();
  };
  CHECK(trial.run({&source}) == ExitStatus::done);
}

TEST_CASE("a signal stops the run and saves all that is finished, without waiting for a task") {
  const int signal = GENERATE(SIGUSR1, SIGUSR2, SIGTERM, SIGINT, SIGXCPU);
  Gate gate;
  Trial trial;
  trial.factory = gate.holding([signal](double task) {
    if (task == 1500) std::raise(signal), std::raise(signal);
    return task == 1500;
  });
  CountingSource source(100'000);
  std::size_t saved = 0;
  trial.hooks.save = [&] { saved = source.results.size(); };
  CHECK(trial.run({&source}) == ExitStatus::stopped);
  CHECK(saved == 1500);
}

TEST_CASE("a stop gathers what other ranks have finished") {
  Gate gate;
  Trial trial{3};
  const auto held = std::make_shared<std::atomic<int>>(),
             passed = std::make_shared<std::atomic<int>>();
  trial.factory = gate.holding([held, passed](double) {
    if (++*passed <= 2000) return false;
    if (++*held == 3) std::raise(SIGUSR1);
    return true;
  });
  CountingSource source(1'000'000);
  std::size_t saved = 0;
  trial.hooks.save = [&] { saved = source.results.size(); };
  CHECK(trial.run({&source}) == ExitStatus::stopped);
  CHECK(saved == 2000);
}

TEST_CASE("a signal before the run stops it before any task") {
  CountingSource source(10);
  int saves = 0;
  const auto lead = [&](Master& master) {
    std::raise(SIGUSR1);
    CHECK(stop_signalled());
    CHECK(master.run({}, {&source}, {.save = [&] { ++saves; }}) == Ending::stopped);
    return ExitStatus::stopped;
  };
  CHECK(PretendRanks(GENERATE(1U, 2U)).run({"build", answering, lead}) == ExitStatus::stopped);
  CHECK(source.taken == 0);
  CHECK(saves == 1);
}

TEST_CASE("the time limit stops endless tasks") {
  Gate gate;
  Trial trial{GENERATE(1U, 3U), {.threads = 2, .time_limit = uptime() + 0.05}};
  trial.factory = gate.holding([](double) { return true; });
  CountingSource source(10);
  CHECK(trial.run({&source}) == ExitStatus::stopped);
}

TEST_CASE("what the lead or a hook throws becomes the status, and the other ranks leave") {
  const auto refuse = [](Master&) -> ExitStatus { throw InputError("a bad study"); };
  CHECK(PretendRanks(3).run({"build", answering, refuse}) == ExitStatus::bad_input);

  Trial trial{3};
  trial.hooks.completed = [](TaskSource&) { throw Failure("a full disk"); };
  CountingSource first(10), second(1'000'000);
  CHECK(trial.run({&first, &second}) == ExitStatus::failure);
}

TEST_CASE("a local master tells its hooks, and takes over no signal") {
  catch_stop_signals();  // forgets those of other tests
  const auto handler = std::signal(SIGUSR2, SIG_DFL);
  CountingSource source(10);
  RunProgress last;
  local_master(answering)->run({}, {&source}, {.progress = [&](const auto& now) { last = now; }});
  CHECK((last.over && last.computed == 10));
  CHECK(std::signal(SIGUSR2, handler) == SIG_DFL);
}

TEST_CASE("others do the tasks of a rank that is cut off, and its late results do no harm") {
  PretendRanks ranks(2);
  Gate gate;
  const auto factory = [&](const std::string& job) -> Evaluator {
    return [held = gate.holding([](double task) { return task == 0; })(job)](
               Row task, std::vector<double>& result) {
      held(task, result);
      result = answer_to(task[0]);
    };
  };
  CountingSource first(3000), second(3000);
  // The master's own thread is held, so these results come from the other rank.
  first.on_return = [&] {
    if (first.returns != 100) return;
    ranks.last_is_cut_off = true;
    gate.open();
  };
  const bool back_in_next_run = GENERATE(false, true);
  second.on_return = [&] { ranks.last_is_cut_off = false; };
  const auto lead = [&](Master& master) {
    const Hooks hooks{.completed = [&](TaskSource&) { ranks.last_is_cut_off = back_in_next_run; }};
    master.run({.threads = 1}, {&first}, hooks);
    master.run({.threads = 1}, {&second}, {});
    return ExitStatus::done;
  };
  REQUIRE(ranks.run({"build", factory, lead}) == ExitStatus::done);
  CHECK((first.each_came_back_once() && second.each_came_back_once()));
}

TEST_CASE("the master can run twice") {
  CountingSource first(500), second(700);
  const auto lead = [&](Master& master) {
    master.run({.threads = 1}, {&first}, {});
    master.run({.threads = 2}, {&second}, {});
    return ExitStatus::done;
  };
  REQUIRE(PretendRanks(3).run({"build", answering, lead}) == ExitStatus::done);
  CHECK((first.each_came_back_once() && second.each_came_back_once()));
}

TEST_CASE("ranks of different builds refuse to work together") {
  bool led = false;
  const auto lead = [&](Master&) { return led = true, ExitStatus::done; };
  CHECK(PretendRanks(3).run({"build", answering, lead}, "another") == ExitStatus::bad_input);
  CHECK_FALSE(led);
}

}  // namespace
}  // namespace netfit::engine
