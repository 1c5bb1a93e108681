#include "report/pages/targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/figures/frames.hpp"
#include "report/pages/ranking.hpp"
#include "report/text.hpp"

namespace netfit::report {
namespace {

constexpr std::size_t most_unsorted_rows = 40;
constexpr std::size_t most_differences_listed = 100;
constexpr double significance = 0.01;

Texts varied_parameters(const TargetFits& targets) {
  results::Records rows;
  for (const auto& target : targets)
    rows.insert(rows.end(), target.parameters.begin(), target.parameters.end());
  std::erase_if(rows, [](const auto& row) { return row.text("role") == "fixed"; });
  return distinct(rows, "name");
}

Grid targets_grid(const TargetFits& targets, const std::string& first_column) {
  const Texts names = varied_parameters(targets);
  Grid grid{{first_column}};
  for (const auto& name : names) grid[0].insert(grid[0].end(), {name, "95% interval"});
  grid[0].insert(grid[0].end(),
                 {"Sum of squares", "Within the noise", "rms error", "Held out", "Note"});
  for (const auto& [label, fit, parameters, residuals] : targets) {
    Texts& row = grid.emplace_back(1, label);
    std::string notes = fit->converged() ? "" : fit->status;
    for (const auto& name : names) {
      const auto found = where(parameters, "name", name);
      row.resize(row.size() + 2);
      if (found.empty()) continue;
      const results::Record& own = found.front();
      row.end()[-2] = rounded(own["value"]);
      row.back() = own.text("role") == "fixed" ? "fixed" : interval_text(own["low"], own["high"]);
      if (!own.text("note").empty())
        notes += (notes.empty() ? "" : "; ") + name + ' ' + own.text("note");
    }
    row.insert(row.end(), {rounded(fit->sum_of_squares), within_noise(*fit),
                           has_telling_rms(*fit) ? errors_text(fit->errors) : "",
                           errors_text(fit->held_out), notes});
  }
  return without_empty_columns(grid);
}

Figure forest_figure(const TargetFits& targets, const std::string& parameter) {
  results::Named<results::Record> rows;
  for (const auto& target : targets) {
    for (const auto& row : where(target.parameters, "name", parameter))
      rows.emplace_back(target.name, row);
  }
  if (rows.size() < 2) return {};
  const bool many = rows.size() > most_unsorted_rows;
  if (many)
    std::ranges::stable_sort(
        rows, {}, [](const auto& row) { return std::fmin(row.second["value"], infinity); });
  Texts names;
  Series values{"", Mark::points};
  for (const auto& [name, row] : rows) {
    values.add(static_cast<double>(names.size()), row["value"], row["low"], row["high"]);
    names.push_back(name);
  }
  Figure figure = forest_frame(names, parameter);
  figure.name = "forest-" + parameter;
  figure.title = parameter + ", with 95% intervals";
  if (many) figure.caption = "In order of value. Only some rows are named; the table has all.";
  figure.y.log = spans_decades(values.y);
  figure.series = {values};
  return figure;
}

Grid sharing_grid(const results::Records& tests) {
  Grid grid{{"Parameter", "Statistic", "Degrees of freedom", "Chance", "Is one value enough?"}};
  for (const auto& test : tests) {
    const double chance = test["chance"];
    grid.push_back({test.text("name"), rounded(test["statistic"]), rounded(test["freedom"]),
                    chance < 1e-3 ? "< 0.001" : rounded(chance),
                    std::isnan(chance)      ? "unknown"
                    : chance < significance ? "no: the targets differ"
                                            : "yes, as far as the data tell"});
  }
  return grid;
}

bool excludes_zero(const results::Record& pair) { return pair["low"] > 0 || pair["high"] < 0; }

}  // namespace

TargetFits targets_of(const results::Run& run) {
  const auto parameters = run.records("parameters"), residuals = run.records("residuals"),
             predictive = run.records("predictive");
  if (run.fit->targets.empty()) {
    const std::filesystem::path file = run.target;
    return {{(file.extension() == ".gz" ? file.stem() : file).stem(),
             &*run.fit,
             parameters,
             {residuals, run.over, predictive}}};
  }
  TargetFits targets;
  for (const auto& [name, fit] : run.fit->targets) {
    targets.push_back(
        {name,
         &fit,
         where(parameters, "target", name),
         {where(residuals, "target", name), run.over, where(predictive, "target", name)}});
  }
  return targets;
}

Section targets_section(const TargetFits& targets, const std::string& first_column) {
  Section section{.heading = "Each target", .grids = {targets_grid(targets, first_column)}};
  for (const auto& name : varied_parameters(targets))
    section.figures.push_back(forest_figure(targets, name));
  return section;
}

Section differences_section(const results::Run& run) {
  Section section{.heading = "Do the targets differ?",
                  .grids = {sharing_grid(run.records("sharing"))}};
  if (section.grids[0].size() > 1) {
    section.paragraphs = {
        "The first table tests one shared value against a value for each target. Its chance is "
        "that of so large a spread if the targets had the same value."};
  }
  auto pairs = run.records("differences");
  for (const auto& name : distinct(pairs, "name")) {
    const auto own = where(pairs, "name", name);
    section.notes.push_back(fmt::format("{}: the interval leaves out 0 for {} of {}.", name,
                                        std::ranges::count_if(own, excludes_zero),
                                        counted(static_cast<double>(own.size()), "pair")));
  }
  if (!pairs.empty())
    section.notes.emplace_back("Among many pairs, some intervals leave out 0 by chance.");
  if (pairs.size() > most_differences_listed) {
    std::ranges::stable_sort(pairs, {}, [](const auto& pair) {
      return std::fmin((pair["high"] - pair["low"]) / std::abs(pair["difference"]), infinity);
    });
    pairs.resize(most_differences_listed);
    section.notes.emplace_back(
        "These are the clearest differences. netfit export prints all, in the table differences.");
  }
  Grid& grid = section.grids.emplace_back(
      Grid{{"Parameter", "First", "Second", "Difference", "95% interval", "Leaves out 0"}});
  for (const auto& pair : pairs) {
    grid.push_back({pair.text("name"), pair.text("first"), pair.text("second"),
                    rounded(pair["difference"]), interval_text(pair["low"], pair["high"]),
                    excludes_zero(pair) ? "yes" : ""});
  }
  return section;
}

}  // namespace netfit::report
