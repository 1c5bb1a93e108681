#include "core/error.hpp"
#include "study/study.hpp"

namespace netfit::study {
namespace {

/// The point so far along every axis, from 0 to 1.
Numbers point_along(const Study& study, double unit) {
  const auto pick = [&](const auto& items) {
    return items[static_cast<std::size_t>(unit * static_cast<double>(items.size() - 1))];
  };
  if (!study.sweep.listed.empty()) return pick(study.sweep.listed);
  Numbers values;
  for (const Axis& axis : study.axes) {
    values.push_back(axis.range ? axis.range->value_at(unit) : pick(axis.values));
  }
  return values;
}

}  // namespace

void try_model(const Study& study, const std::function<bool()>& stop_wanted) {
  models::Trial trial{.at = study.at, .stop_wanted = stop_wanted};
  if (trial.at.empty() && !study.targets.empty()) trial.at = study.targets[0].fitted_places();
  // The others serve if the first has no result. A fit has no first point, and at the end of a
  // range nothing may be left to chance.
  for (const double unit : {study.fit ? 0.5 : 0.0, 0.5, 1.0, 0.0}) {
    Numbers values = point_along(study, unit);
    if (std::ranges::count(trial.points, values) == 0) trial.points.push_back(std::move(values));
  }
  while (!trial.at.empty() &&
         study.model->refusal(trial.points[0], trial.at.back(), study.max_edges)) {
    trial.at.pop_back();
    if (trial.at.empty()) return;
  }
  try {
    study.model->try_out(trial);
  } catch (const InputError& error) {
    throw InputError(study.name + ": " + error.what());
  }
}

}  // namespace netfit::study
