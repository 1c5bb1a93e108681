#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "loss/layouts.hpp"

namespace netfit::loss {
namespace {

/// Fractions are rounded when people save them, so their sum is only nearly one.
constexpr double rounding_of_fractions = 2e-3;

double sum_of(const std::vector<double>& counts) {
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

std::vector<double> remainder(const data::Histogram& table, const std::vector<double>& part) {
  std::vector<double> rest(part.size());
  for (std::size_t row = 0; row < part.size(); ++row) {
    rest[row] = table.total[row] - part[row];
    if (rest[row] < 0) {
      throw InputError(fmt::format(
          "at k = {} the target's total is less than its live or dead papers; correct the table",
          table.k_min[row]));
    }
  }
  return rest;
}

/// Any two of live, dead and total give the third. Uncited papers count as dead.
data::Histogram completed(data::Histogram table) {
  if (!table.live.empty() && !table.dead.empty()) {
    table.total.resize(table.live.size());
    std::transform(table.live.begin(), table.live.end(), table.dead.begin(), table.total.begin(),
                   std::plus{});
  } else if (!table.total.empty() && !table.live.empty()) {
    table.dead = remainder(table, table.live);
  } else if (!table.total.empty() && !table.dead.empty()) {
    table.live = remainder(table, table.dead);
  }
  return table;
}

Population choose_population(const data::Histogram& given, const data::Histogram& table,
                             const Objective& objective) {
  const Population usual = !given.live.empty()    ? Population::live
                           : !given.total.empty() ? Population::total
                                                  : Population::dead;
  const Population chosen = objective.population.value_or(usual);
  const bool available = chosen == Population::live    ? !table.live.empty()
                         : chosen == Population::dead  ? !table.dead.empty()
                         : chosen == Population::total ? !table.total.empty()
                                                       : !table.live.empty() && !table.dead.empty();
  if (!available) {
    throw InputError(
        "the target has no column for that population; choose one that it has in "
        "target.population");
  }
  return chosen;
}

double count_papers(const data::Histogram& table, const Objective& objective) {
  const double listed =
      table.total.empty() ? sum_of(table.live) + sum_of(table.dead) : sum_of(table.total);
  if (listed <= 0) throw InputError("the target holds no papers; check its columns");
  if (!objective.papers) {
    if (!table.fractions && !table.total.empty()) return listed;
    throw InputError(fmt::format(
        "the target holds {}, so give the number of all papers, live and dead, as target.papers",
        table.fractions      ? "fractions"
        : table.live.empty() ? "only the dead papers"
                             : "only the live papers"));
  }
  if (!table.fractions && listed > *objective.papers * (1 + 1e-9)) {
    throw InputError(fmt::format(
        "target.papers is {}, but the table lists {} papers; give the number of all papers",
        *objective.papers, listed));
  }
  if (table.fractions && table.total.empty() && listed > 1 - rounding_of_fractions) {
    throw InputError(
        "the target's fractions add up to 1, so they are shares of that one population; give "
        "counts, or multiply them by its share of all papers");
  }
  return *objective.papers;
}

std::int64_t largest_occupied_k(const data::Histogram& table) {
  for (std::size_t row = table.k_max.size(); row-- > 0;) {
    for (const auto* column : {&table.live, &table.dead, &table.total}) {
      if (!column->empty() && (*column)[row] > 0) return table.k_max[row];
    }
  }
  return 0;
}

std::vector<std::int64_t> sorted_distinct(std::vector<std::int64_t> bounds) {
  std::sort(bounds.begin(), bounds.end());
  bounds.erase(std::unique(bounds.begin(), bounds.end()), bounds.end());
  return bounds;
}

/// The data's bins. A fitted range cuts logarithmic bins, but cannot cut ready-made ones.
std::vector<std::int64_t> data_bounds(const data::Histogram& table, const Objective& objective) {
  if (table.ready_made_bins) {
    auto bounds = table.k_min;
    for (const auto last : table.k_max) bounds.push_back(last + 1);
    return sorted_distinct(bounds);
  }
  auto bounds = logarithmic_bounds(largest_occupied_k(table), objective.bins_per_decade);
  const std::int64_t end = bounds.back();
  if (objective.from && *objective.from < end) bounds.push_back(*objective.from);
  if (objective.to && *objective.to < end) bounds.push_back(*objective.to + 1);
  // A table that starts higher did not count the papers below.
  bounds.push_back(table.k_min.front());
  std::erase_if(bounds, [&](std::int64_t bound) { return bound < table.k_min.front(); });
  return sorted_distinct(bounds);
}

std::size_t position_in(const std::vector<std::int64_t>& sorted, std::int64_t value) {
  return std::lower_bound(sorted.begin(), sorted.end(), value) - sorted.begin();
}

class BinLister {
 public:
  BinLister(const data::Histogram& table, const Objective& objective, Layout& layout)
      : table_(table), objective_(objective), layout_(layout) {}

  void add(const std::string& quantity, const std::vector<double>& column, std::int64_t from,
           std::int64_t end, bool fitted) {
    const double listed =
        std::accumulate(column.begin() + offset(from), column.begin() + offset(end), 0.0);
    const double observed = table_.fractions ? listed * layout_.papers : listed;
    layout_.data.push_back({quantity, from, end - 1, observed, std::sqrt(observed), 1,
                            fitted && in_range(objective_, from, end - 1)});
    layout_.sums.push_back({position_in(layout_.bounds, from), position_in(layout_.bounds, end),
                            quantity != "dead", quantity != "live"});
  }

  void add_cited(const std::string& quantity, const std::vector<double>& column,
                 const std::vector<std::int64_t>& bounds, bool fitted) {
    if (column.empty()) return;
    for (std::size_t bin = 0; bin + 1 < bounds.size(); ++bin) {
      if (bounds[bin + 1] > 1) add(quantity, column, bounds[bin], bounds[bin + 1], fitted);
    }
  }

 private:
  std::ptrdiff_t offset(std::int64_t k) const {
    return static_cast<std::ptrdiff_t>(position_in(table_.k_min, k));
  }

  const data::Histogram& table_;
  const Objective& objective_;
  Layout& layout_;
};

/// For a table of all papers: whether it left out the uncited, and its mean.
void describe_whole(const data::Histogram& table, std::int64_t first_k, Layout& layout) {
  const double listed = sum_of(table.total);
  const double share = table.fractions ? listed : listed / layout.papers;
  const bool whole = share > 1 - (table.fractions ? rounding_of_fractions : 1e-9);
  if (first_k > 0 && whole) {
    layout.uncounted_bins = position_in(layout.bounds, first_k);
    layout.notes.push_back(fmt::format(
        "The target has no row below k = {0}, so the model is normalised over k >= {0}.", first_k));
  } else if (!whole) {
    layout.notes.push_back(
        fmt::format("The table lists {:.1f}% of target.papers; the model is scaled to all of them.",
                    100 * share));
  }
  if (!table.ready_made_bins && first_k <= 1 && (whole || first_k == 1)) {
    const double citations =
        std::inner_product(table.total.begin(), table.total.end(), table.k_min.begin(), 0.0);
    layout.mean_citations = citations / listed * share;
  }
}

}  // namespace

std::vector<std::int64_t> logarithmic_bounds(std::int64_t largest_k, int per_decade) {
  std::vector<std::int64_t> bounds{0};
  for (int j = 0; bounds.back() <= largest_k; ++j) {
    const double edge = std::pow(10.0, static_cast<double>(j) / per_decade);
    // A whole power of ten must not round up.
    const auto bound = static_cast<std::int64_t>(std::ceil(edge * (1 - 1e-14)));
    if (bound > bounds.back()) bounds.push_back(bound);
  }
  return bounds;
}

Layout lay_out(const data::Histogram& histogram, const Objective& objective) {
  if (objective.weighted) {
    throw InputError("target.weighted is for curves; the poisson loss weighs a histogram's bins");
  }
  const data::Histogram table = completed(histogram);
  const Population population = choose_population(histogram, table, objective);
  Layout layout;
  layout.papers = count_papers(table, objective);

  const auto bounds = data_bounds(table, objective);
  // The model keeps k = 0 apart even inside a wider bin, since its live papers there count as dead.
  layout.bounds = bounds;
  layout.bounds.insert(layout.bounds.end(), {0, 1});
  layout.bounds = sorted_distinct(layout.bounds);
  if (!table.total.empty()) describe_whole(table, bounds.front(), layout);

  const bool both = population == Population::both;
  BinLister bins(table, objective, layout);
  bins.add_cited("live", table.live, bounds, both || population == Population::live);
  bins.add_cited("dead", table.dead, bounds, both || population == Population::dead);
  const auto& uncited = table.total.empty() ? table.dead : table.total;
  if (table.k_max.front() == 0 && !uncited.empty()) {
    bins.add("total", uncited, 0, 1, population != Population::live);
  } else if (table.k_max.front() == 0 && table.live.front() > 0) {
    layout.notes.emplace_back("The live papers at k = 0 are left out: uncited papers are dead.");
  }
  bins.add_cited("total", table.total, bounds, population == Population::total);
  return layout;
}

}  // namespace netfit::loss
