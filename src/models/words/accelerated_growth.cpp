#include "models/words/accelerated_growth.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "models/words/growth.hpp"

namespace netfit::models {
namespace {

struct PlannedStep {
  std::uint64_t t = 0;
  std::uint64_t inner_edges = 0;
  std::optional<Random> random;  ///< its own stream; none for a chain step
};

/// One network of the rule as it grows.
class Stepper {
 public:
  Stepper(const AcceleratedGrowth& rule, Random random, Growth& growth)
      : growth_(growth),
        links_(static_cast<graph::Node>(rule.m)),
        rewires_(rule.r0 > 0),
        random_(random) {
    laws_.chain_chance.set(rule.p0, -rule.mu);
    laws_.inner_edges.set(rule.c0, rule.alpha);
    laws_.moves.set(rule.r0, rule.rho);
  }

  /// Every step takes two numbers from the stream, whatever it does with them, so nearby parameter
  /// values stay in step on one stream and give similar networks.
  PlannedStep plan() {
    PlannedStep step{.t = ++planned_};
    const bool chain = random_.uniform() < laws_.chain_chance(step.t);
    const std::uint64_t key = random_.next();
    if (!chain) {
      step.inner_edges =
          round_at_random(laws_.inner_edges(step.t), step.random.emplace(key).uniform());
    }
    return step;
  }

  void take(PlannedStep& step) {
    graph::GrowingGraph& network = growth_.network;
    const bool after_chain = std::exchange(after_chain_, !step.random);
    if (!step.random) {
      const graph::Node node = network.add_node();
      network.link(node, node - 1);
      return;
    }
    Random& random = *step.random;
    network.attach_node(links_, after_chain, random);
    if (step.inner_edges > 0) growth_.pairs.add_edges(network, step.inner_edges, random);
    if (!rewires_) return;
    growth_.pairs.rewire(network, round_at_random(laws_.moves(step.t), random.uniform()), random);
  }

  /// In a network too large for the cache, a new node would wait for each neighbour that it reads.
  /// So many steps are planned together, and their neighbours fetched meanwhile.
  void take_batch() {
    std::array<PlannedStep, 64> steps;
    std::uint64_t edges = growth_.network.edges().size();
    for (PlannedStep& step : steps) {
      step = plan();
      if (step.random) growth_.network.prefetch_attachment(links_, edges, *step.random);
      edges += step.random ? links_ + step.inner_edges : 1;
    }
    for (PlannedStep& step : steps) {
      if (growth_.continues()) take(step);
    }
  }

 private:
  struct Laws {
    PowerLaw chain_chance, inner_edges, moves;
  };
  static Laws& laws_of_this_thread() {
    thread_local Laws laws;
    return laws;
  }

  Laws& laws_ = laws_of_this_thread();
  Growth& growth_;
  const graph::Node links_;
  const bool rewires_;
  Random random_;
  std::uint64_t planned_ = 0;
  bool after_chain_ = false;
};

}  // namespace

// Inlining the steps keeps the stream in registers, which small networks gain most from.
[[gnu::flatten]] void AcceleratedGrowth::grow(Random random, Growth& growth) const {
  constexpr std::uint64_t cached_edges = 1 << 15;
  Stepper stepper(*this, random, growth);
  growth.seed_chain(n0);
  while (growth.network.edges().size() < cached_edges && growth.continues()) {
    PlannedStep step = stepper.plan();
    stepper.take(step);
  }
  while (growth.continues()) stepper.take_batch();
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
