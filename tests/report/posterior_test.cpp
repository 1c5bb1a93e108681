#include <cmath>

#include "core/random.hpp"
#include "made_up.hpp"
#include "report/pages/pages.hpp"
#include "support/catch.hpp"

using namespace netfit;
using namespace netfit::report;
using namespace netfit::testing;

TEST_CASE("a posterior gets a corner plot, traces, and the data over its band") {
  const std::string target = GENERATE("", "b");
  const std::string own = target.empty() ? "a" : "a[b]";
  MadeUpRun run{{}, {}, "status: converged\nloss: poisson"};
  add_row(run.tables["posterior"], {{"name", "k0"}, {"target", ""}}, {{"r_hat", 1.002}});
  add_row(run.tables["posterior"], {{"name", "a"}, {"target", target}}, {{"r_hat", 1.004}});
  add_row(run.tables["posterior"], {{"name", "m"}, {"target", ""}}, {{"r_hat", not_a_number}});
  Random random(1);
  for (const double chain : {0, 1}) {
    for (int draw = 0; draw < 2000; ++draw) {
      const double k0 = std::exp(random.normal());
      add_row(run.tables["samples"], {},
              {{"chain", chain}, {"draw", draw}, {"k0", k0}, {own, chain - k0}, {"m", 2}});
    }
  }
  for (const double k : {1, 3}) {
    add_row(run.tables["residuals"], {{"quantity", "live"}},
            {{"from", k}, {"to", k + 1}, {"fitted", 1}, {"observed", 10 * k}, {"model", 9 * k}});
    add_row(run.tables["predictive"], {{"quantity", "live"}},
            {{"from", k}, {"to", k + 1}, {"low", 4 * k}, {"median", 8 * k}, {"high", 16 * k}});
  }
  const Scratch scratch;
  const auto folder = run.write(scratch.path() / ("posterior" + target));
  const Page page = fit_page(results::Run(folder));
  const std::string suffix = target.empty() ? "" : "-b";

  const auto& corner = figure_named(page, "corner" + suffix).panels;
  REQUIRE(corner.size() == 4);  // m never moved
  CHECK(corner[1].series.empty());
  double counted = 0;
  for (const double height : corner[0].series[0].y) counted += height / 2;
  CHECK(counted == 4000);
  const Series& cloud = corner[2].series[0];
  CHECK(corner[2].x.log);
  CHECK(cloud.y.front() == -cloud.x.front());
  CHECK(cloud.y.back() == 1 - cloud.x.back());
  CHECK(figure_named(page, "traces" + suffix).panels.at(1).series.at(1).x.back() > 1980);
  const Series& band = figure_named(page, "live").series[0];
  CHECK(band.low == Numbers{2, 6});
  CHECK(band.high == Numbers{8, 24});
  CHECK_THAT(drawn({folder}), Says("1.004") && !Says("Not drawn"));
}

TEST_CASE("Sobol indices are drawn against size with their intervals and the share of noise") {
  MadeUpRun run{{{"over", "n"}}};
  const auto add = [&](const char* quantity, double n, const char* name, double first) {
    add_row(run.tables["sensitivity"],
            {{"quantity", quantity}, {"name", name}, {"problem", n == 10 ? "may be biased" : ""}},
            {{"n", n},
             {"first", first},
             {"first_low", first - 0.125},
             {"first_high", first + 0.125},
             {"total", 2 * first},
             {"total_low", first},
             {"total_high", 3 * first}});
  };
  for (const double n : {10, 100}) add("aspl", n, "mu", n / 400), add("aspl", n, "noise", 0);
  add("loss", not_a_number, "mu", 0.5), add("loss", not_a_number, "noise", 0.125);
  const Scratch scratch;
  const auto folder = run.write(scratch.path() / "sobol");
  const Page page = sweep_page(results::Run(folder));
  const Figure& total = figure_named(page, "sobol-total-aspl");
  CHECK(total.x.log);
  CHECK(total.series[0].y == Numbers{0.05, 0.5});
  CHECK(total.series[1].label == "only noise");
  CHECK(figure_named(page, "sobol-first-aspl").series[0].high[1] == 0.375);
  CHECK(figure_named(page, "sobol-loss").series[1].y == Numbers{1, 0.25});
  CHECK(grid_with(page, "Total").size() == 5);
  CHECK_THAT(drawn({folder}), Says("aspl at 10: may be biased") && !Says("Not drawn"));
}
