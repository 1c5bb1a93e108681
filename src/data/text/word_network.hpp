#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/sizes.hpp"
#include "core/table.hpp"
#include "data/text/text.hpp"
#include "graph/word_linker.hpp"

namespace netfit::data {

/// The network at the moment when the word that brings it to a size has been linked.
struct Stage {
  graph::Node nodes = 0;
  std::size_t edges = 0;
  std::size_t words = 0;  ///< read so far
};

/// Nodes are numbered, and edges listed, in order of appearance.
struct WordNetwork {
  std::vector<graph::Edge> edges;
  std::vector<Stage> stages;  ///< one for each size that the passage reaches

  graph::NetworkView view(const Stage& stage) const {
    return {stage.nodes, std::span(edges).first(stage.edges)};
  }
};

/// Reads only as far as the last size needs.
WordNetwork grow_word_network(const graph::Passage& passage, const Sizes& sizes);

/// The edges of the whole text, between the numbers of its vocabulary.
std::vector<graph::Edge> whole_network(const Text& text);
/// The same between words, as `from_word` and `to_word`.
Table edge_table(const Text& text);

/// The least-squares slope of ln(distinct words) against ln(words), at five lengths a decade. NaN
/// if the text has fewer than two of those lengths.
double heaps_exponent(const Text& text, Range lengths);
inline constexpr Range usual_heaps_lengths{.from = 100};

/// The acceleration of the growth models that a Heaps exponent implies.
inline double implied_alpha(double heaps) { return 1 / heaps - 1; }

}  // namespace netfit::data
