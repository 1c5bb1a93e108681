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
  std::vector<graph::Measurements> curve;
  word_curve_into(curve, model, values, random, {sizes, wanted});
  return curve;
}

void word_curve_into(std::vector<graph::Measurements>& curve, const Model& model, Values values,
                     Random random, const CurveRequest& request) {
  constexpr std::size_t most_edges_kept = 1 << 22;
  if (model.family != Family::words) throw std::logic_error(model.name + " is no word model");
  curve.resize(request.sizes.size());
  if (!model.stochastic) {
    for (std::size_t i = 0; i < curve.size(); ++i) {
      curve[i] = from_closed_form(model, values, request.sizes[i], request.wanted);
    }
  } else if (!curve.empty()) {
    thread_local Growth growth;
    growth.run(model, values, random, request, curve);
    if (growth.network.edges().size() > most_edges_kept) growth = {};
  }
}

std::vector<graph::Edge> word_network(const Model& model, Values values, Random random,
                                      std::int64_t size) {
  if (model.rules.grow == nullptr) throw std::logic_error(model.name + " grows no word network");
  Growth growth;
  growth.run(model, values, random, {.sizes = {&size, 1}}, {});
  return growth.network.take_edges();
}

}  // namespace netfit::models
