#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/random.hpp"
#include "graph/stranger_sampler.hpp"

namespace netfit::graph {

/// (degree / reference)^exponent, computed once for each degree.
class DegreePowers {
 public:
  void reset(Node reference, double exponent);
  double exponent() const { return exponent_; }
  double operator()(Node degree);

 private:
  struct Entry {
    double power = 0;
    std::uint64_t era = 0;
  };
  std::vector<Entry> entries_;
  std::uint64_t era_ = 0;
  double reference_ = 1;
  double exponent_ = 1;
};

/// Draws strangers by a power of their degree, with an exponent that may change at every draw.
///
/// A tree of sums holds the weights for a slightly larger exponent, and a second draw corrects for
/// the difference, so the tree is seldom rebuilt. A neighbour that comes up is hidden until the
/// draw ends, since one hub can hold all but 10^-30 of the weight. Weights are relative to the
/// largest degree, so none overflows.
class PowerSampler {
 public:
  /// Call for each new network, which may only gain edges.
  void reset();

  /// A stranger of `node`, which must have one, drawn by degree^exponent; the exponent is >= 0.
  Node draw(GrowingGraph& graph, Node node, double exponent, Random& random);

 private:
  std::optional<Node> draw_from_tree(GrowingGraph& graph, Node node, double exponent,
                                     Random& random);
  Node draw_from_list(GrowingGraph& graph, Node node, double exponent, Random& random);
  void catch_up(GrowingGraph& graph, double exponent);
  void rebuild(GrowingGraph& graph, double exponent);
  void set_weight(Node node, double weight);
  Node find(double place) const;

  StrangerSampler strangers_;
  /// Entry i is the sum of entries 2i and 2i + 1; node n has entry `leaves_` + n.
  std::vector<double> sums_;
  std::size_t leaves_ = 0;
  std::size_t edges_seen_ = 0;
  Node largest_degree_ = 0;
  DegreePowers tree_weights_;
  DegreePowers list_weights_;
  std::vector<Node> hidden_;
};

}  // namespace netfit::graph
