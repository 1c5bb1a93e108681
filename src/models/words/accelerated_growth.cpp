#include "models/words/accelerated_growth.hpp"

#include <algorithm>
#include <cmath>

#include "models/words/stepper.hpp"

namespace netfit::models {
namespace {

struct PowerLaws {
  PowerLaw chain_chance, inner_edges, moves;
  void check(std::uint64_t /*t*/) const {}
};

}  // namespace

// Inlining the steps keeps the stream in registers, which small networks gain most from.
[[gnu::flatten]] void AcceleratedGrowth::grow(Random random, Growth& growth) const {
  thread_local PowerLaws laws;
  laws.chain_chance.set(p0, -mu);
  laws.inner_edges.set(c0, alpha);
  laws.moves.set(r0, rho);
  ByDegree draws{growth};
  growth.seed_chain(n0);
  Stepper(m, r0 > 0, laws, draws, random, growth).run();
}

/// Eq. 5, summed over spans of steps that lengthen geometrically, and held below the complete
/// network after each: edges that did not fit are never made up for.
Cost AcceleratedGrowth::cost(std::int64_t size) const {
  constexpr double spans_for_each_doubling = 8;
  const double steps = static_cast<double>(size) - n0;
  if (steps <= 0) return {.edges = static_cast<double>(size - 1)};
  const auto complete = [&](double t) { return (n0 + t) * (n0 + t - 1) / 2; };
  const double spans = std::ceil(spans_for_each_doubling * std::log2(2 * steps + 1));
  const double ratio = std::pow(2 * steps + 1, 1 / spans);
  const double chain_factor = std::pow(ratio, -mu);
  const double inner_factor = std::pow(ratio, alpha);
  double start = 0.5;
  double chain = p0 * std::pow(start * (1 + ratio) / 2, -mu);
  double inner = c0 * std::pow(start * (1 + ratio) / 2, alpha);
  double edges = n0 - 1;
  for (int span = 0; span < spans; ++span) {
    const double end = start * ratio;
    const double added = 1 + std::max(0.0, 1 - chain) * (m - 1 + inner);
    edges = std::min(edges + (end - start) * added, complete(end - 0.5));
    start = end;
    chain *= chain_factor;
    inner *= inner_factor;
  }
  if (r0 > 0) {
    return {edges, r0 * std::pow(steps + 0.5, rho + 1) / (rho + 1), "rewiring moves"};
  }
  // Where nearly every step is a chain step, a single other one can dwarf the mean.
  const bool only_chain = p0 * std::pow(steps, -mu) >= 1;
  const double one_step = only_chain ? 0 : std::min(c0 * std::pow(steps, alpha), complete(steps));
  return {edges, std::max(0.0, one_step - edges), "more that a single step can add"};
}

}  // namespace netfit::models
