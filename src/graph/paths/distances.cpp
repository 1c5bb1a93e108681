// Hands each connected component to the method that suits it: one search with a bit for every node
// if it is small, the chain search if it is long and thin, and otherwise the batch search or, on
// request, an estimate.

#include "graph/paths/distances.hpp"

#include <cmath>
#include <optional>

#include "graph/adjacency.hpp"
#include "graph/paths/batch_search.hpp"
#include "graph/paths/chain_search.hpp"
#include "graph/paths/estimate.hpp"
#include "graph/paths/kernels.hpp"
#include "graph/paths/sample_search.hpp"
#include "graph/paths/trees.hpp"

namespace netfit::graph {
namespace {

/// A network's lists, and a search of them from the node of highest degree.
struct Survey {
  Adjacency lists;
  Visit visit;

  void take(NetworkView network) {
    list_by_degree(network, lists);
    visit.forget(lists);
    visit.spread(lists, 0);
  }
};

/// How the components are to be measured.
struct PathRequest {
  int threads = 1;
  Method method = Method::quickest;
  std::optional<Sampling> sampling;
};

// Costs are in steps of a batch: one node or one end of an edge, at one level.

double cost_of_chains(const Adjacency& lists, const Trees& trees) {
  const double cycles = static_cast<double>(lists.ends()) / 2 - lists.nodes() + 1;
  const auto junctions = std::ranges::count_if(trees.core_degrees, [](Node k) { return k > 2; });
  const double chains = cycles + static_cast<double>(junctions);
  return chains * (1.5 * trees.core_nodes + 25 * chains);
}

double cost_of_levels(const Adjacency& lists, double levels) {
  return levels * (lists.nodes() + static_cast<double>(lists.ends()));
}

/// A step costs more than a batch's, but no search does more than a plain one from each source.
double cost_of_sample(const Survey& survey, Node sources) {
  const Node levels = std::min(survey.visit.deepest(), sample_batch_size);
  return 4 * std::ceil(static_cast<double>(sources) / sample_batch_size) *
         cost_of_levels(survey.lists, levels);
}

/// A search from a sample takes about as long as exact ones from this many times its sources.
bool is_worth_sampling(Node nodes, Node sources) {
  constexpr std::uint64_t nodes_for_a_source = 8;
  return nodes > nodes_for_a_source * std::max(sources, sample_batch_size);
}

Distances measure_connected(Survey& survey, PathRequest& request) {
  auto& [lists, visit] = survey;
  if (request.method == Method::batches) return search_batches(lists, visit, request.threads);
  thread_local Trees trees;
  trees.peel(lists);
  const bool sampled =
      request.sampling && is_worth_sampling(lists.nodes(), request.sampling->sources);
  const double batches = std::ceil(static_cast<double>(lists.nodes()) / block_size);
  const double other_cost = sampled ? cost_of_sample(survey, request.sampling->sources)
                                    : batches * cost_of_levels(lists, visit.deepest());
  if (request.method == Method::chains || cost_of_chains(lists, trees) < other_cost) {
    return search_chains(lists, trees, request.threads);
  }
  if (sampled) return estimate_from_sample(lists, visit, *request.sampling, request.threads);
  return search_batches(lists, visit, request.threads);
}

bool is_small(NetworkView network, Method method) {
  return method == Method::quickest && network.nodes <= most_small_nodes;
}

/// The edges among `members`, with these numbered from 0.
void extract_component(const Adjacency& lists, std::span<const Node> members,
                       std::vector<Node>& numbers, std::vector<Edge>& edges) {
  for (Node index = 0; index < members.size(); ++index) numbers[members[index]] = index;
  edges.clear();
  for (const Node node : members) {
    for (const Node other : lists[node]) {
      if (node < other) edges.push_back({numbers[node], numbers[other]});
    }
  }
}

Distances measure_components(Survey& whole, PathRequest& request) {
  Distances total;
  Survey part;
  std::vector<Node> numbers(whole.lists.nodes());
  std::vector<Edge> edges;
  whole.visit.forget(whole.lists);
  for (Node root = 0; root < whole.lists.nodes(); ++root) {
    if (whole.visit.depth[root] != Visit::unseen || whole.lists.degree(root) == 0) continue;
    whole.visit.spread(whole.lists, root);
    extract_component(whole.lists, whole.visit.order, numbers, edges);
    const NetworkView component{static_cast<Node>(whole.visit.order.size()), edges};
    if (is_small(component, request.method)) {
      total.add(kernels().search_small(component));
    } else {
      part.take(component);
      total.add(measure_connected(part, request));
    }
  }
  return total;
}

Distances measure_network(NetworkView network, PathRequest request) {
  if (network.edges.empty()) return {};
  if (is_small(network, request.method)) return kernels().search_small(network);
  thread_local Survey survey;
  survey.take(network);
  if (survey.visit.order.size() < network.nodes) return measure_components(survey, request);
  return measure_connected(survey, request);
}

}  // namespace

Distances measure_distances(NetworkView network, int threads, Method method) {
  return measure_network(network, {threads, method});
}

Distances estimate_distances(NetworkView network, Sampling sampling, int threads) {
  if (sampling.rough) {
    if (const auto estimate = estimate_roughly(network, sampling.random)) return *estimate;
  }
  sampling.sources = std::max(sampling.sources, Sampling::fewest_sources);
  return measure_network(network, {.threads = threads, .sampling = sampling});
}

}  // namespace netfit::graph
