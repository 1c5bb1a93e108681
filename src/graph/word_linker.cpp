#include "graph/word_linker.hpp"

namespace netfit::graph {

void WordLinker::open(const Passage& passage, Node expected_nodes) {
  constexpr double usual_edges_a_node = 3;
  for (const Node word : word_of_) node_of_[word] = unseen;
  word_of_.clear();
  edges_.clear();
  pairs_.reset(expected_nodes, usual_edges_a_node * expected_nodes);
  passage_ = passage;
  read_ = 0;
  previous_ = 0;
}

bool WordLinker::read_until(Node nodes) {
  const auto [words, start, length] = passage_;
  std::size_t read = read_;
  Node previous = previous_;
  for (; word_of_.size() < nodes && read < length; ++read) {
    const std::size_t position = start + read;
    const Node word = words[position < words.size() ? position : position - words.size()];
    if (word >= node_of_.size()) node_of_.resize(std::size_t{word} + 1 + word / 2, unseen);
    Node& node = node_of_[word];
    if (node == unseen) {
      node = static_cast<Node>(word_of_.size());
      word_of_.push_back(word);
    }
    if (node != previous && pairs_.insert(previous, node)) {
      edges_.emplace_back() = {std::min(previous, node), std::max(previous, node)};
    }
    previous = node;
  }
  read_ = read;
  previous_ = previous;
  return word_of_.size() >= nodes;
}

}  // namespace netfit::graph
