#include "models/accelerated_growth.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "models/growth.hpp"

namespace netfit::models {
namespace {

struct PlannedStep {
  bool chain = false;
  std::uint64_t inner_edges = 0;
  std::optional<Random> random;  ///< of its own, unless it is a chain step
};

/// Decides the steps in turn. Every step takes two numbers from the stream, whatever it does with
/// them, so nearby parameter values stay in step on one stream and give similar networks.
class StepPlanner {
 public:
  void start(const AcceleratedGrowth& rule, Random random) {
    chain_chance_.set(rule.p0, -rule.mu);
    inner_edges_.set(rule.c0, rule.alpha);
    random_ = random;
    t_ = 0;
  }

  /// In a network too large for the cache, a new node would wait for each neighbour that it reads.
  /// So many steps are planned together, and their neighbours fetched meanwhile.
  std::span<PlannedStep> plan(const graph::GrowingGraph& network, graph::Node links) {
    constexpr std::uint64_t cached_edges = 1 << 15;
    std::uint64_t edges = network.edges().size();
    if (edges < cached_edges) {
      plan_step(steps_.front());
      return std::span(steps_).first(1);
    }
    for (PlannedStep& step : steps_) {
      plan_step(step);
      if (!step.chain) network.prefetch_attachment(links, edges, *step.random);
      edges += step.chain ? 1 : links + step.inner_edges;
    }
    return steps_;
  }

 private:
  void plan_step(PlannedStep& step) {
    step.chain = random_.uniform() < chain_chance_(++t_);
    const std::uint64_t key = random_.next();
    if (step.chain) return;
    step.inner_edges = round_at_random(inner_edges_(t_), step.random.emplace(key).uniform());
  }

  PowerLaw chain_chance_, inner_edges_;
  Random random_{0};
  std::uint64_t t_ = 0;
  std::array<PlannedStep, 64> steps_;
};

}  // namespace

void AcceleratedGrowth::grow(Random random, Growth& growth) const {
  thread_local StepPlanner planner;
  thread_local PowerLaw moves;
  planner.start(*this, random);
  moves.set(r0, rho);
  graph::GrowingGraph& network = growth.network;
  growth.seed_chain(n0);
  const auto links = static_cast<graph::Node>(m);
  std::span<PlannedStep> planned;
  bool after_chain = false;
  for (std::uint64_t t = 1; growth.continues(); ++t, planned = planned.subspan(1)) {
    if (planned.empty()) planned = planner.plan(network, links);
    auto& [chain, inner_edges, step] = planned.front();
    if (chain) {
      const graph::Node node = network.add_node();
      network.link(node, node - 1);
    } else {
      network.attach_node(links, after_chain, *step);
      if (inner_edges > 0) growth.pairs.add_edges(network, inner_edges, *step);
      if (r0 > 0) growth.pairs.rewire(network, round_at_random(moves(t), step->uniform()), *step);
    }
    after_chain = chain;
  }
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
