// Word models whose rules are a user's formulas.
#pragma once

#include <map>

#include "models/formula/pool.hpp"
#include "models/words/growth_model.hpp"

namespace netfit::models {

/// The rules of `dm`, and with `chain` those of `hybrid`, as formulas.
std::vector<Rule> accelerated_rules(bool chain);
ModelPointer accelerated_by_rules(Description description);
std::vector<Rule> walk_rules();
ModelPointer walk_by_rules(Description description);

/// A parameter's value, or 0 if the model has no such parameter.
inline double value_named(const Description& model, Values values, std::string_view name) {
  const auto found = std::ranges::find(model.parameters, name, &Parameter::name);
  return found == model.parameters.end() ? 0 : values[found - model.parameters.begin()];
}

/// `Rules` is made from the description, and has move_to(values), cost(size) and grow(random,
/// growth).
template <class Rules>
ModelPointer growing_by_rules(Description description) {
  /// Many replicates share a point, and so what was computed for it.
  struct AtPoint {
    explicit AtPoint(const Description& model) : rules(model) {}
    void set_parameters(Values values) {
      if (point && std::ranges::equal(*point, values)) return;
      point.emplace(values.begin(), values.end());
      costs.clear();
      rules.move_to(values);
    }
    Rules rules;
    std::optional<Numbers> point;
    std::map<std::int64_t, Cost> costs;
  };
  struct Shared {
    const Description model;
    Pool<AtPoint> costing, growing;
  };
  const std::shared_ptr<Shared> shared(new Shared{description});
  const auto cost = [shared](Values values, std::int64_t size) {
    return shared->costing.lend(shared->model, values, [&](AtPoint& at) {
      const auto [known, fresh] = at.costs.try_emplace(size);
      if (fresh) known->second = at.rules.cost(size);
      return known->second;
    });
  };
  const auto grow = [shared](Values values, Random random, Growth& growth) {
    shared->growing.lend(shared->model, values,
                         [&](AtPoint& at) { at.rules.grow(random, growth); });
  };
  return std::make_shared<GrowthModel>(std::move(description), GrowthRule{cost, grow});
}

}  // namespace netfit::models
