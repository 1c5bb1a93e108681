#include <thread>

#include "graph/observables.hpp"
#include "models/citations/solution.hpp"
#include "models/points.hpp"
#include "support/catch.hpp"

namespace netfit::models {
namespace solving {

using testing::log_uniform;

testing::Point wide_point(Random& random, double gamma) {
  testing::Point point("live-dead", "");
  point.values = {log_uniform(random, 1e-3, 1e6), log_uniform(random, 1e-3, 10),
                  random.below(10) == 0 ? 0 : log_uniform(random, 1e-3, 1e4), gamma};
  return point;
}

/// Eqs. 1 and 2 as printed, in long double.
struct PlainSums {
  PlainSums(Values values, std::span<const std::int64_t> bounds) {
    const long double k0 = values[0], a = values[1], b = values[2];
    long double inflow = 1;
    for (std::size_t bin = 0; bin + 1 < bounds.size(); ++bin) {
      long double live = 0, dead = 0;
      for (std::int64_t k = bounds[bin]; k < bounds[bin + 1] && inflow > 1e-400L; ++k) {
        const long double death = b * std::pow(static_cast<double>(k + 1), -values[3]);
        const long double share = inflow / (1 + a * (k + k0) + death);
        live += share;
        dead += death * share;
        live_citations += k * share;
        dead_citations += k * death * share;
        inflow = a * (k + k0) * share;
      }
      papers.live.push_back(static_cast<double>(live));
      papers.dead.push_back(static_cast<double>(dead));
    }
    beyond = static_cast<double>(inflow);
  }

  BinnedPapers papers;
  long double live_citations = 0, dead_citations = 0;
  double beyond = 0;
};

double worst_error(std::span<const double> values, std::span<const double> expected) {
  double worst = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] < 1e-280 && expected[i] < 1e-280) continue;
    const double error = testing::relative_error(values[i], expected[i]);
    if (std::isnan(error)) return infinity;
    worst = std::max(worst, error);
  }
  return worst;
}

void check_bins(const testing::Point& point, std::span<const std::int64_t> bounds) {
  BinnedPapers papers;
  solve_bins(point.rates(), bounds, papers);
  const PlainSums plain(point.values, bounds);
  CAPTURE(point.text());
  CHECK(worst_error(papers.live, plain.papers.live) < 1e-10);
  CHECK(worst_error(papers.dead, plain.papers.dead) < 1e-10);
}

}  // namespace solving

