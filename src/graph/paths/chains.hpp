#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/adjacency.hpp"
#include "graph/paths/trees.hpp"

namespace netfit::graph {

/// The core of a network, as junctions and the chains of degree-2 nodes that join them. Each node
/// of the core is a member of one chain, a junction too. A ring is given one junction.
class Chains {
 public:
  struct Member {
    Node weight;  ///< as in Trees
    Node height;
  };
  struct Chain {
    Node start = 0;  ///< junctions, numbered from 0
    Node end = 0;
    Node length = 0;
    Node first_place = 0;  ///< the first member's steps from the start, 0 or 1
    Node first_member = 0;
    Node members = 0;
  };

  /// For a connected network with a cycle.
  Chains(const Adjacency& network, const Trees& trees);

  /// Those that have members, the one with most first.
  std::span<const Chain> chains() const { return chains_; }
  std::span<const Member> members_of(const Chain& chain) const {
    return std::span(members_).subspan(chain.first_member, chain.members);
  }
  /// For each junction, those at the other ends of its chains.
  const Adjacency& junctions() const { return junctions_; }
  /// Of the chain behind each entry of junctions().
  std::span<const Node> lengths() const { return lengths_; }

 private:
  std::vector<Chain> chains_;
  std::vector<Member> members_;
  Adjacency junctions_;
  std::vector<Node> lengths_;
};

}  // namespace netfit::graph
