#include "graph/paths/layout.hpp"

#include <ranges>

#include "graph/paths/kernels.hpp"

namespace netfit::graph {
namespace {

/// The most that the hubs' tiles can take. They seldom take a quarter of it.
constexpr std::size_t tile_budget_bytes = std::size_t{512} << 20;

/// Near this degree, pulling a row costs as much as saving and transposing it. It rises as the
/// tiles outgrow the cache.
Node least_hub_degree(Node block) { return 8 + 2 * block; }

constexpr Node no_piece = ~Node{0};
constexpr Node among_hubs = no_piece - 1;

}  // namespace

void Layout::arrange(const Adjacency& network, const Visit& visit) {
  choose_hubs(network, 2 * visit.depth[visit.order.back()]);
  find_pieces(network, visit);
  place_pieces(visit);
  sort_within_blocks();
  renumber(network);
}

void Layout::choose_hubs(const Adjacency& network, Node most_levels) {
  const Node nodes = network.nodes();
  degrees_.resize(nodes);
  for (Node node = 0; node < nodes; ++node) degrees_[node] = network.degree(node);
  rank_by_degree(degrees_, numbers_);
  by_degree_.resize(nodes);
  for (Node node = 0; node < nodes; ++node) by_degree_[numbers_[node]] = node;

  const std::size_t affordable_blocks = tile_budget_bytes / sizeof(Row) / nodes / most_levels;
  hubs_ = 0;
  while (hub_blocks() < affordable_blocks && hubs_ + block_size < nodes &&
         degrees_[by_degree_[hubs_ + block_size / 2]] >= least_hub_degree(hub_blocks())) {
    hubs_ += block_size;
  }
}

/// Numbers the pieces from the one that reaches furthest from the root.
void Layout::find_pieces(const Adjacency& network, const Visit& visit) {
  piece_of_.assign(network.nodes(), no_piece);
  for (Node hub = 0; hub < hubs_; ++hub) piece_of_[by_degree_[hub]] = among_hubs;
  pieces_.clear();
  const auto join = [&](Node node) {
    if (piece_of_[node] != no_piece) return;
    piece_of_[node] = static_cast<Node>(pieces_.size());
    stack_.push_back(node);
  };
  for (const Node seed : std::views::reverse(visit.order)) {
    Node size = 0;
    for (join(seed); !stack_.empty(); ++size) {
      const Node node = stack_.back();
      stack_.pop_back();
      for (const Node neighbour : network[node]) join(neighbour);
    }
    if (size > 0) pieces_.push_back({.size = size});
  }
}

/// Large pieces go first, to be dropped soonest. The rest follow by their reach, so that a batch's
/// sources are alike and its rows fill within few levels.
void Layout::place_pieces(const Visit& visit) {
  Node placed = hubs_;
  for (const bool large : {true, false}) {
    for (Piece& piece : std::views::reverse(pieces_)) {
      if ((piece.size >= block_size) != large) continue;
      piece.end = placed;
      placed += piece.size;
    }
  }
  order_ = by_degree_;
  for (const Node node : visit.order) {
    if (piece_of_[node] == among_hubs) continue;
    numbers_[node] = pieces_[piece_of_[node]].end++;
    order_[numbers_[node]] = node;
  }
}

/// Runs of equal degree let the processor predict where each list ends.
void Layout::sort_within_blocks() {
  const auto nodes = static_cast<Node>(order_.size());
  blocks_.clear();
  for (Node first = 0; first < nodes; first += block_size) {
    const Node last = std::min(first + block_size, nodes) - 1;
    blocks_.push_back({.last_piece = piece_of_[order_[last]], .next_number = first});
  }
  for (const bool lone : {false, true}) {
    for (Block& block : blocks_) block.first_lone = block.next_number;
    for (const Node node : by_degree_) {
      const Node piece = piece_of_[node];
      if ((piece != among_hubs && pieces_[piece].size == 1) != lone) continue;
      numbers_[node] = blocks_[numbers_[node] / block_size].next_number++;
      order_[numbers_[node]] = node;
    }
  }
}

void Layout::renumber(const Adjacency& network) {
  lists_.starts.resize(network.starts.size());
  lists_.entries.resize(network.entries.size() + lookahead);
  Node* next = lists_.entries.data();
  for (Node node = 0; node < order_.size(); ++node) {
    for (const Node neighbour : network[order_[node]]) *next++ = numbers_[neighbour] * row_words;
    lists_.starts[node + 1] = static_cast<std::uint32_t>(next - lists_.entries.data());
  }
}

}  // namespace netfit::graph
