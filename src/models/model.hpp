#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/random.hpp"

namespace netfit::models {

/// A value for each of a model's parameters, in the model's order.
using Values = std::span<const double>;

struct Parameter {
  std::string name;
  std::string greek;  ///< another spelling, or empty
  std::string meaning;
  double lowest = 0;
  bool lowest_excluded = false;
  double highest = 0;
  bool whole = false;
  std::optional<double> fallback;  ///< the default, if it has one

  bool allows(double value) const;
  /// Such as "a number above 0".
  std::string rule() const;
};

enum class Family { citations, words };

/// What one network of a given size is expected to take.
struct Cost {
  double edges = 0;
  /// Further work that the budget counts like edges, such as rewiring moves, and what it is.
  double extra = 0;
  std::string_view extra_name;
};

class Growth;

/// A live paper with k citations gains one at the rate `base + slope * k`, and dies at the rate
/// `death / (k + 1)^gamma`. In the paper's terms, a * k0, a and b.
struct Rates {
  double base = 0;
  double slope = 0;
  double death = 0;
  double gamma = 1;
};

/// What a model does. Use it through words.hpp and citations.hpp.
struct Rules {
  Cost (*cost)(Values, std::int64_t size) = nullptr;           ///< stochastic models
  void (*grow)(Values, Random, Growth&) = nullptr;             ///< stochastic word models
  double (*path_length)(Values, std::int64_t size) = nullptr;  ///< word models in closed form
  Rates (*rates)(Values) = nullptr;                            ///< citation models
};

/// The rules of a word model, from a function that turns values into an object with the members
/// `Cost cost(size)` and `void grow(Random, Growth&)`.
template <auto make_rule>
Rules growing_by() {
  return {.cost = [](Values values, std::int64_t size) { return make_rule(values).cost(size); },
          .grow = [](Values values, Random random,
                     Growth& growth) { make_rule(values).grow(random, growth); }};
}

struct Model {
  std::string name;
  std::string summary;
  /// Raised whenever results change, so that a run never mixes old and new ones.
  int version = 1;
  Family family = Family::words;
  bool stochastic = false;
  std::vector<Parameter> parameters;
  Rules rules;

  /// Takes Greek spellings too. Throws InputError with a suggestion.
  std::size_t parameter_index(std::string_view spelling) const;
  /// Such as "k0=65.6 a=0.436 b=12.4 gamma=1".
  std::string describe(Values values) const;
};

const std::vector<Model>& all_models();
/// Throws InputError with a suggestion.
const Model& model_named(std::string_view name);

inline constexpr std::int64_t default_max_edges = 50'000'000;

/// The edges (or citations) that a network of `size` nodes is expected to hold. Quick, since
/// budgets and time estimates call it for every point. Zero for analytic models.
double expected_edges(const Model& model, Values values, std::int64_t size);

/// Why this point is not run at `size`, such as passing the edge budget; nothing if it is run.
/// Quick and pure, so a refusal needs no storing, and raising the budget lifts it.
/// Analytic models are never refused: where one is undefined, it gives NaN.
std::optional<std::string> refusal(const Model& model, Values values, std::int64_t size,
                                   std::int64_t max_edges);

}  // namespace netfit::models
