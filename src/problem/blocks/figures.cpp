#include "core/error.hpp"
#include "problem/blocks/blocks.hpp"

namespace netfit::problem {

Blocks blocks_of(const data::Figures& figures, const TargetSettings& settings,
                 const models::Model& model) {
  Blocks all{.papers = settings.papers.value_or(0)};
  const double live = figures.observed_live_fraction;
  all.mean_citations = live * figures.observed_mean_live + (1 - live) * figures.observed_mean_dead;
  for (const auto& [name, value] : {std::pair("observed_live_fraction", live),
                                    std::pair("observed_mean_live", figures.observed_mean_live),
                                    std::pair("observed_mean_dead", figures.observed_mean_dead)}) {
    const auto* output = &needed_output(model, name, "describes citations");
    all.data.push_back({.observed = value, .fitted = true, .terms = {{output}}});
    all.end_block(name, {all.papers > 0 ? Noise::Kind::sampling : Noise::Kind::rounding});
  }
  if (settings.from || settings.to) throw InputError("three figures take no range; leave it out");
  return all;
}

}  // namespace netfit::problem
