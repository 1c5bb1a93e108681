#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "report/pages.hpp"
#include "report/residuals.hpp"
#include "report/text.hpp"

namespace netfit::report {
namespace {

struct Entrant {
  const results::Run* run;
  std::string label;  ///< its name, numbered if another run has it too
  int colour;
};
using Entrants = std::vector<Entrant>;

Entrants entrants_of(std::span<const results::Run* const> runs) {
  Entrants entrants;
  for (const results::Run* run : runs) {
    const int index = static_cast<int>(entrants.size());
    const bool shared = std::ranges::count(runs, run->name, &results::Run::name) > 1;
    entrants.push_back(
        {run, shared ? fmt::format("{} ({})", run->name, index + 1) : run->name, index});
  }
  return entrants;
}

double merit(const Entrant& entrant) { return entrant.run->fit->merit(); }

/// Fits whose losses compare, each group with its best first.
std::vector<Entrants> leagues_of(const Entrants& entrants) {
  std::vector<Entrants> leagues;
  for (const auto& entrant : entrants) {
    if (!entrant.run->fit) continue;
    const auto league =
        std::ranges::find(leagues, entrant.run->fit->comparison_id,
                          [](const Entrants& known) { return known[0].run->fit->comparison_id; });
    (league == leagues.end() ? leagues.emplace_back() : *league).push_back(entrant);
  }
  for (auto& league : leagues) std::ranges::stable_sort(league, {}, merit);
  return leagues;
}

std::string fitted_values(const results::Run& run) {
  const Table table = run.table("parameters");
  const Texts names = results::texts_in(table, "name"), roles = results::texts_in(table, "role");
  const Numbers values = results::numbers_in(table, "value");
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (roles[i] == "fixed") continue;
    text +=
        fmt::format("{}{}\u00a0=\u00a0{}", text.empty() ? "" : ", ", names[i], rounded(values[i]));
  }
  return text;
}

Section fits_section(const std::vector<Entrants>& leagues) {
  Section section{"Fits"};
  Grid grid{{"Run", "Group", "Model", "Target", "Status", "Loss", "Sum of squares", "rms error",
             "AIC", "BIC"}};
  Grid values{{"Run", "Parameters", "rms error of what was not fitted"}};
  for (const auto& league : leagues) {
    for (const auto& [run, label, colour] : league) {
      const results::FitResult& fit = *run->fit;
      grid.push_back({label, std::to_string(&league - leagues.data() + 1), run->model, run->target,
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
  if (leagues.size() > 1) {
    section.paragraphs = {
        "Sums of squares, AIC and BIC compare only within a group: its runs fitted the "
        "same numbers under the same loss. The best of each group comes first."};
  }
  return section;
}

std::string comparison_verdict(const Entrants& entrants, const std::vector<Entrants>& leagues) {
  std::string verdict;
  for (const auto& league : leagues) {
    if (league.size() < 2 || merit(league[0]) == infinity) continue;
    const results::FitResult& best = *league[0].run->fit;
    verdict += fmt::format("Of {} fits to {}, {} has the lowest {}: {}, against {} for {}. ",
                           league.size(), league[0].run->target, league[0].label,
                           std::isnan(best.aic) ? "sum of squares" : "AIC",
                           rounded(merit(league[0])), rounded(merit(league[1])), league[1].label);
  }
  if (!verdict.empty()) return verdict;
  return fmt::format(
      "{} runs side by side. No two are fits to the same numbers, so none is ranked.",
      entrants.size());
}

std::vector<Figure> fit_contribution(const results::Run& run) {
  const Residuals residuals(run.table("residuals"));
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
  explicit Overlays(const Entrants& entrants) {
    for (const auto& entrant : entrants) {
      const bool drawn = !entrant.run->target_id.empty() && entrant.run->target != "figures";
      if (drawn) target_colours_.try_emplace(entrant.run->target_id, entrant.colour);
    }
  }

  void add(const Entrant& entrant, Figure figure) {
    std::vector<Series> added = std::exchange(figure.series, {});
    auto overlay = std::ranges::find(figures_, figure.name, &Figure::name);
    if (overlay == figures_.end()) overlay = figures_.insert(overlay, figure);
    const bool new_target = shown_.emplace(figure.name, entrant.run->target_id).second;
    std::string data_label = target_colours_.size() == 1 ? "data" : entrant.run->target;
    for (auto& series : added) {
      const bool data = series.mark == Mark::points || series.mark == Mark::open_points;
      if (series.x.empty() || (data && !new_target)) continue;
      if (data) {
        series.mark = Mark::points;
        series.label = std::exchange(data_label, "");
        const auto own = target_colours_.find(entrant.run->target_id);
        if (target_colours_.size() > 1 && own != target_colours_.end()) series.colour = own->second;
      } else {
        series.label = entrant.label;
        series.colour = entrant.colour;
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

Page comparison_page(std::span<const results::Run* const> runs) {
  const Entrants entrants = entrants_of(runs);
  const auto leagues = leagues_of(entrants);
  Overlays overlays(entrants);
  Grid sweeps{{"Run", "Model", "Points", "Lowest loss", "Growth is shown at"}};
  for (const auto& entrant : entrants) {
    const results::Run& run = *entrant.run;
    const Contribution part =
        run.fit ? Contribution{fit_contribution(run)} : sweep_contribution(run);
    for (const auto& figure : part.figures) overlays.add(entrant, figure);
    if (run.fit) continue;
    sweeps.push_back({entrant.label, run.model});
    sweeps.back().insert(sweeps.back().end(), part.row.begin(), part.row.end());
  }
  return {.title = fmt::format("Comparison of {} runs", runs.size()),
          .verdict = comparison_verdict(entrants, leagues),
          .sections = {fits_section(leagues),
                       {.heading = "Sweeps", .grids = {sweeps}},
                       {.heading = "Overlays", .figures = overlays.figures()}}};
}

}  // namespace netfit::report
