#include "graph/word_linker.hpp"

#include <array>

namespace netfit::graph {

void WordLinker::open(const Passage& passage, Node expected_nodes) {
  constexpr double usual_edges_a_node = 6;
  for (const Node word : word_of_) node_of_[word] = unseen;
  word_of_.clear();
  edges_.clear();
  pairs_.reset(expected_nodes, usual_edges_a_node * expected_nodes);
  passage_ = passage;
  read_ = 0;
  previous_ = 0;
}

[[gnu::always_inline]] inline Node WordLinker::node_of(Node word) {
  if (word >= node_of_.size()) [[unlikely]]
    node_of_.resize(std::size_t{word} + 1 + word / 2, unseen);
  Node& node = node_of_[word];
  if (node == unseen) {
    node = static_cast<Node>(word_of_.size());
    word_of_.push_back(word);
  }
  return node;
}

/// Looking a pair up waits for memory, so a batch of them is fetched together.
bool WordLinker::read_until(Node nodes) {
  const auto [words, start, length] = passage_;
  while (word_of_.size() < nodes && read_ < length) {
    std::array<Edge, 64> batch;
    std::size_t count = 0, read = read_;
    Node previous = previous_;
    for (; word_of_.size() < nodes && read < length && count < batch.size(); ++read) {
      const std::size_t position = start + read;
      const Node node =
          node_of(words[position < words.size() ? position : position - words.size()]);
      batch[count] = {std::min(previous, node), std::max(previous, node)};
      pairs_.prefetch(PairSet::key_of(previous, node));
      count += node != previous ? 1 : 0;
      previous = node;
    }
    read_ = read;
    previous_ = previous;
    std::size_t fresh = 0;
    for (const Edge edge : std::span(batch).first(count)) {
      batch[fresh] = edge;
      fresh += pairs_.insert(edge.from, edge.to) ? 1 : 0;
    }
    edges_.insert(edges_.end(), batch.begin(), batch.begin() + static_cast<std::ptrdiff_t>(fresh));
  }
  return word_of_.size() >= nodes;
}

}  // namespace netfit::graph
