#include "fit/space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "sweep/unit_cube.hpp"

namespace netfit::fit {
namespace {

constexpr std::size_t most_combinations = 1000;

}  // namespace

Space::Space(const study::Study& study) : axes_(study.axes) {
  for (const auto& axis : axes_) {
    roles_.push_back(axis.range ? Role::free : axis.values.size() > 1 ? Role::listed : Role::fixed);
    if (!axis.range) combinations_ *= axis.values.size();
    if (combinations_ > most_combinations) {
      throw InputError(fmt::format(
          "a fit tries at most {} combinations of listed values; give ranges instead of lists",
          most_combinations));
    }
  }
  if (study.fit->sum_rule) choose_derived(study);
  for (std::size_t i = 0; i < roles_.size(); ++i) {
    if (roles_[i] == Role::free) free_.push_back(i);
  }
}

void Space::choose_derived(const study::Study& study) {
  // The mean is monotonic in each of these, so the rule has at most one solution.
  for (const char* name : {"a", "alpha", "k0", "b", "gamma"}) {
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (roles_[i] != Role::free || study.model->parameters[i].name != name) continue;
      roles_[i] = Role::derived;
      derived_ = i;
      return;
    }
  }
  throw InputError("fit.sum_rule fixes one parameter by the mean; give at least one a range");
}

double Space::value(std::size_t parameter, double coordinate) const {
  return sweep::value_at(range(parameter), std::clamp(coordinate, 0.0, 1.0));
}

double Space::coordinate(std::size_t parameter, double value) const {
  return sweep::unit_of(range(parameter), value);
}

Vector Space::values(std::size_t combination, const Vector& position) const {
  Vector values(axes_.size());
  for (std::size_t i = axes_.size(); i-- > 0;) {
    if (axes_[i].range) {
      values[i] = axes_[i].range->from;
    } else {
      values[i] = axes_[i].values[combination % axes_[i].values.size()];
      combination /= axes_[i].values.size();
    }
  }
  for (std::size_t i = 0; i < free_.size(); ++i) values[free_[i]] = value(free_[i], position[i]);
  return values;
}

std::size_t Space::combination_of(const Vector& values) const {
  std::size_t combination = 0;
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].range) continue;
    const auto& listed = axes_[i].values;
    const auto nearest = std::min_element(listed.begin(), listed.end(), [&](double a, double b) {
      return std::abs(a - values[i]) < std::abs(b - values[i]);
    });
    combination = combination * listed.size() + (nearest - listed.begin());
  }
  return combination;
}

Vector Space::position_of(const Vector& values) const {
  Vector position;
  for (const std::size_t i : free_) {
    position.push_back(coordinate(i, std::clamp(values[i], range(i).from, range(i).to)));
  }
  return position;
}

Vector clamped_to_cube(Vector position) {
  for (double& coordinate : position) coordinate = std::clamp(coordinate, 0.0, 1.0);
  return position;
}

bool in_cube(const Vector& position) { return position == clamped_to_cube(position); }

}  // namespace netfit::fit
