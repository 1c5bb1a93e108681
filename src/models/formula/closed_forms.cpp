#include "models/formula/closed_forms.hpp"

#include <cmath>

#include "core/numbers.hpp"
#include "models/formula/formula.hpp"

namespace netfit::models {
namespace {

class ClosedForms : public Model {
 public:
  using Model::Model;

  Evaluate evaluator() const override {
    const auto formulas = std::make_shared<std::vector<Formula>>();
    for (const Rule& rule : rules) formulas->push_back(compile(*this, rule));
    return [formulas, known = Numbers{}](Values values, Random, const Request& request,
                                         Rows& records) mutable {
      for (Formula& formula : *formulas) formula.set_parameters(values);
      for (std::size_t place = 0; place == 0 || place < request.at.size(); ++place) {
        known.clear();
        if (!request.at.empty()) known.push_back(request.at[place]);
        for (Formula& formula : *formulas) {
          const double value = formula(known);
          known.push_back(std::isfinite(value) ? value : not_a_number);
        }
        records.push_back(Row(known).last(formulas->size()));
      }
    };
  }

  Cost cost(Values /*values*/, double /*at*/, RecordMask /*records*/) const override {
    return {.microseconds = 0.1 * static_cast<double>(rules.size())};
  }
};

}  // namespace

Description of_numbers(Description description, const Texts& names) {
  description.plain_numbers = description.over != "n" || std::ranges::count(names, "aspl") == 0;
  description.subject = description.plain_numbers ? "numbers" : "words";
  for (const std::string& name : names) {
    description.outputs.push_back({.name = name, .position = description.outputs.size()});
  }
  return description;
}

ModelPointer closed_forms(Description description) {
  Texts names;
  for (const Rule& rule : description.rules) names.push_back(rule.name);
  description.quick = true;
  return std::make_shared<ClosedForms>(of_numbers(std::move(description), names));
}

}  // namespace netfit::models
