#pragma once

#include <cstdint>
#include <vector>

#include "graph/paths/kernels.hpp"
#include "graph/paths/layout.hpp"

namespace netfit::graph {

/// The first levels of a batch, while few rows have any bit: it is then cheaper for those to push
/// their bits than for all to pull.
class Wave {
 public:
  void start(const Layout& layout, Node own_block);
  /// Sources whose first level has just been marked in the rows `before`.
  void add(std::span<const Run> sources);
  bool is_thin() const;
  /// Takes a step; before the first, the rows `after` must be empty. Returns the ordered pairs, of
  /// those that the batch counts, still not reached.
  std::uint64_t push(const Level& level);

 private:
  void reach(Node node);
  void widen_once();

  const Layout* layout_ = nullptr;
  Node own_ = 0;
  std::vector<Node> reached_;
  std::vector<bool> is_reached_;
  std::size_t widened_ = 0;  ///< of `reached_`, those whose neighbours are in it too
  std::size_t reached_ends_ = 0;
};

}  // namespace netfit::graph
