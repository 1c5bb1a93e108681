#include <cmath>

#include "models/points.hpp"
#include "runner/driver.hpp"
#include "support/sample_study.hpp"

namespace netfit::runner {
namespace {

using testing::study_from;

const std::string grown_study =
    "model: hybrid\nparameters: {c0: [0.05, 0.2], alpha: 0.8, mu: 0.1}\n"
    "sizes: [10, 30]\nreplicates: 3\nobserve: [aspl]\n";
const std::string solved_study =
    "model: live-dead\nparameters: {k0: 60, a: {from: 0.2, to: 0.6, points: 3}, b: 11}\n"
    "target: {file: counts.csv}\n";

enum class Mishap { none, first_task_fails, stops_before_first_task };

struct Outcome {
  std::size_t tasks = 0, numbers_computed = 0;
  std::map<std::string, Table> tables;
  std::string csv, findings;
  std::uint64_t problems = 0;
  bool worth_retrying = false;

  Numbers column(const std::string& table, const std::string& name) const {
    return tables.at(table).find(name)->as_numbers();
  }
  Texts problem_cells() const {
    return std::get<Texts>(tables.at("summary").find("problem")->cells);
  }
};

/// Plays the engine for one folder, handing results back in reverse order.
class Bench {
 public:
  Outcome run(const std::string& yaml, const std::vector<std::string>& overrides = {},
              Mishap mishap = Mishap::none) {
    const study::Study study = study_from(yaml, overrides);
    store_.set_manifest(study::to_manifest(study));
    Driver driver(study, store_);
    driver.evaluator = [&, sound = driver.evaluator](Row task, Numbers& result) {
      const bool is_first = (task[0] == 60 && task[1] == 0.2) || (task[1] == 0.05 && task[7] == 0);
      if (mishap == Mishap::first_task_fails && is_first) throw std::runtime_error("out of memory");
      sound(task, result);
    };
    const bool stops = mishap == Mishap::stops_before_first_task;
    Outcome outcome{driver.drive(stops ? 5 : SIZE_MAX).size(), driver.numbers_computed};
    REQUIRE(driver.run.done() == !stops);
    const auto method = methods::method_for(study);
    for (const auto& table :
         (stops ? stored_results(*method, study, store_) : driver.run.results()).tables) {
      table.write([&](const Table& chunk) { outcome.tables[table.name] = chunk; });
      outcome.csv += to_csv(outcome.tables[table.name]);
    }
    results::SweepResult found(study.axes.size(), study.at.size());
    found.add(outcome.tables["summary"]);
    outcome.findings = driver.notes;
    outcome.problems = found.problems;
    outcome.worth_retrying = driver.run.worth_retrying();
    return outcome;
  }

