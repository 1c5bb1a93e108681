#include <fmt/core.h>

#include "report/digest.hpp"
#include "report/distributions.hpp"
#include "report/pages.hpp"
#include "report/residuals.hpp"
#include "report/text.hpp"

namespace netfit::report {
namespace {

constexpr double most_replicates_drawn = 20;

std::string sweep_verdict(const Survey& survey, const Digest& digest) {
  const auto points = static_cast<double>(survey.points);
  const auto troubled = static_cast<double>(digest.troubled_points);
  std::string verdict = troubled == 0 ? fmt::format("Computed {}.", counted(points, "point"))
                                      : fmt::format("Results are missing for {} of {}.",
                                                    rounded(troubled), counted(points, "point"));
  if (std::isnan(survey.lowest_loss)) return verdict;
  if (survey.dimensions.empty())
    return verdict + " The loss is " + rounded(survey.lowest_loss) + ".";
  return fmt::format("{} The lowest loss is {}, at {}.", verdict, rounded(survey.lowest_loss),
                     survey.describe(survey.leader));
}

Grid design_grid(const results::Run& run, const Survey& survey, const Digest& digest) {
  Grid grid{{"Parameter", "From", "To", "Values"}};
  const auto add = [&](const Dimension& dimension) {
    const auto count = static_cast<double>(dimension.values.size());
    grid.push_back(
        {dimension.name, rounded(dimension.extent.from), rounded(dimension.extent.to),
         (count == 0 ? "many" : rounded(count)) + (dimension.log ? ", logarithmic" : "")});
  };
  for (std::size_t i = 0; i < run.parameters.size() && digest.rows.size() > 1; ++i) {
    const auto varied = std::ranges::find(survey.dimensions, run.parameters[i], &Dimension::name);
    if (varied != survey.dimensions.end())
      add(*varied);
    else
      grid.push_back({run.parameters[i], digest.rows[1][i], "", "fixed"});
  }
  if (!survey.sizes.empty())
    add({"size N", {survey.sizes.front(), survey.sizes.back()}, false, survey.sizes});
  return grid;
}

void add_target(const results::Run& run, std::vector<Figure>& figures) {
  const Residuals target(run.table("target"));
  if (target.target() != Residuals::Target::curve) return;
  for (auto& figure : figures) {
    for (auto& series : target.comparison(figure.name).series) {
      if (series.colour == black) figure.series.push_back(std::move(series));
    }
  }
}

/// For a sweep of one point.
void add_replicates(const results::Run& run, std::vector<Figure>& figures) {
  for (auto& figure : figures) {
    std::map<double, Series> networks;
    run.stream("replicates", {"n", "replicate", figure.name}, [&](const Table& chunk) {
      const Numbers size = results::numbers_in(chunk, "n"),
                    replicate = results::numbers_in(chunk, "replicate");
      const Numbers value = results::numbers_in(chunk, figure.name);
      for (std::size_t row = 0; row < size.size(); ++row) {
        if (!(replicate[row] < most_replicates_drawn)) continue;
        networks.try_emplace(replicate[row], Series{"", Mark::thin, grey})
            .first->second.add(size[row], value[row]);
      }
    });
    if (networks.size() < 2) continue;
    figure.series.front().label = "mean";
    networks.begin()->second.label = "single networks";
    for (const auto& [replicate, series] : networks)
      figure.series.insert(figure.series.begin(), series);
  }
}

/// Each of a few points, or else the leading one, at the largest size.
Figure swept_degrees(const results::Run& run, const Survey& survey) {
  if (survey.sizes.empty()) return {};
  const bool few = survey.points == survey.first_points.size();
  const std::vector<Point> points = few ? survey.first_points : std::vector<Point>{survey.leader};
  std::vector<Distribution> fractions(points.size());
  run.stream("degrees", {}, [&](const Table& chunk) {
    std::vector<Numbers> columns;
    columns.reserve(survey.dimensions.size());
    for (const auto& dimension : survey.dimensions)
      columns.push_back(results::numbers_in(chunk, dimension.name));
    const Numbers size = results::numbers_in(chunk, "n"),
                  degree = results::numbers_in(chunk, "degree");
    const Numbers fraction = results::numbers_in(chunk, "fraction");
    for (std::size_t row = 0; row < size.size(); ++row) {
      const auto found = std::ranges::find_if(points, [&](const Point& point) {
        return std::ranges::equal(point, columns, [&](double value, const Numbers& column) {
          return value == column[row];
        });
      });
      if (size[row] != survey.sizes.back() || found == points.end()) continue;
      Distribution& known = fractions[found - points.begin()];
      // A design can list a point twice; its degrees then start again.
      if (known.empty() || degree[row] > known.back().first)
        known.emplace_back(degree[row], fraction[row]);
    }
  });
  Texts labels;
  for (const auto& point : points) labels.push_back(survey.describe(point));
  return degree_figure(labels, fractions);
}

Section rows_section(const Survey& survey, const Digest& digest) {
  const bool ranked = !std::isnan(survey.lowest_loss) && survey.points > 1;
  const bool all =
      digest.rows.size() > survey.points * std::max<std::size_t>(1, survey.sizes.size());
  Section section{.heading = all      ? "Results"
                             : ranked ? "The best points"
                                      : "The first points",
                  .grids = {digest.rows}};
  if (!all) section.notes = {"netfit export prints every row, with all digits."};
  return section;
}

}  // namespace

Page sweep_page(const results::Run& run) {
  const Survey survey = survey_of(run);
  Digest digest = digest_of(run, survey);
  const bool one_point = survey.dimensions.empty();
  if (one_point) add_replicates(run, digest.leader);
  if (!one_point && std::isnan(survey.lowest_loss)) digest.leader.clear();
  add_target(run, digest.leader);
  return {
      .title = run.name,
      .subtitle = "Sweep of " + run.model + (run.target.empty() ? "" : ", against " + run.target),
      .verdict = sweep_verdict(survey, digest),
      .troubled = digest.troubled_points > 0,
      .sections = {{.heading = "Parameters",
                    .grids = {design_grid(run, survey, digest)},
                    .warnings = digest.problems},
                   {.heading = one_point ? "Growth" : "The best point", .figures = digest.leader},
                   {.heading = "Growth", .figures = digest.growth},
                   {.heading = "Pairs of parameters", .figures = digest.heat_maps},
                   {.heading = "Single parameters", .figures = digest.curves},
                   {.heading = "Degrees", .figures = {swept_degrees(run, survey)}},
                   rows_section(survey, digest)}};
}

Contribution sweep_contribution(const results::Run& run) {
  const Survey survey = survey_of(run);
  Digest digest = digest_of(run, survey);
  add_target(run, digest.leader);
  for (auto& figure : digest.curves) {
    figure.title = capitalised(figure.y.label);
    if (!survey.sizes.empty()) figure.caption += " Each sweep at its largest size.";
    digest.leader.push_back(figure);
  }
  return {digest.leader,
          {rounded(static_cast<double>(survey.points)), rounded(survey.lowest_loss),
           survey.describe(survey.leader)}};
}

}  // namespace netfit::report
