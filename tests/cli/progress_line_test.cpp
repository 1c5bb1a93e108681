#include "cli/progress_line.hpp"

#include "support/catch.hpp"

namespace netfit::cli {
namespace {

TEST_CASE("progress gives done, total, rate and time left") {
  engine::RunProgress tally{"hybrid", {600, 2400, ""}, 200, 25};
  CHECK(describe(tally) == "hybrid: 600/2400 tasks (25%), 8.0/s, 3 min 45 s left");
  CHECK(describe(tally, 72) ==
        "hybrid: [####............] 600/2400 tasks (25%), 8.0/s, 3 min 45 s left");
  tally.progress = {600, 0, "polishing"};
  tally.seconds = 7300;
  CHECK(describe(tally) == "hybrid: 600 tasks, 1.6/min, 2 h 1 min so far, polishing");
}

TEST_CASE("the bar fits any terminal") {
  const engine::RunProgress tally{
      std::string(200, 'x'), {600, 2400, "a long account of the stage"}, 200, 25};
  for (std::size_t columns = 1; columns < 200; ++columns) {
    CHECK(describe(tally, columns).size() < columns);
  }
}

}  // namespace
}  // namespace netfit::cli
