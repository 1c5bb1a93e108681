#pragma once

#include "methods/posterior/setting.hpp"

namespace netfit::methods {

inline constexpr std::size_t most_predictive_draws = 1000;

/// Appends the rows of the table `predictive`: for each datum, a 95% band of new data, given one
/// draw of them for each of the points. A random model has rows only for what was fitted.
void add_predictive(evaluate::Evaluator& evaluator, const TargetSetting& setting,
                    const Evaluation& verdict, const std::vector<Numbers>& points, Table& table);

}  // namespace netfit::methods
