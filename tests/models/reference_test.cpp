#include <numeric>

#include "core/statistics.hpp"
#include "models/citations/solution.hpp"
#include "models/points.hpp"
#include "models/words/growth_model.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace netfit::models {

using testing::Point;
using testing::relative_error;

TEST_CASE("live-dead meets the reference values") {
  for (auto& row : testing::reference_rows("live-dead-values.csv")) {
    const Point point("live-dead", "k0=" + row["k0"] + " a=" + row["a"] + " b=" + row["b"]);
    const std::int64_t k = std::stoll(row["k"]);
    CAPTURE(point.text(), k);
    std::vector<std::int64_t> each_k(k + 2);
    std::iota(each_k.begin(), each_k.end(), 0);
    const auto one_leap = k == 0 ? each_k : std::vector<std::int64_t>{0, k, k + 1};
    for (const auto& bounds : {each_k, one_leap}) {
      BinnedPapers papers;
      solve_bins(point.rates(), bounds, papers);
      CHECK(relative_error(papers.live.back(), std::stod(row["live"])) < 1e-10);
      CHECK(relative_error(papers.dead.back(), std::stod(row["dead"])) < 1e-10);
    }
  }
}

TEST_CASE("live-dead meets the reference moments") {
  for (auto& row : testing::reference_rows("live-dead-moments.csv")) {
    const Point point("live-dead", "k0=" + row["k0"] + " a=" + row["a"] + " b=" + row["b"]);
    const auto moments = solve_moments(point.rates()).values();
    for (std::size_t i = 0; i < 4; ++i) {
      const std::string name(Moments::names[i]);
      CAPTURE(point.text(), name, moments[i]);
      CHECK(relative_error(moments[i], std::stod(row[name])) < 1e-8);
    }
  }
}

TEST_CASE("the word models meet the reference ensembles") {
  const std::array aspl{graph::Observable::aspl};
  for (auto& row : testing::reference_rows("growth-ensembles.csv")) {
    const Point point(row["model"], row["parameters"]);
    const std::array<std::int64_t, 1> size{std::stoll(row["n"])};
    const int replicates = size[0] <= 100 ? 4000 : size[0] <= 1000 ? 100 : 20;
    Tally tally;
    for (int replicate = 0; replicate < replicates; ++replicate) {
      tally.add(point.curve(point.stream(replicate), size, aspl)[0].values[0]);
    }
    const double sd = std::stod(row["aspl_sd"]);
    const double error = std::hypot(sd / std::sqrt(replicates), std::stod(row["aspl_sem"]));
    CAPTURE(point.text(), size[0], tally.mean(), tally.sd(), error);
    CHECK(std::abs(tally.mean() - std::stod(row["aspl"])) < 4 * error);
    if (size[0] <= 100) CHECK(relative_error(tally.sd(), sd) < 0.1);
  }
}

}  // namespace netfit::models
