#pragma once

#include <array>
#include <optional>
#include <utility>

#include "models/words/growth.hpp"

namespace netfit::models {

/// The draws of the built-in models: every node by its degree.
struct ByDegree {
  void add_chain_node() const {
    const graph::Node node = growth.network.add_node();
    growth.network.link(node, node - 1);
  }
  void attach_node(graph::Node links, bool to_previous, Random& random) const {
    growth.network.attach_node(links, to_previous, random);
  }
  void add_edges(std::uint64_t count, Random& random) const {
    growth.pairs.add_edges(growth.network, count, random);
  }
  void rewire(std::uint64_t moves, Random& random) const {
    growth.pairs.rewire(growth.network, moves, random);
  }

  Growth& growth;
};

/// One network of accelerated growth, from its seed on. `Laws` gives chain_chance(t),
/// inner_edges(t) and moves(t), and check(t) throws if step t cannot be taken. `Draws` is as
/// ByDegree.
template <class Laws, class Draws>
class Stepper {
 public:
  Stepper(double m, bool rewires, Laws& laws, Draws& draws, Random random, Growth& growth)
      : laws_(laws),
        draws_(draws),
        growth_(growth),
        links_(static_cast<graph::Node>(m)),
        rewires_(rewires),
        random_(random) {}

  void run() {
    constexpr std::uint64_t cached_edges = 1 << 15;
    while (growth_.network.edges().size() < cached_edges && growth_.continues()) {
      PlannedStep step = plan();
      take(step);
    }
    while (growth_.continues()) take_batch();
  }

 private:
  struct PlannedStep {
    std::uint64_t t = 0;
    double chain_chance = 0;
    std::uint64_t inner_edges = 0;
    std::optional<Random> random;  ///< its own stream; none for a chain step
  };

  /// Every step takes two numbers from the stream, whatever it does with them, so nearby parameter
  /// values stay in step on one stream and give similar networks.
  PlannedStep plan() {
    PlannedStep step{.t = ++planned_};
    step.chain_chance = laws_.chain_chance(step.t);
    const bool chain = random_.uniform() < step.chain_chance;
    const std::uint64_t key = random_.next();
    if (!chain) {
      step.inner_edges =
          round_at_random(laws_.inner_edges(step.t), step.random.emplace(key).uniform());
    }
    return step;
  }

  void take(PlannedStep& step) {
    laws_.check(step.t);
    growth_.note_step(step.random.has_value(), step.chain_chance);
    const bool after_chain = std::exchange(after_chain_, !step.random);
    if (!step.random) return draws_.add_chain_node();
    Random& random = *step.random;
    draws_.attach_node(links_, after_chain, random);
    if (step.inner_edges > 0) draws_.add_edges(step.inner_edges, random);
    if (rewires_) draws_.rewire(round_at_random(laws_.moves(step.t), random.uniform()), random);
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

  Laws& laws_;
  Draws& draws_;
  Growth& growth_;
  const graph::Node links_;
  const bool rewires_;
  Random random_;
  std::uint64_t planned_ = 0;
  bool after_chain_ = false;
};

}  // namespace netfit::models
