#include "models/model.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/error.hpp"
#include "core/numbers.hpp"
#include "core/suggest.hpp"

namespace netfit::models {

bool Parameter::allows(double value) const {
  return std::isfinite(value) && (lowest_excluded ? value > lowest : value >= lowest) &&
         value <= highest && (!whole || value == std::floor(value));
}

std::string Parameter::rule() const {
  const char* kind = whole ? "a whole number" : "a number";
  if (std::isinf(highest)) {
    return fmt::format(fmt::runtime(lowest_excluded ? "{} above {:g}" : "{} of {:g} or more"), kind,
                       lowest);
  }
  return fmt::format(
      fmt::runtime(lowest_excluded ? "{} above {:g} and up to {:g}" : "{} from {:g} to {:g}"), kind,
      lowest, highest);
}

std::size_t Model::parameter_index(std::string_view spelling) const {
  // Many keyboards give the micro sign, which looks the same as the Greek letter.
  if (spelling == "\u00b5") spelling = "μ";
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (spelling == parameters[i].name) return i;
    if (!spelling.empty() && spelling == parameters[i].greek) return i;
  }
  std::vector<std::string> names;
  names.reserve(parameters.size());
  for (const auto& parameter : parameters) names.push_back(parameter.name);
  throw InputError(
      fmt::format("{} has no parameter '{}'; {}", name, spelling, suggest(spelling, names)));
}

std::string Model::describe(Values values) const {
  std::string text;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    text += fmt::format("{}{}={}", i == 0 ? "" : " ", parameters[i].name, format_number(values[i]));
  }
  return text;
}

double expected_edges(const Model& model, Values values, std::int64_t size) {
  return model.stochastic ? model.rules.cost(values, size).edges : 0;
}

std::optional<std::string> refusal(const Model& model, Values values, std::int64_t size,
                                   std::int64_t max_edges) {
  if (!model.stochastic) return std::nullopt;
  const Cost cost = model.rules.cost(values, size);
  const auto budget = static_cast<double>(max_edges);
  if (cost.edges + cost.extra <= budget) return std::nullopt;
  const std::string extra = cost.edges > budget
                                ? std::string()
                                : fmt::format(" and {:.3g} {}", cost.extra, cost.extra_name);
  return fmt::format(
      "about {:.3g} edges{} at size {} would pass the edge budget of {}; raise max_edges to run it",
      cost.edges, extra, size, max_edges);
}

}  // namespace netfit::models
