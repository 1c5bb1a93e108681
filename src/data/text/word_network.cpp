#include "data/text/word_network.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"
#include "data/repeats.hpp"

namespace netfit::data {
namespace {

/// On entry the edges include repeats, and so do the stages' counts of them.
void keep_first_edges(WordNetwork& network, graph::Node nodes) {
  const auto first = first_occurrences(network.edges, nodes);
  auto stage = network.stages.begin();
  std::size_t kept = 0;
  for (std::size_t index = 0; index < first.size(); ++index) {
    if (first[index]) network.edges[kept++] = network.edges[index];
    if (stage != network.stages.end() && stage->edges == index + 1) (stage++)->edges = kept;
  }
  network.edges.resize(kept);
}

}  // namespace

WordNetwork grow_word_network(const Passage& passage, const Sizes& sizes) {
  const graph::Node unseen = passage.vocabulary;
  std::vector<graph::Node> node_of(passage.vocabulary, unseen);
  WordNetwork network;
  graph::Node nodes = 0, previous = 0;
  std::size_t position = passage.start;
  for (std::size_t read = 1; read <= passage.length; ++read) {
    graph::Node& node = node_of[passage.words[position]];
    if (++position == passage.words.size()) position = 0;
    if (node == unseen) node = nodes++;
    if (node != previous) {
      network.edges.push_back({std::min(previous, node), std::max(previous, node)});
    }
    previous = node;
    if (sizes.empty() || nodes != sizes[network.stages.size()]) continue;
    network.stages.push_back({nodes, network.edges.size(), read});
    if (network.stages.size() == sizes.size()) break;
  }
  keep_first_edges(network, nodes);
  return network;
}

std::vector<graph::Edge> whole_network(const Text& text) {
  return grow_word_network({text.words, text.vocabulary.size(), 0, text.words.size()}, {}).edges;
}

Table edge_table(const Text& text) {
  Texts from, to;
  for (const auto& edge : whole_network(text)) {
    from.emplace_back(text.vocabulary[edge.from]);
    to.emplace_back(text.vocabulary[edge.to]);
  }
  return {{{"from_word", std::move(from)}, {"to_word", std::move(to)}}};
}

double heaps_exponent(const Text& text, Range lengths) {
  constexpr std::int64_t lengths_a_decade = 5;
  const std::int64_t last = std::min<std::int64_t>(lengths.to, std::ssize(text.words));
  if (lengths.from >= last) return not_a_number;
  Tally x, y;
  double products = 0;
  graph::Node newest = 0;
  std::int64_t read = 0;
  for (const std::int64_t length : log_spaced_sizes(lengths.from, last, lengths_a_decade)) {
    for (; read < length; ++read) newest = std::max(newest, text.words[read]);
    const double log_words = std::log(length), log_distinct = std::log(newest + 1.0);
    const double offset = log_words - x.centre;
    x.add(log_words);
    y.add(log_distinct);
    products += offset * (log_distinct - y.centre);
  }
  return products / x.squares;
}

}  // namespace netfit::data
