#include "report/pages/pages.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/random.hpp"
#include "made_up.hpp"
#include "report/figures/distributions.hpp"
#include "report/report.hpp"
#include "report/sweep/design.hpp"

#include "support/catch.hpp"
#include "support/files.hpp"

using namespace netfit;
using namespace netfit::report;
using namespace netfit::testing;

namespace {

MadeUpRun made_up_fit(double aic, double model_value) {
  MadeUpRun run{
      {{"model", "live-dead"}, {"parameters", "k0"}, {"target", "t.csv"}, {"target_id", "1"}}};
  run.fit_yaml = "target: t.csv\nstatus: converged\nloss: poisson\ncomparison_id: c\naic: " +
                 format_number(aic);
  run.tables["residuals"] = {{{"quantity", Texts{"total", "live", "live", "dead"}},
                              {"from", Counts{0, 1, 3, 3}},
                              {"to", Counts{0, 2, 8, 8}},
                              {"fitted", Counts{1, 1, 1, 0}},
                              {"observed", Numbers{100, 64, 36, 9}},
                              {"observed_error", Numbers{10, 8, 6, 3}},
                              {"model", Numbers(4, model_value)},
                              {"residual", Numbers(4, model_value)}}};
  return run;
}

}  // namespace

TEST_CASE("a grid's heat map holds the mean, and the lowest loss, over the third parameter") {
  MadeUpRun run{{{"parameters", "a,b,c,fixed"}}};
  Table& summary = run.tables["summary"];
  for (const double a : {1, 10, 100}) {
    for (const double b : {2, 4}) {
      for (const double c : {0, 1, 5}) {
        for (const auto& [name, value] :
             std::map<std::string, double>{{"a", a},
                                           {"b", b},
                                           {"c", c},
                                           {"fixed", 7},
                                           {"mean", a * b + c},
                                           {"loss", std::abs(a - 10) + b + std::abs(c - 1)}}) {
          summary.add_number(name, value);
        }
      }
    }
  }
  const Scratch scratch;
  const Page page = sweep_page(results::Run(run.write(scratch.path() / "grid")));
  CHECK(page.verdict == "Computed 18 points. The lowest loss is 2, at a = 10, b = 2, c = 1.");
  CHECK(figure_named(page, "mean-over-a-b").heat->values == Numbers{4, 22, 202, 6, 42, 402});
  CHECK(figure_named(page, "loss-over-a-b").heat->values == Numbers{11, 2, 92, 13, 4, 94});
  const Figure& curve = figure_named(page, "mean-against-a");
  CHECK(curve.x.log);
  CHECK(curve.series[0].y == Numbers{5, 32, 302});
  CHECK(curve.series[0].low == Numbers{2, 20, 200});
  CHECK(curve.series[0].high == Numbers{9, 45, 405});
  CHECK_THROWS(figure_named(page, "mean-against-fixed"));
}

