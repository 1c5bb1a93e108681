#include <map>

#include "engine/batch_script.hpp"
#include "engine/messages.hpp"
#include "engine/progress_line.hpp"
#include "support/catch.hpp"

namespace netfit::engine {
namespace {

TEST_CASE("progress gives done, total, rate and time left") {
  Tally tally{"hybrid", {600, 2400, ""}, 200, 25};
  CHECK(describe(tally) == "hybrid: 600/2400 tasks (25%), 8.0/s, 3 min 45 s left");
  CHECK(describe(tally, 72) ==
        "hybrid: [####............] 600/2400 tasks (25%), 8.0/s, 3 min 45 s left");
  tally.progress = {600, 0, "polishing"};
  tally.seconds = 7300;
  CHECK(describe(tally) == "hybrid: 600 tasks, 1.6/min, 2 h 1 min so far, polishing");
}

TEST_CASE("the bar fits any terminal") {
  const Tally tally{std::string(200, 'x'), {600, 2400, "a long account of the stage"}, 200, 25};
  for (std::size_t columns = 1; columns < 200; ++columns) {
    CHECK(describe(tally, columns).size() < columns);
  }
}

TEST_CASE("a report survives the wire, and one cut short is refused") {
  const Report sent{3, 77, {{1.5, -0.0, 2}, {2, 2, 3}}, {{1, "no such graph"}}, 0.25, 4};
  const std::string bytes = encode(sent);
  const auto got = std::get<Report>(decode(bytes));
  CHECK(std::tie(got.worker, got.batch, got.seconds, got.returned) == std::tuple(3, 77, 0.25, 4));
  CHECK((got.results.values == sent.results.values && got.results.ends == sent.results.ends));
  CHECK((got.faults.at(0).index == 1 && got.faults.at(0).message == "no such graph"));
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK_THROWS_AS(decode(bytes.substr(0, size)), std::logic_error);
  }
}

TEST_CASE("a job's time is read as sbatch reads it, or with units") {
  const std::map<std::string, std::int64_t> minutes{
      {"90", 90},           {"2:30", 3}, {"1:30:00", 90}, {"2-12", 3600}, {"1-0:30", 1470},
      {"1-00:00:01", 1441}, {"90m", 90}, {"1.5h", 90},    {"45s", 1},     {"2d", 2880}};
  for (const auto& [text, expected] : minutes) CHECK(parse_job_minutes(text) == expected);
  for (const std::string text : {"", "0", "-5", "soon", "1:2:3:4", "400d"}) {
    CHECK_THROWS_WITH(parse_job_minutes(text), Says("--time is '" + text + "'"));
  }
}

TEST_CASE("a job that Slurm could not run is refused") {
  CHECK_THROWS_WITH(batch_script({.nodes = 4, .tasks = 2}), Says("cannot fill 4 nodes"));
  CHECK_THROWS_WITH(batch_script({.launcher = "aprun"}), Says("mpirun or srun"));
  CHECK_THROWS_WITH(batch_script({.account = "a\n#SBATCH --uid=0"}), Says("on one line"));
}

}  // namespace
}  // namespace netfit::engine
