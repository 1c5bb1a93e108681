#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/pages.hpp"
#include "report/text.hpp"

namespace netfit::report {
namespace {

constexpr std::size_t most_starts_listed = 12;
constexpr std::size_t most_starts_drawn = 64;
constexpr std::size_t bootstrap_bins = 16;

Figure correlation_figure(const Table& table) {
  const Texts first = results::texts_in(table, "first"),
              second = results::texts_in(table, "second");
  const Numbers correlation = results::numbers_in(table, "correlation");
  Texts names = first;
  names.insert(names.end(), second.begin(), second.end());
  names = results::distinct(names);
  const std::size_t count = names.size();
  if (count < 2) return {};

  Axis axis{"parameter"};
  HeatMap heat{
      .values = Numbers(count * count, not_a_number), .label = "correlation", .correlations = true};
  for (std::size_t i = 0; i < count; ++i) {
    heat.x.push_back(static_cast<double>(i));
    axis.ticks.push_back({heat.x.back(), names[i]});
    heat.values[i * count + i] = 1;
  }
  heat.y = heat.x;
  for (std::size_t row = 0; row < first.size(); ++row) {
    const auto i = std::ranges::find(names, first[row]) - names.begin();
    const auto j = std::ranges::find(names, second[row]) - names.begin();
    heat.values[i * count + j] = heat.values[j * count + i] = correlation[row];
  }
  return {.name = "correlations",
          .title = "Correlations",
          .caption = "Near 1 or −1, the data fix a combination of two parameters, not each alone.",
          .x = axis,
          .y = axis,
          .heat = heat};
}

Figure profile_figure(const Table& table, const std::string& parameter) {
  const Texts names = results::texts_in(table, "parameter");
  const Numbers value = results::numbers_in(table, "value"),
                loss = results::numbers_in(table, "loss");
  const Numbers threshold = results::numbers_in(table, "threshold");
  std::map<double, std::size_t> rows;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == parameter && std::isfinite(value[i])) rows[value[i]] = i;
  }
  Series profile{"profile", Mark::joined_points}, limit{"95% threshold", Mark::dashed, 1};
  for (const auto& [at, row] : rows) profile.add(at, loss[row]), limit.add(at, threshold[row]);
  return {.name = "profile-" + parameter,
          .title = "Profile of " + parameter,
          .caption = "The lowest loss that the other parameters can reach at each value.",
          .x = {parameter, spans_decades(profile.x)},
          .y = {"loss"},
          .series = {profile, limit}};
}

Figure bootstrap_figure(Numbers values, const std::string& parameter) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  Extent extent;
  for (const double value : values) extent.include(value);
  if (!(extent.from < extent.to)) return {};
  const double width = (extent.to - extent.from) / bootstrap_bins;
  Numbers counts(bootstrap_bins);
  for (const double value : values) {
    ++counts[std::min(static_cast<std::size_t>((value - extent.from) / width), bootstrap_bins - 1)];
  }
  Series steps;
  double edge = extent.from;
  for (const double count : counts) {
    steps.add(edge, count, 0, count);
    steps.add(edge += width, count, 0, count);
  }
  return {.name = "bootstrap-" + parameter,
          .title = "Bootstrap of " + parameter,
          .caption = counted(static_cast<double>(values.size()), "fit") + " to resampled data.",
          .x = {parameter},
          .y = {"fits", false, 0},
          .series = {steps}};
}

/// The lowest loss so far, as steps, for each start of one stage.
Figure convergence_figure(const results::Run& run, const std::string& stage) {
  struct Descent {
    Series series{"", Mark::thin, grey};
    double lowest = infinity;
    double evaluations = 0;
  };
  std::map<double, Descent> descents;
  run.stream("evaluations", {"stage", "start", "loss"}, [&](const Table& chunk) {
    const Texts stages = results::texts_in(chunk, "stage");
    const Numbers start = results::numbers_in(chunk, "start"),
                  loss = results::numbers_in(chunk, "loss");
    for (std::size_t i = 0; i < stages.size(); ++i) {
      if (stages[i] != stage || std::isnan(start[i])) continue;
      auto& descent = descents[start[i]];
      ++descent.evaluations;
      if (!(loss[i] < descent.lowest)) continue;
      if (descent.lowest < infinity) descent.series.add(descent.evaluations, descent.lowest);
      descent.series.add(descent.evaluations, descent.lowest = loss[i]);
    }
  });
  std::vector<Descent> ranked;
  for (auto& [start, descent] : descents) {
    descent.series.add(descent.evaluations, descent.lowest);
    ranked.push_back(descent);
  }
  std::ranges::stable_sort(ranked, {}, &Descent::lowest);
  ranked.resize(std::min(ranked.size(), most_starts_drawn));
  if (ranked.empty()) return {};
  ranked.front().series.label = "best start";
  ranked.front().series.mark = Mark::line;
  ranked.front().series.colour = 0;
  if (ranked.size() > 1) ranked[1].series.label = "other starts";
  Figure figure{.name = "convergence-" + stage,
                .title = "Convergence: " + stage,
                .caption = "Starts that end at one height have found equally good points.",
                .x = {"evaluations"},
                .y = {"lowest loss so far", true}};
  for (const auto& descent : ranked) figure.series.push_back(descent.series);
  std::ranges::reverse(figure.series);  // the best lies on top
  return figure;
}

Grid starts_grid(const results::Run& run) {
  const Table table = run.table("starts");
  const Numbers loss = results::numbers_in(table, "loss");
  std::vector<std::size_t> order(table.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](auto row) { return std::fmin(loss[row], infinity); });
  order.resize(std::min(order.size(), most_starts_listed));
  return grid_of(table, order);
}

}  // namespace

Section uncertainty_section(const results::Run& run) {
  Section section{.heading = "Uncertainty",
                  .figures = {correlation_figure(run.table("correlations"))}};
  const Table profiles = run.table("profiles");
  const Table bootstrap = run.table("bootstrap");
  for (const auto& name : run.parameters) section.figures.push_back(profile_figure(profiles, name));
  for (const auto& name : run.parameters) {
    section.figures.push_back(bootstrap_figure(results::numbers_in(bootstrap, name), name));
  }
  return section;
}

Section search_section(const results::Run& run) {
  Section section{
      .heading = "The search",
      .grids = {starts_grid(run)},
      .figures = {convergence_figure(run, "polish"), convergence_figure(run, "refine")}};
  if (section.grids.front().size() > most_starts_listed) {
    section.notes = {"The best starts. netfit export prints the whole table, named starts."};
  }
  return section;
}

}  // namespace netfit::report
