// Papers do not interact: a paper's chances depend only on its own citations and on the number of
// papers present. So each is followed alone, from event to event, on a stream of its own. Cost
// follows the events, and a paper's history does not depend on where the simulation stops.

#include <algorithm>
#include <stdexcept>

#include "models/citations.hpp"
#include "models/parameters.hpp"
#include "models/rates.hpp"

namespace netfit::models {
namespace {

/// The first time from `time` on at which an event with the chance min(1, rate / time) happens, or
/// any time from `end` on if none does before. The chance only falls, so a geometric wait at the
/// present chance is thinned to the later one.
double next_event(double time, double rate, double end, Random& random) {
  if (rate >= time) return time;
  while (time < end) {
    const double wait = std::floor(std::log(1 - random.uniform()) / std::log1p(-rate / time));
    if (random.uniform() * (time + wait) < time) return time + wait;
    time += wait + 1;
  }
  return end;
}

/// Time is the number of papers present, which is also the number of the next paper. Calls
/// `visit(time, cited)` for each event before `size`; a paper that is not cited dies.
template <class Visit>
void follow_paper(const Rates& rates, std::int64_t paper, std::int64_t size, Random random,
                  const Visit& visit) {
  const auto end = static_cast<double>(size);
  auto time = static_cast<double>(paper + 1);
  for (double k = 0;; ++k, ++time) {
    const double citation = citation_rate(rates, k);
    const double rate = citation + death_rate(rates, k);
    time = next_event(time, rate, end, random);
    if (time >= end) return;
    const bool cited = random.uniform() * rate < citation;
    visit(static_cast<std::int64_t>(time), cited);
    if (!cited) return;
  }
}

void count_paper(Census& census, std::size_t citations, bool live) {
  if (census.live.size() <= citations) {
    census.live.resize(citations + 1);
    census.dead.resize(citations + 1);
  }
  ++(live ? census.live : census.dead)[citations];
}

/// The stationary mean, with each paper's citations capped at the number of papers.
Cost live_dead_sim_cost(Values values, std::int64_t size) {
  constexpr double span_growth = 0.25;
  constexpr double negligible = 1e-6;
  const Rates rates = live_dead_rates(values);
  const auto papers = static_cast<double>(size);
  double mean = 0;
  for (Front front; front.k < papers && front.reached * papers > negligible * mean;) {
    const double span = std::min(std::floor(span_growth * front.k) + 1, papers - front.k);
    const double decay = decay_at(rates, front.k + (span - 1) / 2);
    mean += front.reached * -std::expm1(-span * decay) / std::expm1(decay);
    front = {front.k + span, front.reached * std::exp(-span * decay)};
  }
  const double citations = papers * std::min(mean, (papers - 1) / 2);
  return {citations, std::max(0.0, papers - citations), "more papers than edges"};
}

Rates simulated_rates(const Model& model, Values values) {
  if (model.family != Family::citations || !model.stochastic) {
    throw std::logic_error(model.name + " simulates no citations");
  }
  return model.rules.rates(values);
}

}  // namespace

std::vector<Census> simulate_citations(const Model& model, Values values, Random random,
                                       std::span<const std::int64_t> sizes) {
  const Rates rates = simulated_rates(model, values);
  std::vector<Census> censuses(sizes.size());
  std::size_t first = 0;
  for (std::int64_t paper = 0; !sizes.empty() && paper < sizes.back(); ++paper) {
    while (sizes[first] <= paper) ++first;
    std::size_t next = first;
    std::size_t citations = 0;
    bool live = true;
    const auto count_up_to = [&](std::int64_t time) {
      while (next < sizes.size() && sizes[next] <= time) {
        count_paper(censuses[next++], citations, live);
      }
    };
    follow_paper(rates, paper, sizes.back(), Random(random.next()), [&](auto time, bool cited) {
      count_up_to(time);
      citations += cited ? 1 : 0;
      live = cited;
    });
    count_up_to(sizes.back());
  }
  return censuses;
}

std::vector<Citation> citation_network(const Model& model, Values values, Random random,
                                       std::int64_t size) {
  const Rates rates = simulated_rates(model, values);
  std::vector<Citation> citations;
  for (std::uint32_t paper = 0; paper < size; ++paper) {
    follow_paper(rates, paper, size, Random(random.next()), [&](auto time, bool cited) {
      if (cited) citations.push_back({static_cast<std::uint32_t>(time), paper});
    });
  }
  std::sort(citations.begin(), citations.end());
  return citations;
}

Model live_dead_sim_model() {
  return {.name = "live-dead-sim",
          .summary = "live-dead, simulated paper by paper",
          .family = Family::citations,
          .stochastic = true,
          .parameters = parameter::of_live_dead(),
          .rules = {.cost = live_dead_sim_cost, .rates = live_dead_rates}};
}

}  // namespace netfit::models