TEST_CASE("every bin has full relative accuracy, however it is cut") {
  Random random(1);
  for (int trial = 0; trial < 150; ++trial) {
    const auto point =
        solving::wide_point(random, trial % 2 == 0 ? 1 : testing::log_uniform(random, 0.05, 8));
    std::vector<std::int64_t> bounds{0};
    while (bounds.back() < (trial < 2 ? 1'000'000 : 20'000)) {
      const std::uint64_t gap = random.below(random.below(3) == 0 ? 20 : 2 * bounds.back() + 2);
      bounds.push_back(bounds.back() + 1 + static_cast<std::int64_t>(gap));
    }
    solving::check_bins(point, bounds);
  }
}

TEST_CASE("with gamma 1, bins as wide as a histogram's have full relative accuracy") {
  Random random(6);
  for (int trial = 0; trial < 600; ++trial) {
    const auto point = solving::wide_point(random, 1);
    const double ratio = testing::log_uniform(random, 1.1, 4);
    std::vector<std::int64_t> bounds{0};
    while (bounds.back() < 2500) {
      bounds.push_back(1 + static_cast<std::int64_t>(ratio * static_cast<double>(bounds.back())));
    }
    CAPTURE(ratio);
    solving::check_bins(point, bounds);
  }
}

TEST_CASE("with gamma 1, bins stay accurate to the ends of the parameters' ranges") {
  Random random(8);
  const std::vector<std::int64_t> bounds{0, 1, 3, 11, 12, 40, 700, 3000};
  for (int trial = 0; trial < 1000; ++trial) {
    auto point = solving::wide_point(random, 1);
    for (std::size_t i = 0; i < 3; ++i) point.values[i] = testing::log_uniform(random, 1e-12, 1e12);
    solving::check_bins(point, bounds);
  }
}

TEST_CASE("a point's bins do not depend on the points that were solved before it") {
  Random random(9);
  const std::vector<std::int64_t> bounds{0,  1,   4,   10,  16,  26,  40,
                                         64, 100, 159, 252, 399, 631, 2512};
  for (int trial = 0; trial < 300; ++trial) {
    Rates rates = live_dead_rates(solving::wide_point(random, 1).values);
    BinnedPapers after_alike, afresh;
    solve_bins(rates, bounds, after_alike);
    rates.death = testing::log_uniform(random, 1e-3, 1e4);
    solve_bins(rates, bounds, after_alike);
    std::thread([&] { solve_bins(rates, bounds, afresh); }).join();
    REQUIRE((after_alike.live == afresh.live && after_alike.dead == afresh.dead));
  }
}

TEST_CASE("moments that come with bins equal those that come alone") {
  Random random(7);
  for (int trial = 0; trial < 20'000; ++trial) {
    auto point = solving::wide_point(random, trial % 50 == 0 ? 2 : 1);
    if (trial % 10 == 5) point.values[2] = testing::log_uniform(random, 1e-9, 1e12);
    const auto end = static_cast<std::int64_t>(testing::log_uniform(random, 3, 1e7));
    const std::vector<std::int64_t> bounds{0, trial % 20 == 1 ? 2 : 1, end};
    BinnedPapers with, alone;
    const auto moments = solve_bins_and_moments(point.rates(), bounds, with).values();
    solve_bins(point.rates(), bounds, alone);
    CAPTURE(point.text(), end);
    CHECK((with.live == alone.live && with.dead == alone.dead));
    const auto expected = solve_moments(point.rates()).values();
    for (std::size_t i = 0; i < moments.size(); ++i) {
      if (moments[i] == expected[i] || (std::isnan(moments[i]) && std::isnan(expected[i])))
        continue;
      CHECK(testing::relative_error(moments[i], expected[i]) < 1e-10);
    }
  }
}

TEST_CASE("without death, far bins follow the closed form") {
  // With k0 = a = 1, L_k = 1 / ((k + 1) (k + 2)).
  const testing::Point point("live-dead", "k0=1 a=1 b=0");
  const std::vector<std::int64_t> bounds{0, 5000, 10'000'000, 10'000'001, 1'000'000'000'000};
  BinnedPapers papers;
  solve_bins(point.rates(), bounds, papers);
  for (std::size_t bin = 0; bin < papers.live.size(); ++bin) {
    const auto from = static_cast<double>(bounds[bin]), to = static_cast<double>(bounds[bin + 1]);
    CHECK(testing::relative_error(papers.live[bin], (to - from) / (from + 1) / (to + 1)) < 1e-11);
  }
}

TEST_CASE("moments equal plain sums where the tail is light") {
  Random random(2);
  const std::vector<std::int64_t> bounds{0, 1, 20'000};
  for (int trial = 0; trial < 40; ++trial) {
    testing::Point point("live-dead", "");
    point.values = {testing::log_uniform(random, 1e-3, 300),
                    testing::log_uniform(random, 1e-3, 0.1),
                    testing::log_uniform(random, 1e-3, 1e4),
                    trial % 2 == 0 ? 1 : testing::log_uniform(random, 0.05, 8)};
    const solving::PlainSums plain(point.values, bounds);
    const auto& [live, dead] = plain.papers;
    const auto of_live = static_cast<double>(plain.live_citations);
    const auto of_dead = static_cast<double>(plain.dead_citations);
    const std::array expected{live[0] + live[1],
                              of_live / (live[0] + live[1]),
                              of_dead / (dead[0] + dead[1]),
                              of_live + of_dead,
                              live[1],
                              of_live / live[1],
                              of_dead / (live[0] + dead[0] + dead[1])};
    CAPTURE(point.text());
    CHECK(solving::worst_error(solve_moments(point.rates()).values(), expected) < 1e-10);
  }
}

TEST_CASE("the continued fraction and the panels give the same heavy tails") {
  Random random(3);
  for (int trial = 0; trial < 3000; ++trial) {
    auto point = solving::wide_point(random, 1);
    const auto by_fraction = solve_moments(point.rates()).values();
    point.values[3] = std::nextafter(1.0, 2.0);
    CAPTURE(point.text());
    CHECK(solving::worst_error(solve_moments(point.rates()).values(), by_fraction) < 1e-10);
  }
}

TEST_CASE("for any gamma, the citations held are the citations given") {
  Random random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    auto point = solving::wide_point(random, testing::log_uniform(random, 1e-3, 20));
    const double a = point.values[1] = trial % 2 == 0 ? 1 - testing::log_uniform(random, 1e-3, 0.9)
                                                      : testing::log_uniform(random, 1e-3, 0.9);
    const Moments moments = solve_moments(point.rates());
    const double given = a * moments.live_fraction * (moments.mean_live + point.values[0]);
    CAPTURE(point.text());
    CHECK(testing::relative_error(moments.mean, given) < 1e-10);
  }
}

TEST_CASE("a mean is infinite exactly where its sum diverges") {
  const auto moments_at = [](const std::string& settings) {
    const testing::Point point("live-dead", settings);
    return solve_moments(point.rates());
  };
  CHECK(std::isfinite(moments_at("k0=2 a=0.999999 b=4").mean_live));
  CHECK(moments_at("k0=2 a=1 b=4").mean_live == infinity);
  CHECK(moments_at("k0=2 a=1 b=1e4").mean == infinity);
  CHECK(moments_at("k0=2 a=1.5 b=4 gamma=2").observed_mean_live == infinity);
  CHECK(std::isfinite(moments_at("k0=2 a=2 b=4 gamma=0.501").mean_dead));
  CHECK(moments_at("k0=2 a=2 b=4 gamma=0.5").mean_dead == infinity);
  CHECK(moments_at("k0=2 a=2 b=0 gamma=0.5").observed_mean_dead == 0);
}

TEST_CASE("the ends of the parameters' ranges give shares between 0 and 1") {
  testing::Point point("live-dead", "");
  const std::vector<std::int64_t> bounds{0, 1, 100, 10'000, 1'000'000'000'000};
  const double k0 = GENERATE(1e-300, 1.0, 1e12), a = GENERATE(1e-300, 1e-12, 1.0, 1e6);
  const double b = GENERATE(0.0, 1e-300, 1.0, 1e12), gamma = GENERATE(1e-300, 1.0, 20.0);
  point.values = {k0, a, b, gamma};
  CAPTURE(point.text());
  BinnedPapers papers;
  solve_bins(point.rates(), bounds, papers);
  double live = 0;
  for (const double share : papers.live) live += share;
  const double live_fraction = solve_moments(point.rates()).live_fraction;
  CHECK((live >= 0 && live <= live_fraction * (1 + 1e-9) && live_fraction <= 1));
}

TEST_CASE("every vector path gives the same bits") {
  const std::string_view usual = graph::vector_path();
  std::vector<std::vector<double>> results;
  for (const auto& path : graph::vector_paths()) {
    graph::use_vector_path(path);
    auto& numbers = results.emplace_back();
    Random random(5);
    for (int trial = 0; trial < 100; ++trial) {
      const auto point = solving::wide_point(random, trial % 2 == 0 ? 1 : 0.7);
      BinnedPapers papers;
      solve_bins(point.rates(), std::vector<std::int64_t>{0, 7, 100, 2512}, papers);
      const Moments moments = solve_moments(point.rates());
      numbers.insert(numbers.end(),
                     {papers.live[1], papers.dead[2], moments.live_fraction, moments.mean});
    }
    CHECK(numbers == results.front());
  }
  graph::use_vector_path(usual);
}

}  // namespace netfit::models
