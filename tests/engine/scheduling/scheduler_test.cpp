#include <deque>
#include <set>

#include "core/numbers.hpp"
#include "simulation.hpp"
#include "support/catch.hpp"
#include "timed_source.hpp"

namespace netfit::engine {
namespace {

using testing::all_taking;
using testing::SimulatedCluster;
using testing::thousandfold;
using testing::TimedSource;

constexpr SimulatedCluster::Costs usual_costs{1e-3, 10e-6, 0.1e-6, 0.02};

TEST_CASE("workers stay busy on costs that differ a thousandfold, guessed or not") {
  const bool guessed = GENERATE(true, false);
  TimedSource source(20'000, thousandfold(1e-3, guessed));
  SimulatedCluster cluster(Tuning(1, 64), usual_costs, {&source});
  cluster.run();
  CHECK(source.each_finished_once());
  CHECK(cluster.efficiency() > 0.97);
}

TEST_CASE("tasks that turn out a million times dearer than guessed are shared out") {
  const std::size_t first_dear = GENERATE(1000, 20'000, 39'900);
  TimedSource source(40'000, [=](std::size_t index) {
    return TimedSource::Task{index >= first_dear && index < first_dear + 80 ? 10 : 10e-6, 1};
  });
  SimulatedCluster cluster(Tuning(1, 8), usual_costs, {&source});
  cluster.run();
  CHECK(source.each_finished_once());
  CHECK(cluster.efficiency() > 0.99);
}

TEST_CASE("the costliest of the last tasks start first") {
  TimedSource source(9, [](std::size_t index) {
    const double seconds = index == 8 ? 60 : 20;
    return TimedSource::Task{seconds, seconds};
  });
  SimulatedCluster cluster(Tuning(1, 4), usual_costs, {&source});
  cluster.run();
  CHECK(cluster.seconds() < 61);
}

TEST_CASE("quick tasks travel in few batches, and few are out at a time") {
  TimedSource source(200'000, all_taking(1e-6));
  const Tuning tuning(1, 2);
  SimulatedCluster cluster(tuning, usual_costs, {&source});
  cluster.run();
  CHECK(cluster.dealt.size() < 150);
  CHECK(source.most_out <= 14 * tuning.batch_tasks);
}

/// What becomes of a search's next `burst` of tasks, once their cost is known.
auto deal_burst(std::size_t workers, std::size_t burst, double seconds) {
  constexpr std::size_t warm_up = 500;
  TimedSource source(warm_up + burst, all_taking(seconds));
  source.open_ended = true;
  source.available = warm_up;
  SimulatedCluster cluster(Tuning(1, workers), {.latency = 0.2e-3}, {&source});
  cluster.run();
  cluster.dealt.clear();
  source.available += burst;
  cluster.run();
  REQUIRE(source.each_finished_once());
  std::set<std::size_t> used;
  for (const auto& dealt : cluster.dealt) used.insert(dealt.worker);
  return std::pair(used, cluster.seconds());
}

TEST_CASE("a burst that is smaller than a round trip stays on the master's rank") {
  const auto [used, seconds] = deal_burst(16, 200, 2e-6);
  CHECK(used == std::set<std::size_t>{0});
  CHECK(seconds == Approx(400e-6));
}

TEST_CASE("a small burst of longer tasks is spread over all idle workers") {
  const auto [used, seconds] = deal_burst(16, 32, 5e-3);
  CHECK(used.size() == 16);
  CHECK(seconds < 11e-3);
}

TEST_CASE("searches go first and in turns, then sweeps one after the other") {
  std::deque<TimedSource> sources;
  std::vector<TimedSource*> pointers(4);
  for (auto& pointer : pointers) pointer = &sources.emplace_back(2, all_taking(1));
  sources[1].open_ended = sources[3].open_ended = true;
  SimulatedCluster cluster(Tuning(1, 1), {}, pointers);
  cluster.run();
  std::vector<std::size_t> order;
  order.reserve(cluster.dealt.size());
  for (const auto& dealt : cluster.dealt) order.push_back(dealt.source);
  CHECK(order == std::vector<std::size_t>{1, 3, 1, 3, 0, 0, 2, 2});
}

TEST_CASE("any mix of sources, guesses and latencies ends, in about the least time") {
  Random random(GENERATE(range(1, 40)));
  const std::vector<double> guesses{0, -1, 1e-300, 1, 7, 1e300, infinity, not_a_number};
  std::deque<TimedSource> sources;
  std::vector<TimedSource*> pointers;
  double longest = 0;
  for (auto count = 1 + random.below(5); count > 0; --count) {
    const double scale = std::pow(10, -6 * random.uniform());
    pointers.push_back(&sources.emplace_back(random.below(1000), [&, scale](std::size_t) {
      const double seconds = scale * std::pow(1000, random.uniform());
      longest = std::max(longest, seconds);
      return TimedSource::Task{seconds, guesses[random.below(guesses.size())]};
    }));
    sources.back().open_ended = random.below(2) == 0;
  }
  const std::size_t threads = 1 + random.below(4), workers = threads * (1 + random.below(12));
  SimulatedCluster cluster(Tuning(threads, workers), {.latency = 2e-3 * random.uniform()},
                           pointers);
  cluster.run();
  double work = 0;
  for (const TimedSource& source : sources) {
    CHECK(source.each_finished_once());
    work += source.work;
  }
  CAPTURE(threads, workers, work, longest);
  // Graham's bound for a list schedule, and an allowance for the messages.
  CHECK(cluster.seconds() < 1.05 * work / static_cast<double>(workers) + longest + 0.1);
}

}  // namespace
}  // namespace netfit::engine
