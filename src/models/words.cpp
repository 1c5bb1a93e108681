#include "models/words.hpp"

#include <stdexcept>

#include "core/numbers.hpp"
#include "models/growth.hpp"

namespace netfit::models {
namespace {

graph::Measurements from_closed_form(const Model& model, Values values, std::int64_t size,
                                     std::span<const graph::Observable> wanted) {
  graph::Measurements measured;
  for (const auto observable : wanted) {
    measured.values.push_back(provides(model, observable) ? model.rules.path_length(values, size)
                                                          : not_a_number);
  }
  return measured;
}

}  // namespace

bool provides(const Model& model, graph::Observable observable) {
  return model.family == Family::words &&
         (model.stochastic || observable == graph::Observable::aspl);
}

std::vector<graph::Measurements> word_curve(const Model& model, Values values, Random random,
                                            std::span<const std::int64_t> sizes,
                                            std::span<const graph::Observable> wanted) {
  constexpr std::size_t most_edges_kept = 1 << 22;
  if (model.family != Family::words) throw std::logic_error(model.name + " is no word model");
  std::vector<graph::Measurements> curve;
  curve.reserve(sizes.size());
  if (!model.stochastic) {
    for (const auto size : sizes) curve.push_back(from_closed_form(model, values, size, wanted));
  } else if (!sizes.empty()) {
    thread_local Growth growth;
    growth.run(model, values, random, sizes, wanted, &curve);
    if (growth.network.edges().size() > most_edges_kept) growth = {};
  }
  return curve;
}

std::vector<graph::Edge> word_network(const Model& model, Values values, Random random,
                                      std::int64_t size) {
  if (model.rules.grow == nullptr) throw std::logic_error(model.name + " grows no word network");
  Growth growth;
  growth.run(model, values, random, {&size, 1}, {}, nullptr);
  return growth.network.take_edges();
}

}  // namespace netfit::models
