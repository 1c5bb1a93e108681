#pragma once

#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include "core/numbers.hpp"
#include "core/random.hpp"
#include "models/citations/citation_models.hpp"
#include "models/words/growth_model.hpp"

namespace netfit::testing {

/// A model with values written as on the command line, such as "c0=0.1 alpha=1".
struct Point {
  Point(const std::string& name, const std::string& settings) : model(*models::model_named(name)) {
    for (const auto& parameter : model.parameters) {
      values.push_back(parameter.fallback.value_or(not_a_number));
    }
    std::istringstream words(settings);
    for (std::string word; words >> word;) {
      const auto equals = word.find('=');
      values[model.parameter_index(word.substr(0, equals))] = std::stod(word.substr(equals + 1));
    }
  }

  Random stream(std::uint64_t replicate) const { return point_stream(1, values, replicate); }
  models::Rates rates() const {
    const auto* solved = dynamic_cast<const models::SolvedCitations*>(&model);
    return solved != nullptr ? solved->rates(values) : models::live_dead_rates(values);
  }
  std::vector<graph::Measurements> curve(Random random, std::span<const std::int64_t> sizes,
                                         std::span<const graph::Observable> wanted) const {
    std::vector<graph::Measurements> measured;
    dynamic_cast<const models::GrowthModel&>(model).measure(values, random, {sizes, wanted},
                                                            measured);
    return measured;
  }
  /// The outputs' cells at one size, through the model's own interface.
  Numbers cells(Random random, double size, const Texts& outputs,
                models::Bounds bounds = {}) const {
    Numbers all;
    for (const auto& name : outputs) {
      Rows records;
      model.evaluator()(values, random,
                        {{&size, 1}, models::mask_of(model.output(name)->record), bounds}, records);
      model.output(name)->append_cells(records[0], size, bounds, all);
    }
    return all;
  }
  std::string text() const { return model.name + ' ' + model.describe(values); }

  const models::Model& model;
  std::vector<double> values;
};

inline double log_uniform(Random& random, double from, double to) {
  return from * std::pow(to / from, random.uniform());
}

/// Zero for equal numbers, infinite ones too, and for two NaNs.
inline double relative_error(double value, double expected) {
  if (value == expected || (std::isnan(value) && std::isnan(expected))) return 0;
  return std::abs(value / expected - 1);
}

}  // namespace netfit::testing
