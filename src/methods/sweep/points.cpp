#include "methods/sweep/points.hpp"

#include <algorithm>
#include <cmath>

namespace netfit::methods {
namespace {

double tidy_value_at(const study::Range& range, double unit) {
  if (unit == 0 || unit == 1) return range.value_at(unit);
  const double value = range.value_at(unit);
  const bool crosses_zero = range.from < 0 && range.to > 0;
  constexpr double rounding_noise = 1e-14;
  if (crosses_zero && std::abs(value) < rounding_noise * (range.to - range.from)) return 0;
  return std::clamp(tidy(value), range.from, range.to);
}

std::vector<double> grid_ticks(const study::Range& range, bool whole) {
  std::vector<double> ticks;
  for (std::int64_t i = 0; i < range.points; ++i) {
    const double unit = static_cast<double>(i) / static_cast<double>(range.points - 1);
    const double value = tidy_value_at(range, unit);
    const double tick = whole ? std::round(value) : value;
    if (ticks.empty() || tick > ticks.back()) ticks.push_back(tick);
  }
  return ticks;
}

/// Each whole number, the last one too, gets the stretch up to the next.
double whole_value_at(const study::Range& range, double unit) {
  return std::min(range.to,
                  std::floor(study::Range{range.from, range.to + 1, range.log}.value_at(unit)));
}

}  // namespace

Points::Points(const study::Study& study) : study_(study) {
  const study::SweepSettings& sweep = study.sweep;
  if (sweep.design == study::Design::list) {
    size_ = sweep.listed.size();
    return;
  }
  const bool sensitivity = sweep.design == study::Design::sensitivity;
  for (std::size_t i = 0; i < study.axes.size(); ++i) {
    const study::Axis& axis = study.axes[i];
    const bool on_grid = axis.range && sweep.design == study::Design::grid;
    ticks_.push_back(on_grid ? grid_ticks(*axis.range, study.model->parameters[i].whole)
                             : axis.values);
    if (sensitivity && axis.values.size() > 1) ticks_.back().clear();
    if (ticks_.back().empty()) filled_.push_back(i);
    size_ *= std::max<std::size_t>(ticks_.back().size(), 1);
    if (ticks_.back().size() > 1) fastest_ = i;
  }
  if (!filled_.empty()) fastest_.reset();
  if (sweep.design == study::Design::sobol) sobol_.emplace(filled_.size(), study.seed);
  if (sweep.design == study::Design::latin) latin_.emplace(sweep.points, study.seed);
  if (!filled_.empty()) size_ *= sweep.points;
  if (!sensitivity) return;
  sobol_.emplace(2 * filled_.size(), study.seed);
  size_ *= filled_.size() + 2;
}

double Points::value_at(std::size_t parameter, double unit) const {
  const auto& axis = study_.axes[parameter];
  if (!axis.range) {
    return axis.values[static_cast<std::size_t>(unit * static_cast<double>(axis.values.size()))];
  }
  return study_.model->parameters[parameter].whole ? whole_value_at(*axis.range, unit)
                                                   : tidy_value_at(*axis.range, unit);
}

void Points::fill_factors(std::uint64_t index, std::span<double> values) const {
  const std::size_t factors = filled_.size(), member = index % (factors + 2);
  Numbers unit(2 * factors);
  sobol_->point(index / (factors + 2), unit);
  for (std::size_t d = 0; d < factors; ++d) {
    const bool from_b = member == 1 || member == d + 2;
    values[filled_[d]] = value_at(filled_[d], unit[from_b ? factors + d : d]);
  }
}

void Points::fill_ranges(std::uint64_t index, std::span<double> values) const {
  const auto unit = values.first(filled_.size());
  if (sobol_) sobol_->point(index, unit);
  if (latin_) latin_->point(index, unit);
  // Backwards, since each coordinate moves to a place at or after its own.
  for (std::size_t d = filled_.size(); d-- > 0;) values[filled_[d]] = value_at(filled_[d], unit[d]);
}

void Points::at(std::uint64_t index, std::span<double> values) const {
  if (study_.sweep.design == study::Design::list) {
    std::ranges::copy(study_.sweep.listed[index], values.begin());
    return;
  }
  if (study_.sweep.design == study::Design::sensitivity) {
    fill_factors(index, values);
  } else if (!filled_.empty()) {
    fill_ranges(index % study_.sweep.points, values);
    index /= study_.sweep.points;
  }
  for (std::size_t i = ticks_.size(); i-- > 0;) {
    const std::vector<double>& ticks = ticks_[i];
    if (ticks.size() == 1) values[i] = ticks.front();
    if (ticks.size() <= 1) continue;
    const std::uint64_t passes = index < ticks.size() ? 0 : index / ticks.size();
    values[i] = ticks[index - passes * ticks.size()];
    index = passes;
  }
}

void Points::step_to(std::uint64_t index, std::span<double> values) const {
  const std::uint64_t tick = fastest_ ? index % ticks_[*fastest_].size() : 0;
  if (tick == 0 || !fastest_) return at(index, values);
  values[*fastest_] = ticks_[*fastest_][tick];
}

}  // namespace netfit::methods
