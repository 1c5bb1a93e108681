#include "graph/paths/layout.hpp"

#include <algorithm>

#include "graph/paths/kernels.hpp"

namespace netfit::graph {
namespace {

/// The most that the hubs' tiles can take. They seldom take a quarter of it.
constexpr std::size_t tile_budget_bytes = std::size_t{512} << 20;
constexpr Node least_hub_degree = 8;
constexpr Node no_piece = ~Node{0};

}  // namespace

void Layout::arrange(const Adjacency& network, const Visit& visit) {
  place_hubs(network, 2 * visit.depth[visit.order.back()]);
  find_pieces(network, visit);
  place_pieces(visit);
  sort_blocks();
  renumber(network);
}

void Layout::place_hubs(const Adjacency& network, Node levels) {
  const Node nodes = network.nodes();
  degrees_.resize(nodes);
  for (Node node = 0; node < nodes; ++node) degrees_[node] = network.degree(node);
  rank_by_degree(degrees_, ranks_);
  order_.resize(nodes);
  for (Node node = 0; node < nodes; ++node) order_[ranks_[node]] = node;

  const std::size_t affordable = tile_budget_bytes / sizeof(Row) / nodes / levels;
  hub_blocks_ = 0;
  while (hub_blocks_ < affordable && (hub_blocks_ + 1) * block_size < nodes &&
         degrees_[order_[hub_blocks_ * block_size + block_size / 2]] >= least_hub_degree) {
    ++hub_blocks_;
  }
  hubs_ = hub_blocks_ * block_size;
}

/// Numbers the pieces from the one that reaches furthest from the root.
void Layout::find_pieces(const Adjacency& network, const Visit& visit) {
  pieces_.assign(network.nodes(), no_piece);
  piece_sizes_.clear();
  const auto join = [&](Node node) {
    if (ranks_[node] < hubs_ || pieces_[node] != no_piece) return;
    pieces_[node] = static_cast<Node>(piece_sizes_.size());
    stack_.push_back(node);
  };
  for (auto seed = visit.order.rbegin(); seed != visit.order.rend(); ++seed) {
    Node size = 0;
    for (join(*seed); !stack_.empty(); ++size) {
      const Node node = stack_.back();
      stack_.pop_back();
      for (const Node neighbour : network[node]) join(neighbour);
    }
    if (size > 0) piece_sizes_.push_back(size);
  }
}

/// Large pieces go first, to be dropped soonest. The rest follow by their reach, so that a batch's
/// sources are alike and its rows fill within few levels.
void Layout::place_pieces(const Visit& visit) {
  piece_ends_.resize(piece_sizes_.size());
  Node end = hubs_;
  for (const bool large : {true, false}) {
    for (std::size_t piece = piece_sizes_.size(); piece-- > 0;) {
      if ((piece_sizes_[piece] >= block_size) != large) continue;
      end += piece_sizes_[piece];
      piece_ends_[piece] = end;
    }
  }
  last_blocks_.resize(pieces_.size());
  for (const Node node : visit.order) {
    const Node piece = pieces_[node];
    if (piece == no_piece) continue;
    order_[piece_ends_[piece] - piece_sizes_[piece]--] = node;
    last_blocks_[node] = (piece_ends_[piece] - 1) / block_size;
  }
}

/// Runs of equal degree let the processor predict where each list ends.
void Layout::sort_blocks() {
  numbers_.resize(order_.size());
  for (Node place = 0; place < order_.size(); ++place) numbers_[order_[place]] = place;
  stack_.clear();
  for (Node start = 0; start < order_.size(); start += block_size) stack_.push_back(start);
  for (Node node = 0; node < order_.size(); ++node) order_[ranks_[node]] = node;
  for (const Node node : order_) numbers_[node] = stack_[numbers_[node] / block_size]++;
  for (Node node = 0; node < order_.size(); ++node) order_[numbers_[node]] = node;
  stack_.clear();
}

void Layout::renumber(const Adjacency& network) {
  lists_.starts.resize(network.starts.size());
  lists_.entries.resize(network.entries.size() + lookahead);
  Node* next = lists_.entries.data();
  for (Node node = 0; node < order_.size(); ++node) {
    for (const Node neighbour : network[order_[node]]) *next++ = numbers_[neighbour];
    lists_.starts[node + 1] = next - lists_.entries.data();
  }
}

}  // namespace netfit::graph
