// A large sweep of a quick model has several points in each task.
#include <fmt/core.h>

#include "core/collect.hpp"
#include "runner/driver.hpp"
#include "support/sample_study.hpp"

namespace netfit::runner {
namespace large_sweep_test {

constexpr std::size_t side = 130, points = side * side;

/// Undefined where b is below 10 a.
study::Study partly_undefined(const std::string& a) {
  return testing::study_from(
      fmt::format("model: {{base: live-dead, rules: {{death: (b - 10 * a) / (k + 1)}}}}\n"
                  "parameters: {{k0: 5, a: {}, b: {{from: 1, to: 20, points: {}}}}}\n",
                  a, side));
}
study::Study grid_with(const std::string& a) {
  return testing::study_from(fmt::format(
      "model: live-dead\nparameters: {{k0: 5, a: {}, b: {{from: 1, to: 20, points: {}}}}}\n"
      "target: {{file: counts.csv}}\n",
      a, side));
}
const std::string all_a = fmt::format("{{from: 0.005, to: 0.65, points: {}}}", side);

struct Swept {
  std::size_t tasks;
  engine::Progress progress;
  Table summary;
};

Swept sweep(const study::Study& study, store::Store& store, const Numbers& failing = {}) {
  store.set_manifest(study::to_manifest(study));
  Driver driver(study, store);
  driver.evaluator = [&, sound = driver.evaluator](Row task, Numbers& result) {
    if (!std::ranges::search(task, failing).empty()) throw std::runtime_error("out of memory");
    sound(task, result);
  };
  Swept swept{driver.drive().size(), driver.run.progress()};
  driver.run.results().tables.front().write(collect_into(swept.summary));
  return swept;
}

std::size_t problems_in(const Table& summary) {
  const auto& cells = std::get<Texts>(summary.find("problem")->cells);
  return cells.size() - std::ranges::count(cells, "");
}

TEST_CASE("points that share tasks are stored one by one, as a small sweep stores them") {
  const testing::Scratch first, second;
  store::Store fresh = store::Store::open_to_write(first.path());
  const Swept whole = sweep(grid_with(all_a), fresh);
  CHECK(whole.tasks == points / 4);
  CHECK(whole.progress.done == points);
  CHECK(whole.tasks + whole.progress.bundled == points);

  const study::Study small = grid_with("[0.01, 0.2, 0.205, 0.65]");
  store::Store begun = store::Store::open_to_write(second.path());
  const Swept alone = sweep(small, begun);
  const Swept rest = sweep(grid_with(all_a), begun);
  CHECK(alone.tasks == 4 * side);
  CHECK(rest.tasks + rest.progress.bundled == points - 4 * side);
  CHECK((to_csv(rest.summary) == to_csv(whole.summary)));
  CHECK(sweep(small, fresh).tasks == 0);
}

TEST_CASE("a point that fails costs the others of its task nothing") {
  const testing::Scratch scratch;
  store::Store store = store::Store::open_to_write(scratch.path());
  const Swept failed = sweep(grid_with(all_a), store, {5, 0.01, 1});
  CHECK(problems_in(failed.summary) == 1);
  CHECK_THAT(std::get<Texts>(failed.summary.find("problem")->cells)[side], Says("out of memory"));
  CHECK(failed.progress.done == points - 1);
  const Swept retried = sweep(grid_with(all_a), store);
  CHECK(retried.tasks == 1);
  CHECK(problems_in(retried.summary) == 0);
}

TEST_CASE("a point where the model is undefined leaves the others of its task defined") {
  const testing::Scratch scratch;
  store::Store store = store::Store::open_to_write(scratch.path());
  const Table summary = sweep(partly_undefined("{from: 1.5, to: 2.5, points: 65}"), store).summary;
  const Numbers a = summary.find("a")->as_numbers(), b = summary.find("b")->as_numbers();
  const auto& problems = std::get<Texts>(summary.find("problem")->cells);
  std::size_t right = 0;
  for (std::size_t row = 0; row < problems.size(); ++row) {
    right += problems[row].empty() == (b[row] >= 10 * a[row]) ? 1 : 0;
  }
  CHECK(right == 65 * side);
  CHECK(problems_in(summary) < right);
}

}  // namespace large_sweep_test
}  // namespace netfit::runner
