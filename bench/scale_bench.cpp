// The engine alone, on tasks that sleep or do nothing. For each row on real ranks this program
// starts itself under mpirun, as `bench_scale --rank ROW`, and rank 0 prints the row.
#include <array>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <thread>

#include "../tests/engine/parked_threads.hpp"
#include "../tests/engine/scheduling/simulation.hpp"
#include "../tests/engine/scheduling/timed_source.hpp"
#include "core/shell.hpp"
#include "engine/clock.hpp"
#include "engine/engine.hpp"
#include "engine/mpi/worker_rank.hpp"
#include "engine/run.hpp"
#include "row.hpp"

namespace netfit::bench {
namespace {

using engine::Evaluator;
using engine::uptime;
using testing::all_taking;
using testing::thousandfold;
using testing::TimedSource;

double cpu_seconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void sleep_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

Evaluator sleeping(const std::string& /*job*/) {
  return [](netfit::Row task, std::vector<double>&) { sleep_for(task[0]); };
}

/// As many numbers as a scored analytic point has.
Evaluator idling(const std::string& /*job*/) {
  return [](netfit::Row task, std::vector<double>& result) { result.assign(8, task[1]); };
}

/// Runs the source on all ranks. On rank 0, gives `then` the seconds that this took.
ExitStatus time_run(const engine::EvaluatorFactory& factory, engine::TaskSource& source,
                    const std::function<void(double)>& then) {
  return engine::launch("bench", factory, [&](engine::Master& master) {
    const double began = uptime();
    master.run({.threads = 1}, {&source}, {});
    then(uptime() - began);
    return ExitStatus::done;
  });
}

constexpr int sleeping_ranks = 64;

ExitStatus sleeping_row() {
  TimedSource source(9000, thousandfold(1e-3, false));
  return time_run(sleeping, source, [&](double seconds) {
    print({"sleeping", "Efficiency of 64 real ranks; tasks sleep 1 ms to 1 s, costs unguessed",
           100 * source.work / (sleeping_ranks * seconds), "%", "", 0, 90, 0, false,
           source.each_finished_once()});
  });
}

/// Of three ranks, the master waits for a result, one for a long task and one for work.
ExitStatus waiting_row() {
  const std::jthread observer([] {
    sleep_for(1.5);
    const double began = uptime(), used = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID);
    sleep_for(2);
    const double share = (cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) - used) / (uptime() - began);
    const std::string rank = std::getenv("OMPI_COMM_WORLD_RANK");
    print({"waiting", "Share of a core used by waiting rank " + rank, 100 * share, "%", "", 0, 5, 0,
           true});
  });
  TimedSource source(2, all_taking(4));
  return time_run(sleeping, source, [](double) {});
}

ExitStatus overhead_row() {
  constexpr std::size_t tasks = 10'000'000;
  TimedSource source(tasks, all_taking(0));
  return time_run(idling, source, [&](double) {
    print({"overhead", "The engine's core time for each of ten million empty tasks, one rank",
           1e9 * cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) / tasks, "ns", "", 0, 0, 0, true,
           source.each_finished_once()});
  });
}

ExitStatus parked_row() {
  constexpr int steps = 20'000;
  testing::ParkedThreads source(1, steps);
  return time_run(testing::answering, source, [&](double seconds) {
    print({"parked", "From a search's question to its answer, two ranks", seconds / steps, "s", "",
           0, 0, 0, true, source.right_answers == steps});
  });
}

/// Results for each second of the master's main thread, with rank 1 as many quick workers. The
/// master's own workers are put to sleep, so that every result crosses MPI.
ExitStatus master_limit(std::size_t threads, std::size_t batch_tasks,
                        const std::function<void(double)>& then) {
  const auto transport = engine::connect_by_mpi();
  if (transport->rank() != 0) {
    engine::serve(*transport, "bench", idling);
    return ExitStatus::done;
  }
  engine::Ranks ranks(*transport);
  ranks.check_builds("bench", infinity);
  engine::Tuning tuning(threads, 2 * threads);
  tuning.batch_tasks = batch_tasks;
  tuning.round_trip_seconds = 0;
  TimedSource source(200'000'000, all_taking(3600));
  const double used = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
  engine::run_sources(ranks, {tuning, uptime() + 2, sleeping, {&source}, {}});
  then(static_cast<double>(source.progress().done) / (cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - used));
  ranks.roll_call(infinity);
  ranks.dismiss();
  return ExitStatus::done;
}

