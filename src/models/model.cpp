#include "models/model.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ranges>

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
  if (std::isinf(lowest)) return kind;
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
  throw InputError(fmt::format("{} has no parameter '{}'; {}", name, spelling,
                               suggest(spelling, parameter_names())));
}

Texts Model::parameter_names() const {
  Texts names;
  for (const auto& parameter : parameters) names.push_back(parameter.name);
  return names;
}

std::string Model::describe(Values values) const {
  std::string text;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    text += fmt::format("{}{}={}", i == 0 ? "" : " ", parameters[i].name, format_number(values[i]));
  }
  return text;
}

Network Model::network(Values /*values*/, Random /*stream*/, std::int64_t /*size*/) const {
  throw InputError(name + " has no networks; grow dm or live-dead-sim instead");
}

const Output* Model::output(std::string_view output_name) const {
  const auto found = std::ranges::find(outputs, output_name, &Output::name);
  return found == outputs.end() ? nullptr : &*found;
}

Outputs Model::outputs_of(Output::Use use) const {
  Outputs found;
  for (const Output& each : outputs) {
    if (each.use == use) found.push_back(&each);
  }
  return found;
}

Outputs Model::observables(std::string_view list) const {
  Outputs chosen;
  for (const auto part : std::views::split(list, ',')) {
    std::string wanted(part.begin(), part.end());
    std::erase(wanted, ' ');
    Texts known;
    for (const Output& each : outputs) {
      if (each.use != Output::Use::usual && each.use != Output::Use::optional) continue;
      known.push_back(each.name);
      const bool named = wanted == "all" ? !each.is_histogram() : wanted == each.name;
      if (named && std::ranges::count(chosen, &each) == 0) chosen.push_back(&each);
    }
    if (known.empty()) throw InputError(name + " always gives the same outputs; observe nothing");
    if (wanted == "all" || std::ranges::count(known, wanted) > 0) continue;
    throw InputError(
        fmt::format("{} does not give '{}'; {}", name, wanted, suggest(wanted, known)));
  }
  return chosen;
}

Outputs Model::shown(const Outputs& chosen) const {
  Outputs all = outputs_of(Output::Use::always);
  all.insert(all.end(), chosen.begin(), chosen.end());
  for (const Output* count : outputs_of(Output::Use::along)) {
    if ((records_of(all) & mask_of(count->record)) != 0) all.push_back(count);
  }
  return all;
}

std::optional<std::string> Model::refusal(Values values, double at, std::int64_t max_edges) const {
  const Cost expected = cost(values, at, 0);
  const auto budget = static_cast<double>(max_edges);
  if (expected.edges + expected.extra <= budget) return std::nullopt;
  const std::string extra =
      expected.edges > budget ? ""
                              : fmt::format(" and {:.3g} {}", expected.extra, expected.extra_name);
  return fmt::format(
      "about {:.3g} edges{} at size {:.0f} would pass the edge budget of {}; raise max_edges to "
      "run it",
      expected.edges, extra, at, max_edges);
}

}  // namespace netfit::models
