#include "graph/power_sampler.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace netfit::graph {
namespace {

/// The tree is rebuilt before its exponent makes any weight too large by more than 2^this.
constexpr double most_drift_in_bits = 0.4;
/// Just under 2^-most_drift_in_bits: so many draws pass the correction without a pow().
constexpr double surely_accepted = 0.75;
/// The tree is used only while its sum stays clear of overflow and underflow.
constexpr double largest_tree_sum = 1e100;
constexpr double smallest_tree_sum = 1e-250;

}  // namespace

void DegreePowers::reset(Node reference, double exponent) {
  ++era_;
  reference_ = reference;
  exponent_ = exponent;
}

double DegreePowers::operator()(Node degree) {
  if (degree >= entries_.size()) entries_.resize(2 * std::size_t{degree} + 1);
  Entry& entry = entries_[degree];
  if (entry.era != era_) entry = {std::pow(degree / reference_, exponent_), era_};
  return entry.power;
}

void PowerSampler::reset() {
  strangers_.reset();
  leaves_ = 0;
  edges_seen_ = 0;
}

Node PowerSampler::draw(GrowingGraph& graph, Node node, double exponent, Random& random) {
  if (exponent == 1) return strangers_.draw(graph, node, random);
  const auto drawn = draw_from_tree(graph, node, exponent, random);
  return drawn ? *drawn : draw_from_list(graph, node, exponent, random);
}

/// Gives up once the list would have been quicker. Failed tries say nothing about the strangers,
/// so that leaves the draw exact.
std::optional<Node> PowerSampler::draw_from_tree(GrowingGraph& graph, Node node, double exponent,
                                                 Random& random) {
  constexpr Node strangers_for_each_try = 32;
  Node tries = count_strangers(graph, node) / strangers_for_each_try;
  if (tries == 0) return std::nullopt;
  catch_up(graph, exponent);
  const auto degrees = graph.degrees();
  std::optional<Node> drawn;
  for (; !drawn && tries > 0 && sums_[1] > smallest_tree_sum; --tries) {
    const Node other = find(random.uniform() * sums_[1]);
    if (graph.same_or_linked(node, other)) {
      hidden_.push_back(other);
      set_weight(other, 0);
    } else if (const double chance = random.uniform();
               chance < surely_accepted ||
               chance < std::pow(degrees[other], exponent - tree_weights_.exponent())) {
      drawn = other;
    }
  }
  for (const Node other : hidden_) set_weight(other, tree_weights_(degrees[other]));
  hidden_.clear();
  return drawn;
}

Node PowerSampler::draw_from_list(GrowingGraph& graph, Node node, double exponent, Random& random) {
  const auto strangers = strangers_.list(graph, node);
  const auto degrees = graph.degrees();
  Node largest = 0;
  for (const Node other : strangers) largest = std::max(largest, degrees[other]);
  list_weights_.reset(largest, exponent);
  double total = 0;
  for (const Node other : strangers) total += list_weights_(degrees[other]);
  const double place = random.uniform() * total;
  double passed = 0;
  for (const Node other : strangers) {
    passed += list_weights_(degrees[other]);
    if (place < passed) return other;
  }
  return strangers.back();
}

void PowerSampler::catch_up(GrowingGraph& graph, double exponent) {
  constexpr std::size_t leaves_for_each_update = 16;
  const auto fresh = graph.edges().subspan(edges_seen_);
  if (graph.nodes() > leaves_ || fresh.size() > leaves_ / leaves_for_each_update) {
    rebuild(graph, exponent);
    return;
  }
  const auto degrees = graph.degrees();
  for (const Edge edge : fresh) {
    for (const Node node : {edge.from, edge.to}) {
      largest_degree_ = std::max(largest_degree_, degrees[node]);
      set_weight(node, tree_weights_(degrees[node]));
    }
  }
  edges_seen_ = graph.edges().size();
  const double drift = (tree_weights_.exponent() - exponent) * std::bit_width(largest_degree_);
  if (drift < 0 || drift > most_drift_in_bits || sums_[1] > largest_tree_sum) {
    rebuild(graph, exponent);
  }
}

void PowerSampler::rebuild(GrowingGraph& graph, double exponent) {
  const auto degrees = graph.degrees();
  largest_degree_ = *std::max_element(degrees.begin(), degrees.end());
  tree_weights_.reset(largest_degree_, exponent);
  edges_seen_ = graph.edges().size();
  leaves_ = std::bit_ceil(degrees.size());
  sums_.assign(2 * leaves_, 0);
  for (Node node = 0; node < degrees.size(); ++node) {
    sums_[leaves_ + node] = tree_weights_(degrees[node]);
  }
  for (std::size_t i = leaves_ - 1; i > 0; --i) sums_[i] = sums_[2 * i] + sums_[2 * i + 1];
}

/// Sums are formed afresh: subtracting a hub's weight would wipe out the others'.
void PowerSampler::set_weight(Node node, double weight) {
  for (std::size_t i = leaves_ + node; i > 0; i /= 2) {
    sums_[i] = weight;
    weight += sums_[i ^ 1];
  }
}

Node PowerSampler::find(double place) const {
  std::size_t i = 1;
  while (i < leaves_) {
    const double left = sums_[2 * i];
    // Rounding must not lead into a branch without weight.
    const bool right = place >= left && sums_[2 * i + 1] > 0;
    place -= left * right;
    i = 2 * i + right;
  }
  return static_cast<Node>(i - leaves_);
}

}  // namespace netfit::graph