ExitStatus messages_row() {
  return master_limit(128, 1, [](double batches) {
    // At scale a batch takes one second, or half that at worst, and costs two messages.
    print({"messages", "The master's limit, in batches of one task", 2 * batches, "messages/s"});
    print({"messages", "Ranks at which that limit binds (derived)", batches / 2, "ranks"});
  });
}

ExitStatus results_row() {
  return master_limit(1, engine::Tuning(1, 2).batch_tasks, [](double results) {
    print({"results", "The master's limit in full batches, without storing", results, "results/s"});
  });
}

void simulated_row(bool guessed, std::size_t silent) {
  constexpr std::size_t workers = 4096, tasks_each = 400;
  // The latency is the longest pause between looks for messages; the rest is above what is
  // measured.
  constexpr testing::SimulatedCluster::Costs costs{5e-3, 10e-6, 1e-6, 0.05};
  TimedSource source(workers * tasks_each, thousandfold(1e-3, guessed));
  testing::SimulatedCluster cluster(engine::Tuning(1, workers), costs, {&source});
  Random random(2);
  constexpr double run_seconds = 59;
  for (std::size_t rank = 1; rank <= silent; ++rank)
    cluster.freeze(rank * 99, run_seconds * random.uniform());
  cluster.run();
  print({"simulated",
         fmt::format("Simulated efficiency of 4,096 workers, {} falling silent; tasks of 1 ms to 1 "
                     "s, costs {}",
                     silent, guessed ? "guessed" : "unguessed"),
         100 * cluster.efficiency(), "%", "", 0, 95, 0, false, source.each_finished_once()});
}

/// With the cost of a message that the row `messages` measures, rounded up.
void hundred_thousand_row() {
  constexpr std::size_t workers = 100'000, tasks_each = 40;
  constexpr testing::SimulatedCluster::Costs costs{5e-3, 2e-6, 1e-6, 0.05};
  TimedSource source(workers * tasks_each, [random = Random(3)](std::size_t) mutable {
    return TimedSource::Task{0.5 + random.uniform(), 1};
  });
  testing::SimulatedCluster cluster(engine::Tuning(1, workers), costs, {&source});
  cluster.run();
  print({"hundred-thousand",
         "Simulated efficiency of 100,000 workers; 40 tasks each of 0.5 to 1.5 s, costs unguessed",
         100 * cluster.efficiency(), "%", "", 0, 95, 0, false, source.each_finished_once()});
}

struct RealRow {
  std::string_view name;
  int ranks;
  ExitStatus (*play)();
};
constexpr std::array<RealRow, 6> real_rows{{{"sleeping", sleeping_ranks, sleeping_row},
                                            {"waiting", 3, waiting_row},
                                            {"overhead", 1, overhead_row},
                                            {"parked", 2, parked_row},
                                            {"messages", 2, messages_row},
                                            {"results", 2, results_row}}};

bool start_under_mpirun(const RealRow& row) {
  const std::string command =
      fmt::format("mpirun --allow-run-as-root --oversubscribe -n {} {} --rank {}", row.ranks,
                  shell_word(std::filesystem::read_symlink("/proc/self/exe").string()), row.name);
  return std::system(command.c_str()) == 0;
}

int run_rows(int argc, char** argv) {
  if (argc == 3 && std::string_view(argv[1]) == "--rank") {
    const auto* row = std::ranges::find(real_rows, argv[2], &RealRow::name);
    return row == real_rows.end() ? EXIT_FAILURE : static_cast<int>(row->play());
  }
  for (const RealRow& row : real_rows) {
    if (chosen(row.name, argc, argv) && !start_under_mpirun(row)) return EXIT_FAILURE;
  }
  if (chosen("simulated", argc, argv)) {
    for (const std::size_t silent : {0, 41}) {
      simulated_row(true, silent);
      simulated_row(false, silent);
    }
  }
  if (chosen("hundred-thousand", argc, argv)) hundred_thousand_row();
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace netfit::bench

int main(int argc, char** argv) { std::_Exit(netfit::bench::run_rows(argc, argv)); }
