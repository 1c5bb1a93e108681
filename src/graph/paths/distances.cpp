// Hands each connected component to the method that suits it: one search with a bit for every node
// if it is small, the chain search if it is long and thin, and the batch search otherwise.

#include "graph/paths/distances.hpp"

#include <cmath>

#include "graph/adjacency.hpp"
#include "graph/paths/batch_search.hpp"
#include "graph/paths/chain_search.hpp"
#include "graph/paths/kernels.hpp"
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

bool chains_are_quicker(const Survey& survey, const Trees& trees) {
  const double nodes = survey.lists.nodes();
  const auto ends = static_cast<double>(survey.lists.entries.size());
  const double core_nodes = trees.core_nodes;
  const double cycles = ends / 2 - nodes + 1;
  // At most two junctions and three chains come with each independent cycle.
  const double searches = std::min(core_nodes, 4 * cycles);
  const double plain_steps = searches * (3 * core_nodes + 2 * cycles);
  const double levels = survey.visit.depth[survey.visit.order.back()];
  return plain_step_cost * plain_steps < std::ceil(nodes / block_size) * levels * (nodes + ends);
}

Distances measure_connected(const Survey& survey, int threads, Method method) {
  if (method != Method::batches) {
    thread_local Trees trees;
    trees.peel(survey.lists);
    if (method == Method::chains || chains_are_quicker(survey, trees)) {
      return search_chains(survey.lists, trees, threads);
    }
  }
  return search_batches(survey.lists, survey.visit, threads);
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

Distances measure_components(Survey& whole, int threads, Method method) {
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
    if (is_small(component, method)) {
      total.add(kernels().search_small(component));
    } else {
      part.take(component);
      total.add(measure_connected(part, threads, method));
    }
  }
  return total;
}

}  // namespace

Distances measure_distances(NetworkView network, int threads, Method method) {
  if (network.edges.empty()) return {};
  if (is_small(network, method)) return kernels().search_small(network);
  thread_local Survey survey;
  survey.take(network);
  if (survey.visit.order.size() < network.nodes) return measure_components(survey, threads, method);
  return measure_connected(survey, threads, method);
}

}  // namespace netfit::graph
