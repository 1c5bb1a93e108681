#include "graph/paths/layout.hpp"

#include <cstring>
#include <numeric>
#include <ranges>
#include <utility>

#include "graph/paths/depths.hpp"

namespace netfit::graph {
namespace {

/// The most that the hubs' tiles can take. They seldom take a quarter of it.
constexpr std::size_t tile_budget_bytes = std::size_t{512} << 20;

/// Near this degree, pulling a row costs as much as saving and transposing it. It rises as the
/// tiles outgrow the cache, and where few batches share their cost.
Node least_hub_degree(Node block, Node nodes) { return 12 + 4 * block + 192 * block_size / nodes; }

constexpr Node no_piece = ~Node{0};
constexpr Node among_hubs = no_piece - 1;

}  // namespace

/// A counting sort of the nodes that are no hubs. Equal keys stay in the order of falling degree.
void Layout::sort_others(Node keys, const auto& key_of) {
  const auto nodes = static_cast<Node>(depths_.size());
  std::vector<Node> places(keys);
  for (Node old = hubs_; old < nodes; ++old) ++places[key_of(old)];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), Node{0});
  sorted_.resize(nodes - hubs_);
  for (Node old = hubs_; old < nodes; ++old) sorted_[places[key_of(old)]++] = old;
}

void Layout::arrange(Adjacency& network, const Visit& visit) {
  choose_hubs(network, 2 * visit.deepest());
  find_half_depths(network, visit, depths_);
  const Node deepest = 2 * visit.deepest();
  sort_others(deepest + 1, [&](Node old) { return deepest - depths_[old]; });
  find_pieces(network);
  place_pieces();
  sort_others(2 * (deepest + 1),
              [&](Node old) { return depths_[old] + (is_lone(old) ? deepest + 1 : 0); });
  sort_within_blocks();
  find_runs(network);
  renumber(network);
}

void Layout::choose_hubs(const Adjacency& network, Node most_levels) {
  const Node nodes = network.nodes();
  const std::size_t affordable_blocks = tile_budget_bytes / sizeof(Row) / nodes / most_levels;
  hubs_ = 0;
  while (hub_blocks() < affordable_blocks && hubs_ + block_size < nodes &&
         network.degree(hubs_ + block_size / 2) >= least_hub_degree(hub_blocks(), nodes)) {
    hubs_ += block_size;
  }
}

/// Numbers the pieces from the one with the deepest node.
void Layout::find_pieces(const Adjacency& network) {
  piece_of_.assign(network.nodes(), no_piece);
  std::fill_n(piece_of_.begin(), hubs_, among_hubs);
  pieces_.clear();
  if (hubs_ == 0) {
    std::ranges::fill(piece_of_, 0);
    pieces_.push_back({.size = network.nodes()});
    return;
  }
  make_room(queue_, network.nodes());
  Node* const piece_of = piece_of_.data();
  for (const Node seed : sorted_) {
    if (piece_of[seed] != no_piece) continue;
    const auto piece = static_cast<Node>(pieces_.size());
    Node* end = queue_.data();
    piece_of[*end++ = seed] = piece;
    for (const Node* next = queue_.data(); next != end; ++next) {
      for (const Node neighbour : network[*next]) {
        // A branch would be a toss-up.
        const Node known = piece_of[neighbour];
        *end = neighbour;
        end += known == no_piece ? 1 : 0;
        piece_of[neighbour] = known == no_piece ? piece : known;
      }
    }
    pieces_.push_back({.size = static_cast<Node>(end - queue_.data())});
  }
}

/// Large pieces go first, to be dropped soonest. The rest follow by their reach, so that a batch's
/// sources are alike and its rows fill within few levels. Within a piece the deepest nodes go
/// first, since paths between shallower ones seldom lead through them.
void Layout::place_pieces() {
  Node placed = hubs_;
  for (const bool large : {true, false}) {
    for (Piece& piece : std::views::reverse(pieces_)) {
      if ((piece.size >= block_size) != large) continue;
      piece.end = placed;
      placed += piece.size;
    }
  }
  order_.resize(piece_of_.size());
  std::iota(order_.begin(), order_.end(), 0);
  numbers_ = order_;
  for (const Node node : sorted_) {
    numbers_[node] = pieces_[piece_of_[node]].end++;
    order_[numbers_[node]] = node;
  }
}

/// By depth and then by degree, with the lone nodes last, so that runs are long.
void Layout::sort_within_blocks() {
  const auto nodes = static_cast<Node>(order_.size());
  blocks_.clear();
  for (Node first = 0; first < nodes; first += block_size) {
    const Node last = std::min(first + block_size, nodes) - 1;
    blocks_.push_back({.last_piece = piece_of_[order_[last]], .next_number = first});
  }
  for (const Node old : sorted_) {
    numbers_[old] = blocks_[numbers_[old] / block_size].next_number++;
    order_[numbers_[old]] = old;
  }
}

void Layout::find_runs(const Adjacency& network) {
  runs_.clear();
  for (Node node = 0; node < order_.size(); ++node) {
    const Node old = order_[node];
    const Run own{.first = node,
                  .degree = std::min(network.degree(old), Run::long_list),
                  .depth = depths_[old],
                  .lone = is_lone(old)};
    Block& block = blocks_[node / block_size];
    if (block.runs == 0) block.first_run = static_cast<Node>(runs_.size());
    if (block.runs == 0 || own.degree != runs_.back().degree || own.depth != runs_.back().depth ||
        own.lone != runs_.back().lone) {
      runs_.push_back(own);
      ++block.runs;
      block.deepest = std::max(block.deepest, own.depth);
    }
    ++runs_.back().count;
  }
}

/// The hubs keep their numbers, so their long lists stay where they are. The others move from the
/// back, a part at a time, since a copy of all would nearly double the lists' memory.
void Layout::renumber(Adjacency& network) {
  constexpr std::uint32_t parts = 8, least_part = 1 << 18;
  const std::uint32_t part = std::max(network.ends() / parts, least_part);
  const auto offset_of = [numbers = numbers_.data()](Node old) { return numbers[old] * row_words; };
  Node* const entries = network.entries.data();
  std::vector<std::uint32_t>& starts = moved_.starts;
  starts.assign(network.starts.begin(), network.starts.begin() + hubs_ + 1);
  for (const Node old : std::span(order_).subspan(hubs_))
    starts.push_back(starts.back() + network.degree(old));
  const auto list_of = [&](Node node) {
    return std::span(entries + network.starts[order_[node]], moved_.degree(node));
  };
  for (Node end = network.nodes(), first = end; end > hubs_; end = first) {
    while (first > hubs_ && starts[end] - starts[first] < part) --first;
    make_room(moved_.entries, starts[end] - starts[first]);
    auto next = moved_.entries.begin();
    for (Node node = first; node < end; ++node)
      next = std::ranges::transform(list_of(node), next, offset_of).out;
    // The lists that have yet to move close the gaps.
    for (Node old = hubs_, start = starts[hubs_]; start < starts[first]; ++old) {
      if (numbers_[old] >= first) continue;
      const auto list = list_of(numbers_[old]);
      std::memmove(entries + start, list.data(), list.size_bytes());
      network.starts[old] = std::exchange(start, start + moved_.degree(numbers_[old]));
    }
    std::copy(moved_.entries.begin(), next, entries + starts[first]);
  }
  const std::span hub_entries(entries, starts[hubs_]);
#pragma GCC unroll 4
  for (Node& entry : hub_entries) entry = offset_of(entry);
  network.starts.swap(starts);
  lists_ = &network;
}

}  // namespace netfit::graph
