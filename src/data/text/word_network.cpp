#include "data/text/word_network.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"

namespace netfit::data {

WordNetwork grow_word_network(const graph::Passage& passage, const Sizes& sizes) {
  graph::WordLinker linker;
  linker.open(passage,
              static_cast<graph::Node>(std::min<std::size_t>(sizes.back(), passage.length)));
  WordNetwork network;
  for (const std::int64_t size : sizes) {
    if (!linker.read_until(static_cast<graph::Node>(size))) break;
    const graph::NetworkView view = linker.view();
    network.stages.push_back({view.nodes, view.edges.size(), linker.words_read()});
  }
  network.edges = linker.take_edges();
  return network;
}

std::vector<graph::Edge> whole_network(const Text& text) {
  graph::WordLinker linker;
  linker.open({text.words, 0, text.words.size()}, text.vocabulary.size());
  linker.read_until(text.vocabulary.size() + 1);
  return linker.take_edges();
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
