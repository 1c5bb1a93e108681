#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graph/edge.hpp"

namespace netfit::graph {

/// The numbers are stored in journals: only ever append.
enum class Observable {
  aspl,
  edges,
  diameter,
  clustering,
  transitivity,
  max_degree,
  assortativity,
  degrees,  ///< the degree distribution, the only one that is not a single number
};

std::string_view name_of(Observable observable);
/// Throws InputError with a suggestion.
Observable observable_named(std::string_view name);
/// A list such as `aspl,edges`, or `all` for every single-number observable. Throws InputError.
std::vector<Observable> parse_observables(std::string_view list);

struct Measurements {
  /// One value for each observable asked for, in that order; NaN for `degrees`.
  std::vector<double> values;
  /// Over ordered pairs. Set with `aspl` or `diameter`.
  std::uint64_t distance_sum = 0;
  std::uint64_t unreachable_pairs = 0;
  /// The number of nodes of each degree. Set with `degrees`.
  std::vector<std::uint64_t> degree_counts;
};

/// Computes only what is asked for. The result does not depend on `threads` or the vector path.
Measurements measure(NetworkView network, std::span<const Observable> wanted, int threads = 1);

/// The vector instructions in use, such as "AVX2".
std::string vector_path();

}  // namespace netfit::graph
