#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "report/figures/residuals.hpp"
#include "report/pages/pages.hpp"
#include "report/text.hpp"

namespace netfit::report {
namespace {

struct ComparedRun {
  const results::Run* run;
  std::string label;  ///< its name, numbered if another run has it too
  int colour;
};
using ComparedRuns = std::vector<ComparedRun>;

ComparedRuns labelled(const Runs& all) {
  ComparedRuns runs;
  for (const results::Run& run : all) {
    const int index = static_cast<int>(runs.size());
    const bool shared = std::ranges::count(all, run.name, &results::Run::name) > 1;
    runs.push_back({&run, shared ? fmt::format("{} ({})", run.name, index + 1) : run.name, index});
  }
  return runs;
}

double merit(const ComparedRun& compared) { return compared.run->fit->merit(); }

/// Fits whose losses compare, each group with its best first.
std::vector<ComparedRuns> ranked_groups(const ComparedRuns& runs) {
  std::vector<ComparedRuns> groups;
  for (const auto& compared : runs) {
    if (!compared.run->fit) continue;
    const auto group = std::ranges::find(
        groups, compared.run->fit->comparison_id,
        [](const ComparedRuns& known) { return known[0].run->fit->comparison_id; });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(compared);
  }
  for (auto& group : groups) std::ranges::stable_sort(group, {}, merit);
  return groups;
}

std::string fitted_values(const results::Run& run) {
  std::string text;
  for (const auto& row : run.records("parameters")) {
    if (row.text("role") == "fixed") continue;
    text += (text.empty() ? "" : ", ") + row.text("name") + "\u00a0=\u00a0" + rounded(row["value"]);
  }
  return text;
}

Section fits_section(const std::vector<ComparedRuns>& groups) {
  Section section{"Fits"};
  Grid grid{{"Run", "Group", "Model", "Target", "Status", "Loss", "Sum of squares", "rms error",
             "AIC", "BIC"}};
  Grid values{{"Run", "Parameters", "rms error of what was not fitted"}};
  for (const auto& group : groups) {
    for (const auto& [run, label, colour] : group) {
      const results::FitResult& fit = *run->fit;
      grid.push_back({label, std::to_string(&group - groups.data() + 1), run->model, run->target,
                      fit.status, fit.loss, rounded(fit.sum_of_squares), percent(fit.rms_error()),
                      rounded(fit.aic), rounded(fit.bic)});
      std::string unfitted;
      for (const auto& [quantity, rms] : fit.unfitted) {
        unfitted += fmt::format("{}{} {}", unfitted.empty() ? "" : ", ", quantity, percent(rms));
      }
      values.push_back({label, fitted_values(*run), unfitted});
    }
  }
  section.grids = {grid, values};
  if (groups.size() > 1) {
    section.paragraphs = {
        "Sums of squares, AIC and BIC compare only within a group: its runs fitted the "
        "same numbers under the same loss. The best of each group comes first."};
  }
  return section;
}

std::string comparison_verdict(const ComparedRuns& runs, const std::vector<ComparedRuns>& groups) {
  std::string verdict;
  for (const auto& group : groups) {
    if (group.size() < 2 || merit(group[0]) == infinity) continue;
    const results::FitResult& best = *group[0].run->fit;
    verdict += fmt::format("Of {} fits to {}, {} has the lowest {}: {}, against {} for {}. ",
                           group.size(), group[0].run->target, group[0].label,
                           std::isnan(best.aic) ? "sum of squares" : "AIC",
                           rounded(merit(group[0])), rounded(merit(group[1])), group[1].label);
  }
  if (!verdict.empty()) return verdict;
  return fmt::format(
      "{} runs side by side. No two are fits to the same numbers, so none is ranked.", runs.size());
}

std::vector<Figure> fit_overview(const results::Run& run) {
  const Residuals residuals(run.records("residuals"));
  if (residuals.target() == Residuals::Target::figures) return {};
  std::vector<Figure> figures;
  for (const bool fitted : {true, false}) {
    for (const auto& quantity : residuals.quantities(fitted))
      figures.push_back(residuals.comparison(quantity));
  }
  Figure ratios = residuals.ratios();
  const bool curve = residuals.target() == Residuals::Target::curve;
  if (!curve || ratios.series.empty()) return figures;
  ratios.caption = "Each run's first fitted quantity, with one standard error.";
  ratios.series = {ratios.series.front()};
  ratios.series.front().mark = Mark::joined_points;
  figures.insert(figures.begin() + 1, ratios);
  return figures;
}

/// Lays the figures of the runs over each other, with each target shown once.
class Overlays {
 public:
  explicit Overlays(const ComparedRuns& runs) {
    for (const auto& compared : runs) {
      const bool drawn = !compared.run->target_id.empty() && compared.run->target != "figures";
      if (drawn) target_colours_.try_emplace(compared.run->target_id, compared.colour);
    }
  }

  void add(const ComparedRun& compared, Figure figure) {
    std::vector<Series> added = std::exchange(figure.series, {});
    auto overlay = std::ranges::find(figures_, figure.name, &Figure::name);
    if (overlay == figures_.end()) overlay = figures_.insert(overlay, figure);
    const bool new_target = shown_.emplace(figure.name, compared.run->target_id).second;
    std::string data_label = target_colours_.size() == 1 ? "data" : compared.run->target;
    for (auto& series : added) {
      const bool data = series.mark == Mark::points || series.mark == Mark::open_points;
      if (series.x.empty() || (data && !new_target)) continue;
      if (data) {
        series.mark = Mark::points;
        series.label = std::exchange(data_label, "");
        const auto own = target_colours_.find(compared.run->target_id);
        if (target_colours_.size() > 1 && own != target_colours_.end()) series.colour = own->second;
      } else {
        series.label = compared.label;
        series.colour = compared.colour;
      }
      overlay->series.push_back(series);
    }
  }

  /// With the data on top.
  std::vector<Figure> figures() {
    for (auto& figure : figures_) {
      std::ranges::stable_partition(
          figure.series, [](const Series& series) { return series.mark != Mark::points; });
    }
    return figures_;
  }

 private:
  std::vector<Figure> figures_;
  std::map<std::string, int> target_colours_;
  std::set<std::pair<std::string, std::string>> shown_;
};

}  // namespace

Page comparison_page(const Runs& all) {
  const ComparedRuns runs = labelled(all);
  const auto groups = ranked_groups(runs);
  Page page{.title = fmt::format("Comparison of {} runs", runs.size()),
            .verdict = comparison_verdict(runs, groups),
            .source = {"a comparison", "Comparison of "}};
  Overlays overlays(runs);
  Grid sweeps{{"Run", "Model", "Points", "Lowest loss", "Growth is shown at"}};
  for (const auto& compared : runs) {
    const results::Run& run = *compared.run;
    if (!run.fit) sweeps.push_back({compared.label, run.model});
    for (const auto& figure : run.fit ? fit_overview(run) : sweep_overview(run, sweeps.back()))
      overlays.add(compared, figure);
    page.warnings.insert(page.warnings.end(), run.warnings.begin(), run.warnings.end());
  }
  page.sections = {fits_section(groups),
                   {.heading = "Sweeps", .grids = {sweeps}},
                   {.heading = "Overlays", .figures = overlays.figures()}};
  return page;
}

}  // namespace netfit::report
