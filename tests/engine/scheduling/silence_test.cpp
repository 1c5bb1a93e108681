#include <deque>

#include "simulation.hpp"
#include "support/catch.hpp"

namespace netfit::engine {
namespace {

using testing::all_taking;
using testing::SimulatedCluster;
using testing::thousandfold;
using testing::TimedSource;

TEST_CASE("a long task on a healthy rank is not silence, and is not repeated") {
  TimedSource source(3, all_taking(600));
  SimulatedCluster cluster(Tuning(2, 8), {.latency = 5e-3}, {&source});
  cluster.run();
  CHECK(cluster.ever_silent.empty());
  CHECK(cluster.dealt.size() == 3);
}

TEST_CASE("a master that is deaf for long blames no rank") {
  TimedSource source(8, all_taking(100));
  SimulatedCluster cluster(Tuning(1, 4), {.latency = 5e-3, .save = 30}, {&source});
  cluster.run();
  CHECK(cluster.ever_silent.empty());
}

TEST_CASE("a silent rank is named, and costs little more than its share") {
  TimedSource source(600, all_taking(0.5));
  SimulatedCluster cluster(Tuning(2, 8), {.latency = 5e-3}, {&source});
  cluster.freeze(2, 1);
  cluster.run();
  CHECK(source.each_finished_once());
  CHECK(cluster.ever_silent == std::set<std::size_t>{2});
  CHECK(cluster.seconds() < 300.0 / 6 + 1);
}

TEST_CASE("the first result wins, also if it is the silent rank's own") {
  TimedSource source(2, all_taking(100));
  SimulatedCluster cluster(Tuning(1, 3), {.latency = 5e-3}, {&source});
  cluster.freeze(1, 50, 80);
  cluster.run();
  CHECK(cluster.dealt.size() == 3);
  CHECK(source.each_finished_once());
  CHECK(cluster.seconds() < 101);
}

TEST_CASE("a rank that thaws gets work again") {
  TimedSource source(400, all_taking(1));
  SimulatedCluster cluster(Tuning(1, 2), {.latency = 5e-3}, {&source});
  cluster.freeze(1, 10, 40);
  cluster.run();
  CHECK(source.each_finished_once());
  CHECK(cluster.seconds() < (400 + 30) / 2.0 + 3);
}

TEST_CASE("every task comes back once, whichever ranks freeze and thaw") {
  Random random(GENERATE(range(1, 60)));
  std::deque<TimedSource> sources;
  std::vector<TimedSource*> pointers;
  for (auto count = 1 + random.below(4); count > 0; --count) {
    pointers.push_back(&sources.emplace_back(random.below(300), thousandfold(2e-3, false, count)));
    sources.back().open_ended = random.below(2) == 0;
  }
  const std::size_t threads = 1 + random.below(3), ranks = 2 + random.below(8);
  SimulatedCluster cluster(Tuning(threads, threads * ranks), {.latency = 2e-3}, pointers);
  for (std::size_t rank = 1; rank < ranks; ++rank) {
    const double from = 10 * random.uniform();
    cluster.freeze(rank, from,
                   random.below(4) == 0 ? infinity : from + 0.1 * std::pow(200, random.uniform()));
  }
  cluster.run();
  for (const TimedSource& source : sources) CHECK(source.each_finished_once());
}

// Slow under a sanitizer, which sees the same code in the smaller cases.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST_CASE("4,096 workers stay 95% efficient while 1% of them fall silent") {
  // A minute of work, as in bench/, but in fewer tasks.
  TimedSource source(4096 * 80, [random = Random(2)](std::size_t) mutable {
    return TimedSource::Task{0.5 + random.uniform() / 2, 1};
  });
  SimulatedCluster cluster(Tuning(1, 4096), {5e-3, 10e-6, 1e-6, 0.05}, {&source});
  Random random(1);
  for (std::size_t rank = 50; rank < 4096; rank += 100) cluster.freeze(rank, 60 * random.uniform());
  cluster.run();
  CHECK(source.each_finished_once());
  CHECK(cluster.ever_silent.size() == 41);
  CHECK(cluster.efficiency() > 0.95);
}
#endif

}  // namespace
}  // namespace netfit::engine
