// An unbiased estimate of L from K of the N nodes, drawn uniformly without replacement.
//
// Write a distance as L + a(s) + a(t) + r(s, t), where a is how remote a node is and r is the rest
// (Hoeffding's decomposition). The mean distance from the sample to all nodes errs by about the
// sample's mean of a, and the mean distance within the sample by twice that, plus its mean of r.
// Twice the first less the second is therefore free of a. What is left is a mean over pairs, so
// the error falls as 1/K, not as 1/sqrt(K), and the sample's own pairs give the variance of r.

#include "graph/paths/estimate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "graph/paths/kernels.hpp"
#include "graph/paths/sample_search.hpp"

namespace netfit::graph {
namespace {

/// Most nodes stay out of the sample, so few draws are repeated.
void draw_sample(Node nodes, Random& random, std::span<Node> sample) {
  thread_local std::vector<std::uint8_t> drawn;
  drawn.assign(nodes, 0);
  for (std::size_t count = 0; count < sample.size();) {
    const Node node = sample[count] = static_cast<Node>(random.below(nodes));
    count += 1 - std::exchange(drawn[node], 1);
  }
}

/// The sum over the n (n - 1) ordered pairs.
Distances estimate_of(Node nodes, double k, double to_all, double within) {
  const double n = nodes;
  return {.pairs = std::uint64_t{nodes} * (nodes - 1),
          .estimated = true,
          .estimated_sum = 2 * (n - 1) / k * to_all - (n - 1) * (n - 2) / (k * (k - 1)) * within};
}

/// Whole numbers, so that the order of the searches cannot matter.
struct SampleDistances {
  SampleSums sums;
  std::vector<std::uint64_t> to_sample;  ///< from each member
};

SampleDistances search_from(std::span<const Node> sample, const Adjacency& network,
                            const Visit& visit, int threads) {
  SampleDistances found{.to_sample = std::vector<std::uint64_t>(sample.size())};
  std::vector<SampleSums> batches((sample.size() - 1) / sample_batch_size + 1);
  parallel_for(batches.size(), std::max(threads, 1), [&](std::size_t batch) {
    const std::size_t first = batch * sample_batch_size;
    const std::size_t count = std::min<std::size_t>(sample_batch_size, sample.size() - first);
    batches[batch] = search_sample(network, visit, sample, sample.subspan(first, count),
                                   std::span(found.to_sample).subspan(first, count));
  });
  for (const SampleSums& batch : batches) {
    found.sums.to_all += batch.to_all;
    found.sums.squares_to_sample += batch.squares_to_sample;
  }
  return found;
}

}  // namespace

Distances estimate_from_sample(const Adjacency& network, const Visit& visit, Sampling& sampling,
                               int threads) {
  std::vector<Node> sample(sampling.sources);
  draw_sample(network.nodes(), sampling.random, sample);
  const SampleDistances found = search_from(sample, network, visit, threads);
  const double n = network.nodes();
  const double k = sampling.sources;
  double within = 0;
  double squared_sums = 0;
  for (const std::uint64_t sum : found.to_sample) {
    within += static_cast<double>(sum);
    squared_sums += static_cast<double>(sum) * static_cast<double>(sum);
  }
  const double residual_squares = static_cast<double>(found.sums.squares_to_sample) -
                                  2 * squared_sums / (k - 2) + within * within / (k - 1) / (k - 2);
  const double variance_of_r = std::max(0.0, residual_squares) / (k * (k - 3));
  Distances estimate =
      estimate_of(network.nodes(), k, static_cast<double>(found.sums.to_all), within);
  estimate.variance =
      2 * variance_of_r * ((n - 1) * (n - 2) / (k * (k - 1))) * (n - k) * (n - k - 1);
  return estimate;
}

std::optional<Distances> estimate_roughly(NetworkView network, Random random) {
  if (network.nodes <= 2 * few_sources || network.nodes > most_rough_nodes) return std::nullopt;
  std::array<Node, few_sources> sample;
  draw_sample(network.nodes, random, sample);
  const auto sums = kernels().search_few(network, sample);
  if (!sums) return std::nullopt;
  return estimate_of(network.nodes, few_sources, sums->to_all, sums->within);
}

}  // namespace netfit::graph
