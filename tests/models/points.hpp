#pragma once

#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include "core/numbers.hpp"
#include "core/random.hpp"
#include "models/model.hpp"

namespace netfit::testing {

/// A model with values written as on the command line, such as "c0=0.1 alpha=1".
struct Point {
  Point(const std::string& name, const std::string& settings) : model(models::model_named(name)) {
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
