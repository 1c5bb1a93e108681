#pragma once

#include <cstdint>

#include "models/citations/rates.hpp"
#include "models/citations/solver/block.hpp"

namespace netfit::models {

/// The first few thousand terms of the recursion, from k = 1, summed a block at a time.
class Head {
 public:
  static constexpr std::int64_t end = 1 + 32 * Block::terms;

  /// `reached` is the share of papers that are cited at all.
  Head(const Rates& rates, double reached) : rates_(rates), reached_(reached) {}

  /// Adds the papers from the last call's k up to but without `k`, which is at most `end`.
  void add_papers(std::int64_t k, double& live, double& dead);
  /// Adds the next block, with its citations. Not to be mixed with add_papers().
  void add_block(PaperSums& sums);

  /// Only at the end of a block.
  Front front() const { return {static_cast<double>(done_ + 1), reached_}; }

 private:
  void solve_next_block();

  const Rates& rates_;
  const BlockSolver solve_block_ = block_solver();
  std::size_t done_ = 0;
  double reached_;  ///< at the start of the present run
  Block block_;
};

}  // namespace netfit::models
