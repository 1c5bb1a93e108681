#include "cli/slurm/batch_script.hpp"

#include <map>

#include "support/catch.hpp"

namespace netfit::cli {
namespace {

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
}  // namespace netfit::cli
