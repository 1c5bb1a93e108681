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

/// A plain search takes about this many times as long over an edge as a batch's level does.
constexpr double plain_step_cost = 2.5;

/// A network's lists, and a search of them from the node of highest degree.
struct Survey {
  Adjacency lists;
  Visit visit;

  void take(NetworkView network) {
    list_neighbours(network, lists);
    Node root = 0;
    for (Node node = 1; node < network.nodes; ++node) {
      if (lists.degree(node) > lists.degree(root)) root = node;
    }
    visit.forget(network.nodes);
    visit.spread(lists, root);
  }
};

/// How the components are to be measured.
struct PathRequest {
  int threads = 1;
  Method method = Method::quickest;
  std::optional<Sampling> sampling;
};

/// The times that a plain search would follow an edge.
double chain_steps(const Survey& survey, const Trees& trees) {
  const double core_nodes = trees.core_nodes;
  const double cycles =
      static_cast<double>(survey.lists.entries.size()) / 2 - survey.lists.nodes() + 1;
  // At most two junctions and three chains come with each independent cycle.
  return std::min(core_nodes, 4 * cycles) * (3 * core_nodes + 2 * cycles);
}

Distances measure_connected(const Survey& survey, PathRequest& request) {
  constexpr Node least_nodes_for_a_source = 4;
  const auto& [lists, visit] = survey;
  if (request.method == Method::batches) return search_batches(lists, visit, request.threads);
  thread_local Trees trees;
  trees.peel(lists);
  const bool sampled =
      request.sampling && lists.nodes() / least_nodes_for_a_source > request.sampling->sources;
  const double sources = sampled ? request.sampling->sources : lists.nodes();
  const double batches = std::ceil(sources / (sampled ? sample_batch_size : block_size));
  const double levels = visit.depth[visit.order.back()];
  const double level_steps = lists.nodes() + static_cast<double>(lists.entries.size());
  if (request.method == Method::chains ||
      plain_step_cost * chain_steps(survey, trees) < batches * levels * level_steps) {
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
  whole.visit.forget(whole.lists.nodes());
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
  sampling.sources = std::max(sampling.sources, Sampling::fewest_sources);
  return measure_network(network, {.threads = threads, .sampling = sampling});
}

}  // namespace netfit::graph
