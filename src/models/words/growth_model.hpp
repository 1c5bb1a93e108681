#pragma once

#include "models/words/network_outputs.hpp"

namespace netfit::models {

class Growth;

struct GrowthRule {
  std::function<Cost(Values, std::int64_t size)> cost;
  std::function<void(Values, Random, Growth&)> grow;
};

struct CurveRequest {
  std::span<const std::int64_t> sizes;
  std::span<const graph::Observable> wanted;
  int threads = 1;  ///< for measuring
  std::int64_t sources = 0;
  std::span<double> controls;  ///< as in a Request
};

/// A network that grows step by step, and is measured as it passes each size.
class GrowthModel : public Model {
 public:
  GrowthModel(Description description, GrowthRule growth_rule)
      : Model(of_networks(std::move(description))), rule(std::move(growth_rule)) {}

  Evaluate evaluator() const override;
  Cost cost(Values values, double at, RecordMask records) const override;
  Network network(Values values, Random stream, std::int64_t size) const override;

  /// Reuses the storage of `curve`, so that small networks allocate nothing. After Undefined, it
  /// holds the sizes that were reached.
  void measure(Values values, Random stream, const CurveRequest& request,
               std::vector<graph::Measurements>& curve) const;

  const GrowthRule rule;
};

/// From a function that turns values into an object with the members `Cost cost(size)` and
/// `void grow(Random, Growth&)`.
template <auto make_rule>
ModelPointer growing_by(Description description) {
  return std::make_shared<GrowthModel>(
      std::move(description),
      GrowthRule{[](Values values, std::int64_t size) { return make_rule(values).cost(size); },
                 [](Values values, Random random, Growth& growth) {
                   make_rule(values).grow(random, growth);
                 }});
}

}  // namespace netfit::models
