// A breadth-first search from up to 128 sources at once, with a bit for each. It needs no layout.
//
// Why it is fast:
// - Each source waits until its wave would reach the central node together with the others'. The
//   waves then cross the hubs, where most edges are, within about three levels.
// - A level pushes from the nodes that have just gained bits if those have few edges, and otherwise
//   pulls into the nodes that still lack some.

#include "graph/paths/sample_search.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace netfit::graph {
namespace {

using SourceBits = std::uint64_t __attribute__((vector_size(sample_batch_size / 8)));

bool any_source(SourceBits bits) { return (bits[0] | bits[1]) != 0; }

/// Without a popcount instruction in the baseline, std::popcount would be a call for each word.
std::uint64_t count_sources(SourceBits bits) {
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  bits = (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f;
  return (bits[0] + bits[1]) * 0x0101010101010101 >> 56;
}

SourceBits bit_of_source(std::size_t source) {
  SourceBits bits{};
  bits[source / 64] = std::uint64_t{1} << source % 64;
  return bits;
}

/// The nodes that gain bits at one level, each once, with those bits.
struct Arrivals {
  std::vector<Node> nodes;
  std::vector<SourceBits> bits;
  Node count = 0;

  void clear(Node most) {
    count = 0;
    make_room(nodes, std::size_t{most} + 1);
    make_room(bits, std::size_t{most} + 1);
  }
};

class SampleSearch {
 public:
  SampleSums search(const Adjacency& network, const Visit& visit, std::span<const Node> sample,
                    std::span<const Node> sources, std::span<std::uint64_t> to_sample) {
    prepare(network, visit, sources, sample.size());
    SampleSums sums;
    std::uint64_t missing = std::uint64_t{network.nodes()} * sources.size();
    for (Node level = 0; missing > 0; ++level) {
      step(level);
      for (std::size_t source = 0; source < sources.size(); ++source) {
        if (delays_[source] == level) arrive(sources[source], bit_of_source(source));
      }
      missing -= take_arrivals();
      sums.to_all += missing;
      sums.squares_to_sample += look_at_sample(sample, level, to_sample);
    }
    for (const Node delay : delays_) sums.to_all -= std::uint64_t{delay} * network.nodes();
    return sums;
  }

 private:
  void prepare(const Adjacency& network, const Visit& visit, std::span<const Node> sources,
               std::size_t sample_size) {
    network_ = &network;
    depths_ = visit.depth;
    deepest_ = 0;
    for (const Node source : sources) deepest_ = std::max(deepest_, visit.depth[source]);
    delays_.clear();
    SourceBits spare = ~SourceBits{};
    for (const Node source : sources) {
      spare ^= bit_of_source(delays_.size());
      delays_.push_back(deepest_ - visit.depth[source]);
    }
    reserve_in_huge_pages(reached_, network.nodes());
    reached_.assign(network.nodes(), spare);
    sample_reached_.assign(sample_size, spare);
    open_.resize(network.nodes());
    std::iota(open_.begin(), open_.end(), 0);
    make_room(places_, network.nodes());
    last_.clear(network.nodes());
    next_.clear(network.nodes());
    open_ends_ = network.ends();
    last_ends_ = 0;
  }

  void step(Node level) {
    constexpr std::uint64_t pulls_for_a_push = 16;
    if (last_ends_ * pulls_for_a_push < open_ends_) {
      push();
    } else {
      pull(level);
    }
  }

  void arrive(Node node, SourceBits bits) {
    Node& place = places_[node];
    if (place >= next_.count || next_.nodes[place] != node) {
      place = next_.count++;
      next_.nodes[place] = node;
      next_.bits[place] = SourceBits{};
    }
    next_.bits[place] |= bits;
  }

  void push() {
    for (Node index = 0; index < last_.count; ++index) {
      const SourceBits bits = last_.bits[index];
      for (const Node neighbour : (*network_)[last_.nodes[index]]) {
        const SourceBits gained = bits & ~reached_[neighbour];
        if (any_source(gained)) arrive(neighbour, gained);
      }
    }
  }

  /// Stops early once the union is full.
  SourceBits unite(SourceBits bits, std::span<const Node> list) const {
    constexpr std::size_t rows_between_checks = 8;
    const SourceBits* const reached = reached_.data();
    for (; list.size() > rows_between_checks; list = list.subspan(rows_between_checks)) {
      for (const Node node : list.first<rows_between_checks>()) bits |= reached[node];
      if (!any_source(~bits)) return bits;
    }
    for (const Node& node : list) {
      __builtin_prefetch(reached + (&node)[lookahead]);
      bits |= reached[node];
    }
    return bits;
  }

  void pull(Node level) {
    std::size_t kept = 0;
    Node count = 0;
    for (const Node node : open_) {
      const SourceBits before = reached_[node];
      if (!any_source(~before)) continue;
      // By now every wave has had the time to come by way of the central node.
      const bool surely_full = deepest_ + depths_[node] <= level;
      const SourceBits after = surely_full ? ~SourceBits{} : unite(before, (*network_)[node]);
      places_[node] = count;
      next_.nodes[count] = node;
      next_.bits[count] = after ^ before;
      count += any_source(after ^ before) ? 1 : 0;
      open_[kept] = node;
      kept += any_source(~after) ? 1 : 0;
    }
    next_.count = count;
    open_.resize(kept);
  }

  /// Returns the number of new bits.
  std::uint64_t take_arrivals() {
    std::swap(last_, next_);
    next_.count = 0;
    std::uint64_t gained = 0;
    std::uint64_t ends = 0;
    std::uint64_t closed_ends = 0;
    for (Node index = 0; index < last_.count; ++index) {
      const Node node = last_.nodes[index];
      const SourceBits bits = last_.bits[index];
      const Node degree = network_->degree(node);
      gained += count_sources(bits);
      ends += degree;
      closed_ends += any_source(~(reached_[node] |= bits)) ? 0 : degree;
    }
    last_ends_ = ends;
    open_ends_ -= closed_ends;
    return gained;
  }

  /// Returns the squares of the distances that end at this level.
  DistanceSum look_at_sample(std::span<const Node> sample, Node level,
                             std::span<std::uint64_t> to_sample) {
    DistanceSum squares = 0;
    for (std::size_t member = 0; member < sample.size(); ++member) {
      const SourceBits gained = reached_[sample[member]] ^ sample_reached_[member];
      sample_reached_[member] ^= gained;
      for (const int word : {0, 1}) {
        for (std::uint64_t bits = gained[word]; bits != 0; bits &= bits - 1) {
          const int source = 64 * word + std::countr_zero(bits);
          const std::uint64_t distance = level - delays_[source];
          to_sample[source] += distance;
          squares += distance * distance;
        }
      }
    }
    return squares;
  }

  const Adjacency* network_ = nullptr;
  std::span<const Node> depths_;
  Node deepest_ = 0;  ///< of the sources
  std::vector<Node> delays_;
  std::vector<SourceBits> reached_;  ///< a short batch's spare bits count as reached
  std::vector<SourceBits> sample_reached_;
  std::vector<Node> open_;    ///< holds every node that lacks a bit
  std::vector<Node> places_;  ///< of each node in `next_`, if it is there
  Arrivals last_;
  Arrivals next_;
  std::uint64_t open_ends_ = 0;
  std::uint64_t last_ends_ = 0;
};

}  // namespace

SampleSums search_sample(const Adjacency& network, const Visit& visit, std::span<const Node> sample,
                         std::span<const Node> sources, std::span<std::uint64_t> to_sample) {
  thread_local SampleSearch search;
  return search.search(network, visit, sample, sources, to_sample);
}

}  // namespace netfit::graph