 private:
  testing::Scratch folder_;
  store::Store store_ = store::Store::open_to_write(folder_.path());
};

TEST_CASE("a summary is the mean and spread of the point's own streams") {
  const Outcome outcome = Bench().run(grown_study, {"seed=7", "target={file: curve.csv}"});
  const testing::Point point("hybrid", "c0=0.2 alpha=0.8 mu=0.1");
  std::array<std::array<double, 3>, 2> lengths{};
  for (int replicate = 0; replicate < 3; ++replicate) {
    const auto curve = point.curve(point_stream(7, point.values, replicate), Sizes{10, 30},
                                   std::array{graph::Observable::aspl});
    for (int size = 0; size < 2; ++size) lengths[size][replicate] = curve[size].values[0];
  }
  const auto mean = [](const auto& three) { return (three[0] + three[1] + three[2]) / 3; };
  double squares = 0;
  for (const double length : lengths[1]) squares += std::pow(length - mean(lengths[1]), 2);

  CHECK(outcome.column("summary", "aspl")[3] == Approx(mean(lengths[1])));
  CHECK(outcome.column("summary", "aspl_sd")[3] == Approx(std::sqrt(squares / 2)));
  CHECK(outcome.column("summary", "aspl_sem")[3] == Approx(std::sqrt(squares / 6)));
  CHECK(outcome.column("replicates", "aspl").back() == lengths[1][2]);
  const double loss =
      std::pow(std::log(mean(lengths[0]) / 3), 2) + std::pow(std::log(mean(lengths[1]) / 4), 2);
  CHECK(outcome.column("summary", "loss")[2] == Approx(loss));
  CHECK(outcome.column("summary", "rms")[3] == Approx(std::sqrt(loss / 2)));
}

TEST_CASE("a changed study computes only what is new, and equals a fresh run") {
  constexpr std::size_t numbers_per_value = 4;
  // Each step builds on what those before it stored: the changes, and the values that are new.
  const std::vector<std::pair<std::vector<std::string>, std::size_t>> steps{
      {{}, 12},
      {{}, 0},
      {{"replicates=[5, 3]"}, 4},
      {{"parameters.c0=[0.2, 0.4]"}, 6},
      {{"sizes=[10, 20]"}, 6},
      {{"observe=[edges, aspl]", "sizes=[30, 50]"}, 18},
      {{"observe=[edges]", "sizes=[50]", "replicates=2"}, 0},
      {{"target={file: curve.csv}", "sizes=[10, 20, 30, 50]"}, 0},
  };
  Bench bench;
  for (const auto& [changes, new_values] : steps) {
    const Outcome outcome = bench.run(grown_study, changes);
    CHECK(outcome.numbers_computed == new_values * numbers_per_value);
    CHECK(outcome.csv == Bench().run(grown_study, changes).csv);
  }
}

TEST_CASE("scores under different losses are kept apart") {
  Bench bench;
  const Outcome poisson = bench.run(solved_study);
  for (const char* change : {"target.loss=log", "target.from=2", "target.population=both"}) {
    const Outcome other = bench.run(solved_study, {change});
    CHECK(other.csv == Bench().run(solved_study, {change}).csv);
    CHECK(other.column("summary", "loss") != poisson.column("summary", "loss"));
  }
  CHECK(bench.run(solved_study).tasks == 0);
  CHECK(bench.run(solved_study, {"parameters.a.points=5"}).tasks == 2);
}

TEST_CASE("simulated papers serve any loss, and score near the closed form") {
  Bench bench;
  std::vector<std::string> simulated{"model=live-dead-sim", "sizes=[20000]", "replicates=4"};
  const Outcome grown = bench.run(solved_study, simulated), solved = Bench().run(solved_study);
  for (const char* name : {"live_fraction", "loss"}) {
    CHECK(grown.column("summary", name)[0] ==
          Approx(solved.column("summary", name)[0]).epsilon(0.1));
  }
  simulated.emplace_back("target.loss=log");
  CHECK(bench.run(solved_study, simulated).tasks == 0);
}

TEST_CASE("degree fractions add up to one and to the mean number of edges") {
  const Outcome outcome =
      Bench().run(grown_study, {"observe=[degrees, edges]", "sizes=[30]", "parameters.c0=0.1"});
  const Numbers degrees = outcome.column("degrees", "degree"),
                fractions = outcome.column("degrees", "fraction");
  double nodes = 0, ends = 0;
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    nodes += fractions[i];
    ends += 30 * fractions[i] * degrees[i];
  }
  CHECK(nodes == Approx(1));
  CHECK(ends == Approx(2 * outcome.column("summary", "edges")[0]));
}

TEST_CASE("the pairs that a disconnected network leaves out are counted") {
  const Outcome outcome = Bench().run(
      "model: dm-rewiring\nparameters: {m: 1, c0: 0, alpha: 1, r0: 3}\nsizes: [60]\nreplicates: 2");
  const Numbers pairs = outcome.column("replicates", "unreachable_pairs");
  CHECK(pairs[0] > 0);
  CHECK(outcome.column("summary", "unreachable_pairs") == Numbers{(pairs[0] + pairs[1]) / 2});
}

TEST_CASE("a size over the edge budget shows its cause, and runs once the budget is raised") {
  Bench bench;
  const Outcome refused = bench.run(grown_study, {"sizes=[10, 1000]", "max_edges=500"});
  CHECK(refused.problems == 2);
  CHECK(!refused.worth_retrying);
  CHECK(refused.problem_cells()[0].empty());
  CHECK_THAT(refused.problem_cells()[1], Says("max_edges"));
  CHECK(refused.column("summary", "replicates") == Numbers{3, 0, 3, 0});
  CHECK(bench.run(grown_study, {"sizes=[10, 1000]"}).csv ==
        Bench().run(grown_study, {"sizes=[10, 1000]"}).csv);
}

TEST_CASE("an undefined closed form is a problem") {
  const Outcome outcome = Bench().run(
      "model: accelerated-er\nparameters: {c0: 0.01, alpha: 1}\nsizes: [10, 10000]\nreplicates: 9");
  CHECK(outcome.tasks == 1);
  CHECK(outcome.problem_cells() == Texts{"the model is undefined here", ""});
}

TEST_CASE("a failed task is shown with its point, and is the only one tried again") {
  for (const auto& yaml : {grown_study, solved_study}) {
    Bench bench;
    const Outcome failed = bench.run(yaml, {}, Mishap::first_task_fails);
    CHECK(failed.problems == 1);
    CHECK(failed.worth_retrying);
    CHECK_THAT(failed.findings, Says("out of memory") && (Says("c0=0.05") || Says("a=0.2")));
    const Outcome retried = bench.run(yaml);
    CHECK(retried.tasks == 1);
    CHECK(retried.csv == Bench().run(yaml).csv);
  }
}

TEST_CASE("an unfinished summary has only its finished points") {
  const Outcome outcome = Bench().run(grown_study, {}, Mishap::stops_before_first_task);
  CHECK(outcome.column("summary", "c0") == Numbers{0.2, 0.2});
  CHECK(outcome.tables.at("replicates").rows() == 10);
}

TEST_CASE("an estimate counts the tasks that a run makes") {
  for (const auto& yaml : {grown_study, solved_study}) {
    const std::vector<std::string> uneven{yaml == grown_study ? "replicates=[7, 2]" : "seed=1"};
    CHECK(methods::method_for(study_from(yaml, uneven))->estimate().tasks ==
          static_cast<double>(Bench().run(yaml, uneven).tasks));
  }
}

}  // namespace
}  // namespace netfit::runner
