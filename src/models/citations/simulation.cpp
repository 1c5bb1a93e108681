// Papers do not interact: a paper's chances depend only on its own citations and on the number of
// papers present. So each is followed alone, from event to event, on a stream of its own. Cost
// follows the events, and a paper's history does not depend on where the simulation stops.

#include "models/citations/simulation.hpp"

#include <algorithm>

#include "models/citations/own_rates.hpp"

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

/// The rates of citation and of any event, for each k that some paper has reached.
template <class AnyRates>
class EventRates {
 public:
  explicit EventRates(const AnyRates& rates) : rates_(rates) {}

  std::pair<double, double> at(std::size_t citations) {
    if (citations < known_.size()) return known_[citations];
    const auto k = static_cast<double>(citations);
    if constexpr (std::is_same_v<AnyRates, OwnRates>) rates_.check(k);
    const double citation = citation_rate(rates_, k);
    return known_.emplace_back(citation, citation + death_rate(rates_, k));
  }

 private:
  const AnyRates& rates_;
  std::vector<std::pair<double, double>> known_;
};

/// Time is the number of papers present, which is also the number of the next paper. Calls
/// `visit(time, cited)` for each event before `end`; a paper that is not cited dies.
void follow_paper(auto& rates, double paper, double end, Random random, const auto& visit) {
  double time = paper + 1;
  for (std::size_t k = 0;; ++k, ++time) {
    const auto [citation, rate] = rates.at(k);
    time = next_event(time, rate, end, random);
    if (time >= end) return;
    const bool cited = random.uniform() * rate < citation;
    visit(time, cited);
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

}  // namespace

template <class AnyRates>
std::vector<Census> simulate_citations(const AnyRates& rates, Random random,
                                       std::span<const double> sizes) {
  std::vector<Census> censuses(sizes.size());
  EventRates events(rates);
  std::size_t first = 0;
  for (double paper = 0; !sizes.empty() && paper < sizes.back(); ++paper) {
    while (sizes[first] <= paper) ++first;
    std::size_t next = first;
    std::size_t citations = 0;
    bool live = true;
    const auto count_up_to = [&](double time) {
      while (next < sizes.size() && sizes[next] <= time) {
        count_paper(censuses[next++], citations, live);
      }
    };
    follow_paper(events, paper, sizes.back(), Random(random.next()), [&](auto time, bool cited) {
      count_up_to(time);
      citations += cited ? 1 : 0;
      live = cited;
    });
    count_up_to(sizes.back());
  }
  return censuses;
}

template <class AnyRates>
std::vector<graph::Edge> citation_network(const AnyRates& rates, Random random, std::int64_t size) {
  std::vector<graph::Edge> citations;
  EventRates events(rates);
  for (std::uint32_t paper = 0; paper < size; ++paper) {
    follow_paper(events, paper, static_cast<double>(size), Random(random.next()),
                 [&](auto time, bool cited) {
                   if (cited) citations.push_back({static_cast<std::uint32_t>(time), paper});
                 });
  }
  std::ranges::sort(citations, {}, [](graph::Edge link) { return std::pair(link.from, link.to); });
  return citations;
}

template <class AnyRates>
Cost simulation_cost(const AnyRates& rates, double papers) {
  constexpr double span_growth = 0.25;
  constexpr double negligible = 1e-6;
  double mean = 0;
  for (Front front; front.k < papers && front.reached * papers > negligible * mean;) {
    const double span = std::min(std::floor(span_growth * front.k) + 1, papers - front.k);
    const double decay = decay_at(rates, front.k + (span - 1) / 2);
    if (std::isnan(decay)) break;
    mean += front.reached * -std::expm1(-span * decay) / std::expm1(decay);
    front = {front.k + span, front.reached * std::exp(-span * decay)};
  }
  const double citations = papers * std::min(mean, (papers - 1) / 2);
  return {citations, std::max(0.0, papers - citations), "more papers than edges",
          0.2 + 0.01 * papers + 0.05 * citations};
}

template std::vector<Census> simulate_citations(const Rates&, Random, std::span<const double>);
template std::vector<graph::Edge> citation_network(const Rates&, Random, std::int64_t);
template Cost simulation_cost(const Rates&, double);
template std::vector<Census> simulate_citations(const OwnRates&, Random, std::span<const double>);
template std::vector<graph::Edge> citation_network(const OwnRates&, Random, std::int64_t);
template Cost simulation_cost(const OwnRates&, double);

}  // namespace netfit::models
