#include "fit/problem.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "fit/fit.hpp"
#include "models/words.hpp"

namespace netfit::fit {
namespace {

/// Raised when the layout of a task or of its result changes.
constexpr double task_format = 1;

TargetKind kind_of(const data::Target& target) {
  return std::holds_alternative<data::Histogram>(target) ? TargetKind::histogram
         : std::holds_alternative<data::Curve>(target)   ? TargetKind::curve
                                                         : TargetKind::figures;
}

void add_observables(Problem& problem) {
  const auto add = [&](graph::Observable observable) {
    auto& list = problem.observables;
    if (observable != graph::Observable::degrees && models::provides(problem.model, observable) &&
        std::find(list.begin(), list.end(), observable) == list.end()) {
      list.push_back(observable);
    }
  };
  for (const auto observable : problem.study.objective->fitted) {
    if (!models::provides(problem.model, observable)) {
      throw InputError(problem.model.name + " does not give " +
                       std::string(graph::name_of(observable)) +
                       "; leave it out of target.observables");
    }
    add(observable);
  }
  problem.fitted_observables = problem.observables.size();
  for (const auto& series : std::get<data::Curve>(problem.study.objective->target).series) {
    add(series.first);
  }
  add(graph::Observable::edges);
  for (const auto observable : problem.study.observe) add(observable);
}

void check_sum_rule(const Problem& problem) {
  if (problem.model.family != models::Family::citations || problem.model.stochastic) {
    throw InputError("fit.sum_rule needs an analytic citation model, such as live-dead");
  }
  if (!problem.comparison.layout().mean_citations) {
    throw InputError(
        "fit.sum_rule needs the mean citations of all papers; give a table of all papers with one "
        "k a row, or the three figures");
  }
}

double fingerprint_of(const Problem& problem) {
  const auto& layout = problem.comparison.layout();
  Vector facts;
  const auto note = [&](auto... numbers) { (facts.push_back(static_cast<double>(numbers)), ...); };
  note(task_format, problem.target, layout.papers, layout.uncounted_bins, problem.sizes.size(),
       layout.bounds.size(), problem.fitted_observables, problem.observables.size());
  for (const auto size : problem.sizes) note(size);
  for (const auto bound : layout.bounds) note(bound);
  for (const auto observable : problem.observables) note(observable);
  for (const auto& sum : layout.sums) note(sum.first, sum.end, sum.live, sum.dead);
  if (const auto derived = problem.space.derived()) {
    note(*derived, problem.space.range(*derived).to, *layout.mean_citations);
  }
  return static_cast<double>(hash_numbers(facts) >> 11);
}

}  // namespace

Problem::Problem(const study::Study& of)
    : study(of),
      settings(*of.fit),
      model(*of.model),
      comparison(*of.objective),
      space(of),
      target(kind_of(of.objective->target)) {
  if (settings.sum_rule) check_sum_rule(*this);
  if (target == TargetKind::curve) {
    sizes = comparison.sizes();
    add_observables(*this);
    for (const auto& datum : comparison.data()) {
      const auto size = std::find(sizes.begin(), sizes.end(), datum.from);
      const auto observable = std::find(observables.begin(), observables.end(),
                                        graph::observable_named(datum.quantity));
      auto& place = places_.emplace_back();
      if (size == sizes.end() || observable == observables.end()) continue;
      place = {size - sizes.begin(), observable - observables.begin()};
    }
  } else if (model.stochastic) {
    if (of.sizes.size() != 1) {
      throw InputError(model.name + " is fitted at one size; give the number of papers as sizes");
    }
    sizes = of.sizes;
  }
  fingerprint = fingerprint_of(*this);
}

std::optional<std::size_t> Problem::cell_of(std::size_t datum, bool detailed) const {
  if (target != TargetKind::curve) return datum;
  const auto& place = places_[datum];
  if (!place || place->second >= observable_count(detailed)) return std::nullopt;
  return place->first * cells_per_size(detailed) + place->second;
}

std::size_t Problem::size_of(std::size_t datum) const {
  return target == TargetKind::curve ? places_[datum]->first : 0;
}

void validate(const study::Study& study) { static_cast<void>(Problem(study)); }

}  // namespace netfit::fit
