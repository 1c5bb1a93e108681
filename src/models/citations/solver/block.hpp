#pragma once

#include <array>
#include <cstddef>

#include "models/citations/rates.hpp"

namespace netfit::models {

/// 128 consecutive terms of the recursion, as 8 runs of 16. Each run is relative to the share that
/// reaches its first term, so the runs are independent and fill the lanes of a vector. Every lane
/// does the same operations on any processor, so the bits do not depend on the vector width.
struct alignas(64) Block {
  static constexpr std::size_t runs = 8;
  static constexpr std::size_t run_length = 16;
  static constexpr std::size_t terms = runs * run_length;
  using Lanes = std::array<double, runs>;
  using Terms = std::array<Lanes, run_length>;  ///< [step][run]

  Terms live_terms, dead_terms;
  Lanes live, dead;                      ///< the sums of each run
  Lanes live_citations, dead_citations;  ///< the same, weighted by k
  Lanes passed;                          ///< the share that reaches the next run
};

/// Fills the block that starts at `first_k`. `death_shape` holds (k + 1)^-gamma for its terms.
using BlockSolver = void (*)(const Rates& rates, double first_k, const Block::Terms& death_shape,
                             Block& block);

/// The one for graph::vector_path().
BlockSolver block_solver();

}  // namespace netfit::models
