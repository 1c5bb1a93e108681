#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "store/results_file.hpp"
#include "store/store.hpp"
#include "study/sections/sections.hpp"

namespace netfit::study {
namespace {

constexpr std::size_t starts_from_sweep = 4;

using RankedPoints = std::set<std::pair<double, std::vector<double>>>;

/// A parameter that the fit fixes takes the fit's value, whatever the sweep had.
bool move_into(const Study& study, std::vector<double>& point) {
  for (std::size_t i = 0; i < point.size(); ++i) {
    const Axis& axis = study.axes[i];
    if (axis.values.size() == 1) point[i] = axis.values.front();
    if (!axis.allows(point[i])) return false;
  }
  return true;
}

void rank_rows(const Table& chunk, const Study& study, RankedPoints& best) {
  const Column* loss = chunk.find("loss");
  if (loss == nullptr) {
    throw InputError("that sweep has no losses; give it a target and run it again");
  }
  std::vector<Numbers> columns;
  for (const auto& name : study.model->parameter_names()) {
    if (chunk.find(name) == nullptr) throw InputError("that sweep has no column " + name);
    columns.push_back(chunk.find(name)->as_numbers());
  }
  const Numbers losses = loss->as_numbers();
  std::vector<double> point(columns.size());
  for (std::size_t row = 0; row < losses.size(); ++row) {
    if (!std::isfinite(losses[row])) continue;
    if (best.size() == starts_from_sweep && losses[row] >= best.rbegin()->first) continue;
    for (std::size_t i = 0; i < point.size(); ++i) point[i] = columns[i][row];
    if (!move_into(study, point)) continue;
    std::erase_if(
        best, [&](const auto& held) { return held.second == point && held.first > losses[row]; });
    const auto same = [&](const auto& held) { return held.second == point; };
    if (std::ranges::none_of(best, same)) best.emplace(losses[row], point);
    if (best.size() > starts_from_sweep) best.erase(std::prev(best.end()));
  }
}

}  // namespace

std::vector<std::vector<double>> best_points_of(const std::filesystem::path& folder,
                                                const Study& study) {
  // While a changed sweep runs, its folder still has the results of the earlier one.
  const bool outdated = store::holds_run(folder) && !store::results_are_current(folder);
  if (outdated || !exists(folder / "results.h5")) {
    throw InputError(
        fmt::format("{} holds no finished sweep; run it to its end first", folder.string()));
  }
  const store::ResultsFile results(folder / "results.h5");
  if (const std::string model = results.attributes()["model"]; model != study.model->name) {
    throw InputError(fmt::format("{} is a sweep of {}; name one of {}", folder.string(), model,
                                 study.model->name));
  }
  RankedPoints best;
  results.read("summary", [&](const Table& chunk) { rank_rows(chunk, study, best); });
  if (best.empty()) {
    throw InputError(fmt::format(
        "no scored point of {} lies within this study's parameters; widen them", folder.string()));
  }
  std::vector<std::vector<double>> points;
  points.reserve(best.size());
  for (const auto& ranked : best) points.push_back(ranked.second);
  return points;
}

}  // namespace netfit::study
