#include "report/figures/distributions.hpp"

#include <algorithm>
#include <cmath>

namespace netfit::report {

std::vector<LogBin> log_binned(const Distribution& amounts) {
  constexpr double bins_a_decade = 5;
  constexpr double slack = 1e-9;  // so that an exact power of ten is not rounded up
  std::vector<LogBin> bins{{0, 0}};
  int step = 0;
  for (const auto& [at, amount] : amounts) {
    while (at > bins.back().to) {
      const double end = std::ceil(std::pow(10, ++step / bins_a_decade) - slack) - 1;
      if (end > bins.back().to) bins.push_back({bins.back().to + 1, end});
    }
    std::ranges::lower_bound(bins, at, {}, &LogBin::to)->sum += amount;
  }
  return bins;
}

Figure degree_figure(const Texts& labels, const std::vector<Distribution>& fractions) {
  Figure figure{.name = "degrees",
                .title = "Degree distribution",
                .caption = "At the largest size, averaged over logarithmic bins.",
                .x = {"degree", true},
                .y = {"fraction of nodes", true}};
  for (std::size_t i = 0; i < labels.size(); ++i) {
    Series series{labels[i], Mark::joined_points, static_cast<int>(i)};
    for (const auto& bin : log_binned(fractions[i]))
      series.add(std::sqrt(bin.from * bin.to), bin.density());
    figure.series.push_back(series);
  }
  return figure;
}

}  // namespace netfit::report
