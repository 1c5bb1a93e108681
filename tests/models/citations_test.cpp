#include "models/citations/solution.hpp"

#include <algorithm>
#include <numeric>

#include "core/statistics.hpp"
#include "models/citations/simulation.hpp"
#include "models/citations/two_power_law.hpp"
#include "models/points.hpp"
#include "support/catch.hpp"

namespace netfit::models {
namespace citing {

const std::string paper_fit = "k0=65.6 a=0.436 b=12.4";

BinnedPapers each_k(const testing::Point& point, std::int64_t k_max) {
  std::vector<std::int64_t> bounds(k_max + 2);
  std::iota(bounds.begin(), bounds.end(), 0);
  BinnedPapers papers;
  solve_bins(point.rates(), bounds, papers);
  return papers;
}

/// The rule of live-dead-sim as stated, with a draw for every live paper at every step.
Moments plain_simulation(Values values, std::size_t size, Random random) {
  std::vector<double> citations(size);
  std::vector<char> live(size, 1);
  for (std::size_t present = 1; present < size; ++present) {
    for (std::size_t paper = 0; paper < present; ++paper) {
      if (live[paper] == 0) continue;
      const double cited = values[1] * (citations[paper] + values[0]);
      const double dies = values[2] / std::pow(citations[paper] + 1, values[3]);
      const double draw = random.uniform() * std::max(static_cast<double>(present), cited + dies);
      if (draw < cited) ++citations[paper];
      if (draw >= cited && draw < cited + dies) live[paper] = 0;
    }
  }
  const auto papers = static_cast<double>(size);
  return {.live_fraction = static_cast<double>(std::ranges::count(live, 1)) / papers,
          .mean = std::reduce(citations.begin(), citations.end()) / papers};
}

}  // namespace citing

TEST_CASE("live-dead sums to 1") {
  const testing::Point point("live-dead",
                             GENERATE(as<std::string>(), citing::paper_fit, "k0=1 a=0.5 b=10",
                                      "k0=2 a=1.5 b=4", "k0=45 a=0.54 b=8 gamma=0.77"));
  const auto [live, dead] = citing::each_k(point, 5000);
  const double beyond = point.values[1] * (5000 + point.values[0]) * live.back();
  CHECK(std::reduce(live.begin(), live.end()) + std::reduce(dead.begin(), dead.end()) + beyond ==
        Approx(1).epsilon(1e-12));
}

TEST_CASE("live-dead gives the figures of the paper") {
  const testing::Point point("live-dead", citing::paper_fit);
  const Moments moments = solve_moments(point.rates());
  CHECK(moments.mean_live == Approx(32.9).margin(0.05));
  CHECK(moments.mean_dead == Approx(4.25).margin(0.005));
  CHECK(moments.mean == Approx(12.8).margin(0.05));
  const auto [live, dead] = citing::each_k(point, 0);
  CHECK(live[0] / (live[0] + dead[0]) == Approx(0.075).margin(0.0005));
}

TEST_CASE("the observed figures count the uncited as dead") {
  const testing::Point point("live-dead", "k0=103.61 a=0.31739 b=13.725");
  const Moments moments = solve_moments(point.rates());
  CHECK(moments.observed_live_fraction == Approx(0.27).epsilon(1e-4));
  CHECK(moments.observed_mean_live == Approx(34.1).epsilon(1e-4));
  CHECK(moments.observed_mean_dead == Approx(4.5).epsilon(1e-4));
}

TEST_CASE("death-only is Eq. 9, and live-dead tends to it as k0 grows") {
  const testing::Point limit("death-only", "alpha=20 b=30");
  const auto expected = citing::each_k(limit, 200).live;
  for (const int k : {0, 1, 10, 200}) {
    const double r = 30.0 / 21;
    const double factorials = std::lgamma(r + 1) + std::lgamma(k + 2) - std::lgamma(r + k + 2);
    CHECK(testing::relative_error(expected[k],
                                  std::pow(20.0 / 21, k + 1) / 20 * std::exp(factorials)) < 1e-11);
  }
  for (const double k0 : {1e5, 1e8, 1e11}) {
    testing::Point point("live-dead", "");
    point.values = {k0, 20 / k0, 30, 1};
    CHECK(testing::relative_error(citing::each_k(point, 200).live[200], expected[200]) < 2000 / k0);
    CHECK(testing::relative_error(solve_moments(point.rates()).mean,
                                  solve_moments(limit.rates()).mean) < 100 / k0);
  }
}

TEST_CASE("death-only tends to Eqs. 11 to 14") {
  const double r = GENERATE(3.5, 6.0);
  const double alpha = GENERATE(1e4, 1e7);
  testing::Point point("death-only", "");
  point.values = {alpha, r * (alpha + 1)};
  const Moments moments = solve_moments(point.rates());
  CHECK(testing::relative_error(moments.live_fraction, 1 / (alpha * (r - 1))) < 20 / alpha);
  CHECK(testing::relative_error(moments.mean_live, 2 / (r - 2)) < 20 / alpha);
  CHECK(testing::relative_error(moments.mean_dead, 1 / (r - 1)) < 20 / alpha);
  const auto [live, dead] = citing::each_k(point, 2000);
  const double tolerance = 0.02 + 2000 / alpha;
  CHECK(std::log2(live[1000] / live[2000]) == Approx(r).margin(tolerance));
  CHECK(std::log2(dead[1000] / dead[2000]) == Approx(r + 1).margin(tolerance));
}

TEST_CASE("the roots solve Eq. 8, and Eq. 19 becomes exact as k grows") {
  const testing::Point point("live-dead", GENERATE(as<std::string>(), citing::paper_fit,
                                                   "k0=1 a=0.5 b=10", "k0=3 a=0.8 b=0"));
  const Rates rates = point.rates();
  const auto roots = roots_of(rates);
  for (const auto k : roots) {
    CHECK(std::abs((rates.slope * k + rates.base + 1.0) * (k + 1.0) + rates.death) < 1e-11);
  }
  CHECK((roots[0] + roots[1]).real() == Approx(-point.values[0] - 1 - 1 / rates.slope));
  CHECK((roots[0].imag() < 0) == (point.values[0] == 1));
  BinnedPapers papers;
  solve_bins(point.rates(), std::vector<std::int64_t>{0, 1'000'000'000, 1'000'000'001}, papers);
  CHECK(testing::relative_error(TwoPowerLaw(rates).live(1e9), papers.live[1]) < 1e-6);
}

TEST_CASE("the two power laws of the paper's fit") {
  const testing::Point point("live-dead", citing::paper_fit);
  const TwoPowerLaw law(point.rates());
  CHECK(law.death_exponent == Approx(0.43354));
  CHECK(law.attachment_exponent == Approx(2.86004));
  CHECK(testing::relative_error(law.live(100), 3.006214e-4) < 0.1);
}

TEST_CASE("live-dead-sim with the paper's 275,665 papers agrees with live-dead") {
  const testing::Point point("live-dead-sim", citing::paper_fit);
  const std::vector<std::int64_t> bounds{0, 1, 2, 3, 4, 7, 10, 16, 26, 40, 64, 100, 159, 252};
  const auto simulated = BinnedPapers{point.cells(point.stream(0), 275'665, {"live"}, bounds),
                                      point.cells(point.stream(0), 275'665, {"dead"}, bounds)};
  BinnedPapers solved;
  solve_bins(point.rates(), bounds, solved);
  const auto errors = [](double share, double expected) {
    return std::abs(share - expected) / std::sqrt(expected * (1 - expected) / 275'665);
  };
  for (std::size_t bin = 0; bin + 1 < bounds.size(); ++bin) {
    CAPTURE(bounds[bin]);
    CHECK(errors(simulated.live[bin], solved.live[bin]) < 4);
    CHECK(errors(simulated.dead[bin], solved.dead[bin]) < 4);
  }
}

TEST_CASE("live-dead-sim follows its rule in small networks, where the chances are capped") {
  const testing::Point point(
      "live-dead-sim", GENERATE(as<std::string>(), citing::paper_fit, "k0=1 a=1.5 b=2 gamma=0.5",
                                "k0=0.5 a=0.4 b=0.3"));
  Tally live, citations;
  for (int replicate = 0; replicate < 3000; ++replicate) {
    const Numbers quick = point.cells(point.stream(replicate), 40, {"live_fraction", "mean"});
    const Moments plain = citing::plain_simulation(point.values, 40, Random(replicate));
    live.add(quick[0] - plain.live_fraction);
    citations.add(quick[1] - plain.mean);
  }
  CHECK(std::abs(live.mean()) < 4 * live.sem());
  CHECK(std::abs(citations.mean()) < 4 * citations.sem());
}

TEST_CASE("a census does not depend on later growth, and counts the network's citations") {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    testing::Point point("live-dead-sim", "");
    point.values = {testing::log_uniform(random, 0.1, 100), testing::log_uniform(random, 0.05, 2),
                    testing::log_uniform(random, 0.01, 30), testing::log_uniform(random, 0.3, 3)};
    CAPTURE(point.text());
    const Numbers sizes{2, 60, 300};
    const Census early = simulate_citations(point.rates(), point.stream(0), sizes)[1];
    const Census alone = simulate_citations(point.rates(), point.stream(0), {&sizes[1], 1})[0];
    CHECK((early.live == alone.live && early.dead == alone.dead));

    const auto links = citation_network(point.rates(), point.stream(0), 60);
    CHECK(std::ranges::adjacent_find(links, [](graph::Edge a, graph::Edge b) {
            return std::pair(a.from, a.to) >= std::pair(b.from, b.to);
          }) == links.end());
    CHECK(std::ranges::all_of(
        links, [](graph::Edge link) { return link.to < link.from && link.from < 60; }));
    std::vector<std::size_t> citations(60);
    for (const graph::Edge link : links) ++citations[link.to];
    std::vector<std::int64_t> papers = alone.live;
    for (const std::size_t k : citations) --papers.at(k);
    std::ranges::transform(papers, papers.begin(), std::negate());
    CHECK(papers == alone.dead);
  }
}

}  // namespace netfit::models
