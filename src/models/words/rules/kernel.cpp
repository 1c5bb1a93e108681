#include "models/words/rules/kernel.hpp"

#include <fmt/core.h>

namespace netfit::models {

Kernel::Kernel(const Description& model)
    : formula_(compile(model, rule_named(model, "attachment"))) {
  const Rule& rule = rule_named(model, "attachment");
  is_degree_ = compact_formula(rule.formula) == "k";
  follows_step_ = rule.variables.size() > 1 && formula_.uses_variable(1);
}

void Kernel::set_parameters(Values values) {
  formula_.set_parameters(values);
  ++era_;
}

void Kernel::set_step(double t) {
  step_ = t;
  if (follows_step_) ++era_;
}

double Kernel::compute(graph::Node degree) {
  const double weight = degree == 0     ? 0
                        : follows_step_ ? formula_(degree, step_)
                                        : formula_(degree);
  if (!is_rate(weight)) {
    refuse_rate(
        "attachment", weight,
        fmt::format("k = {}{}", degree, follows_step_ ? fmt::format(", t = {}", step_) : ""));
  }
  if (degree >= entries_.size()) entries_.resize(2 * std::size_t{degree} + 1);
  entries_[degree] = {weight, era_};
  return weight;
}

}  // namespace netfit::models
