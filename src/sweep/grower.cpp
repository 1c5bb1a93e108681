#include <array>
#include <map>

#include "models/words.hpp"
#include "sweep/grown.hpp"

namespace netfit::sweep {
namespace {

struct GrowthTask {
  GrowthTask(const models::Model& model, Row task)
      : values(task.first(model.parameters.size())),
        replicate(static_cast<std::uint64_t>(task[values.size()])),
        requests(task.subspan(values.size() + 2)) {}

  std::size_t sizes() const { return requests.size() / 2; }
  std::int64_t size(std::size_t i) const { return static_cast<std::int64_t>(requests[2 * i]); }
  QuantityMask mask(std::size_t i) const { return static_cast<QuantityMask>(requests[2 * i + 1]); }

  models::Values values;
  std::uint64_t replicate;
  Row requests;
};

/// Pairs of a degree and its number of nodes.
std::vector<double> pack_degrees(const std::vector<std::uint64_t>& counts) {
  std::vector<double> numbers;
  for (std::size_t degree = 0; degree < counts.size(); ++degree) {
    if (counts[degree] == 0) continue;
    numbers.insert(numbers.end(),
                   {static_cast<double>(degree), static_cast<double>(counts[degree])});
  }
  return numbers;
}

std::vector<graph::Observable> observables_in(QuantityMask mask) {
  std::vector<graph::Observable> observables;
  for (unsigned quantity = 0; mask_of(quantity) <= mask; ++quantity) {
    if ((mask & mask_of(quantity)) != 0) observables.push_back(graph::Observable(quantity));
  }
  return observables;
}

void append_curve(std::vector<double>& result, const Sizes& sizes,
                  const std::vector<graph::Observable>& wanted,
                  const std::vector<graph::Measurements>& curve) {
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    for (std::size_t j = 0; j < wanted.size(); ++j) {
      const auto quantity = static_cast<unsigned>(wanted[j]);
      if (wanted[j] == graph::Observable::degrees) {
        append_entry(result, sizes[i], quantity, pack_degrees(curve[i].degree_counts));
      } else if (wanted[j] == graph::Observable::aspl && curve[i].unreachable_pairs > 0) {
        const auto unreachable = static_cast<double>(curve[i].unreachable_pairs);
        append_entry(result, sizes[i], quantity, std::array{curve[i].values[j], unreachable});
      } else {
        append_entry(result, sizes[i], quantity, Row(curve[i].values).subspan(j, 1));
      }
    }
  }
}

void grow_replicate(const models::Model& model, std::uint64_t seed, const GrowthTask& task,
                    std::vector<double>& result) {
  // Sizes differ in what they lack only when a study gains sizes and observables at once.
  std::map<QuantityMask, Sizes> groups;
  for (std::size_t i = 0; i < task.sizes(); ++i) groups[task.mask(i)].push_back(task.size(i));
  const Random random = point_stream(seed, task.values, task.replicate);
  for (const auto& [mask, sizes] : groups) {
    if (model.family == models::Family::words) {
      const auto wanted = observables_in(mask);
      append_curve(result, sizes, wanted,
                   models::word_curve(model, task.values, random, sizes, wanted));
      continue;
    }
    const auto censuses = models::simulate_citations(model, task.values, random, sizes);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      append_entry(result, sizes[i], census_quantity, pack_census(censuses[i]));
    }
  }
}

}  // namespace

engine::Evaluator make_grower(const study::Study& study) {
  return [model = study.model, seed = study.seed](Row task, std::vector<double>& result) {
    grow_replicate(*model, seed, GrowthTask(*model, task), result);
  };
}

double guessed_cost(const models::Model& model, Row task) {
  constexpr double per_size = 500, per_edge_grown = 40, per_edge_measured = 15;
  constexpr double per_source_and_edge = 0.01;
  constexpr QuantityMask distances = mask_of(static_cast<unsigned>(graph::Observable::aspl)) |
                                     mask_of(static_cast<unsigned>(graph::Observable::diameter));
  const GrowthTask growth(model, task);
  double cost = per_size * static_cast<double>(growth.sizes());
  if (!model.stochastic) return cost;
  double elements = 0;
  for (std::size_t i = 0; i < growth.sizes(); ++i) {
    const auto nodes = static_cast<double>(growth.size(i));
    elements = nodes + models::expected_edges(model, growth.values, growth.size(i));
    if (model.family != models::Family::words) continue;
    cost += per_edge_measured * elements;
    if ((growth.mask(i) & distances) != 0) cost += per_source_and_edge * nodes * elements;
  }
  return cost + per_edge_grown * elements;
}

}  // namespace netfit::sweep