TEST_CASE("a scattered design is binned on its own scales, and the bins follow the function") {
  const int points = GENERATE(3000, 30'000);  // fewer and more values than are listed
  Numbers wide, narrow, value;
  Random random(1);
  for (int i = 0; i < points; ++i) {
    wide.push_back(std::pow(10, 4 * random.uniform()));
    narrow.push_back(0.01 + random.uniform());
    value.push_back(std::log10(wide.back()) + 4 * narrow.back());
  }
  const MadeUpRun run{{{"parameters", "k0,a"}},
                      {{"summary", {{{"k0", wide}, {"a", narrow}, {"mean", value}}}}}};
  const Scratch scratch;
  const results::Run opened(run.write(scratch.path() / "scattered"));
  const SweepDesign design = design_of(opened);
  CHECK(!design.grid);
  CHECK(design.dimensions[0].log);
  CHECK(!design.dimensions[1].log);
  const HeatMap heat = *figure_named(sweep_page(opened), "mean-over-k0-a").heat;
  CHECK(heat.values.size() <= 36 * 36);
  std::size_t near = 0;
  for (std::size_t i = 0; i < heat.values.size(); ++i) {
    const double expected = std::log10(heat.x[i % heat.x.size()]) + 4 * heat.y[i / heat.x.size()];
    near += std::abs(heat.values[i] - expected) < 0.2 ? 1 : 0;
    REQUIRE(!(std::abs(heat.values[i] - expected) > 0.2));
  }
  CHECK(near * 10 > heat.values.size() * 9);
}

TEST_CASE("growth curves are slices through the middle of a grid, with their standard errors") {
  MadeUpRun run{{{"parameters", "m,mu"}}};
  Table& summary = run.tables["summary"];
  for (const double m : {1, 2, 3}) {
    for (const double mu : {10, 20, 30}) {
      for (const int n : {100, 200}) {
        summary.add_number("m", m);
        summary.add_number("mu", mu);
        summary.add_count("n", n);
        summary.add_number("aspl", m + mu + n);
        summary.add_number("aspl_sem", 0.5);
        summary.add_text("problem", m == 3 && mu == 30 ? "over budget" : "");
      }
    }
  }
  const Scratch scratch;
  const Page page = sweep_page(results::Run(run.write(scratch.path() / "words")));
  const Figure& figure = figure_named(page, "aspl-by-m");
  REQUIRE(figure.series.size() == 3);
  CHECK(figure.series[2].label == "m = 3");
  CHECK(figure.series[2].y == Numbers{123, 223});
  CHECK(figure.series[2].high == Numbers{123.5, 223.5});
  CHECK_THAT(figure.caption, Says("mu = 20"));
  CHECK(figure_named(page, "aspl-over-m-mu").heat->values[1] == 212);
  CHECK(page.verdict == "Results are missing for 1 of 9 points.");
  CHECK(page.troubled);
}

TEST_CASE("a histogram is drawn as a density, and what was not fitted is set apart") {
  const Scratch scratch;
  const Page page = fit_page(results::Run(made_up_fit(1, 12).write(scratch.path() / "fit")));
  const Figure& live = figure_named(page, "live");
  CHECK(live.series[0].y == Numbers{6, 2});
  CHECK(live.series[1].x == Numbers{std::sqrt(6.0), 6});
  CHECK(live.series[1].y == Numbers{32, 6});
  CHECK(live.series[1].low == Numbers{28, 5});
  CHECK(figure_named(page, "live-to-dead").series[1].y == Numbers{4});
  CHECK(page.sections[2].heading == "What was not fitted");
  CHECK(page.sections[2].figures[0].name == "total");
  CHECK(page.sections[2].figures[1].name == "dead");
}

TEST_CASE("a comparison ranks only fits to the same numbers, and shows a shared target once") {
  const Scratch scratch;
  Runs runs;
  runs.emplace_back(made_up_fit(30, 12).write(scratch.path() / "worse"));
  runs.emplace_back(made_up_fit(20, 18).write(scratch.path() / "better"));
  MadeUpRun unlike = made_up_fit(1, 6);
  unlike.fit_yaml = "status: converged\ncomparison_id: d\naic: 1";
  runs.emplace_back(unlike.write(scratch.path() / "other"));
  const Page page = comparison_page(runs);
  CHECK(page.verdict ==
        "Of 2 fits to t.csv, better has the lowest AIC: 20.0, against 30.0 for worse.");
  Texts labels;
  for (const auto& series : figure_named(page, "live").series) labels.push_back(series.label);
  CHECK(labels == Texts{"worse", "better", "other", "data"});
}

TEST_CASE("unusual runs get a report") {
  const double odd = GENERATE(not_a_number, infinity, 0.0, -1.0, 1e308, 5e-324);
  const Scratch scratch;
  const MadeUpRun sweep{{{"parameters", "a,b"}},
                        {{"summary",
                          {{{"a", Numbers{1, 1, 2, 2}},
                            {"b", Numbers{1, 2, 1, 2}},
                            {"mean", Numbers(4, odd)},
                            {"loss", Numbers{odd, 1, -odd, 1}}}}}}};
  const auto fit = made_up_fit(1, odd).write(scratch.path() / "fit");
  const auto swept = sweep.write(scratch.path() / "sweep");
  for (const auto& folder : {fit, swept}) {
    write_report({folder}, folder);
    CHECK_THAT(read_bytes(folder / "report.html"), Says("<img") && !Says("Not drawn"));
  }
}

TEST_CASE("runs without tables get a report") {
  const Scratch scratch;
  const auto fit = MadeUpRun{.fit_yaml = "status: failed"}.write(scratch.path() / "fit");
  const auto sweep = MadeUpRun{{{"parameters", "a"}}}.write(scratch.path() / "sweep");
  write_report({fit}, fit);
  write_report({sweep}, sweep);
  write_report({fit, sweep}, scratch.path() / "both");
  CHECK_THAT(read_bytes(fit / "report.html"), Says("verdict troubled\">Failed"));
  CHECK_THAT(read_bytes(sweep / "report.html"), Says("0 points"));
  CHECK_THROWS_AS(write_report({scratch.path()}, scratch.path()), InputError);
}

TEST_CASE("logarithmic bins have the edges of a fit's bins and lose nothing") {
  Distribution amounts;
  for (int k = 0; k < 159; ++k) amounts.emplace_back(7 * k % 159, 2);
  Numbers edges;
  for (const auto& bin : log_binned(amounts)) {
    edges.push_back(bin.from);
    CHECK(bin.density() == 2);
  }
  CHECK(edges == Numbers{0, 1, 2, 3, 4, 7, 10, 16, 26, 40, 64, 100});
}

TEST_CASE("a heat map's ticks lie where their values would") {
  Numbers centres;
  for (int i = 0; i <= 30; ++i) centres.push_back(std::pow(10, i / 10.0));

  Numbers scattered;  // the cells of a design that all but reaches 0 and 10
  for (int i = 0; i < 10; ++i) scattered.push_back(0.501 + 0.9998 * i);
  CHECK(cell_ticks(scattered, false).front().label == "0");
  CHECK(cell_ticks(scattered, false).back().position == 9.5);
  const auto ticks = cell_ticks(centres, true);
  REQUIRE(ticks.size() == 4);
  for (const auto& tick : ticks) {
    CHECK(tick.position == Approx(10 * std::log10(*parse_number(tick.label))).margin(1e-9));
  }
}

TEST_CASE("a described page is read strictly") {
  const Scratch scratch;
  const auto read = [&](const std::string& series) {
    return described_page(scratch.write(
        "page.yaml",
        "format: 1\nsections:\n- figures:\n  - name: f\n    series:\n    - " + series));
  };
  const Series series =
      figure_named(read("{x: [1, 2], y: [3, 4], error: [1, null], colour: grey, label: }"), "f")
          .series[0];
  CHECK(series.colour == grey);
  CHECK(series.label.empty());
  CHECK(series.high[0] == 4);
  CHECK(std::isnan(series.high[1]));
  CHECK_THROWS_WITH(read("{x: [1], y: []}"), Says("page.yaml:6: x, y and error differ"));
  CHECK_THROWS_WITH(read("{lable: a}"), Says("did you mean 'label'"));
  CHECK_THROWS_WITH(read("{mark: lines}"), Says("did you mean 'line'"));
  CHECK_THROWS_WITH(read("{x: [one], y: [1]}"), Says("page.yaml:6:"));
  CHECK_THROWS_WITH(read("{}\n  - name: ../f"), Says("a name of its own"));
}
