#include "models/citations/own_rates.hpp"

#include <fmt/core.h>

#include "models/citations/solver/far_field.hpp"
#include "models/citations/solver/panel.hpp"

namespace netfit::models {
namespace {

/// The general recursion, term by term where a formula may jump and by panels elsewhere.
class OwnRecursion {
 public:
  explicit OwnRecursion(const OwnRates& rates)
      : rates_(rates),
        summer_(rates),
        single_terms_(rates.citation.is_smooth() && rates.death.is_smooth() ? 32 : 1 << 14) {
    summer_.recovery = 2;
  }

  void add_bin(double end, PaperSums& sums) {
    // Within the bins, a formula that may jump is never interpolated.
    if (single_terms_ > 32) single_terms_ = std::max(single_terms_, end);
    while (front_.k < end && front_.reached > 0) advance(end, sums);
  }

  /// Adds all that is left to the sums over k >= 1.
  void add_rest(PaperSums& sums) {
    constexpr int most_spans = 20'000;
    const FarField far(rates_);
    // A formula such as 1 - exp(-1 / k) is only as exact as the 1 in it.
    summer_.noise = 1e-14;
    for (int spans = 0; front_.reached > 0 && front_.k < far.k; ++spans) {
      if (far.is_negligible(front_, sums, 1e-12)) break;
      if (spans == most_spans) {
        far.mark_truncated(front_, sums);
        break;
      }
      advance(far.k, sums);
    }
    if (front_.reached == 0 && citation_rate(rates_, front_.k - 1) == 0) return;
    far.complete(front_, sums);
  }

  /// A cheap look beyond the bins, so that a fit does not settle where the moments will fail.
  bool rates_continue() const {
    for (double k = front_.k; front_.reached > 0 && k < 1e12; k *= 16) {
      if (!is_rate(rates_.citation(k)) || !is_rate(rates_.death(k))) return false;
    }
    return true;
  }

 private:
  void advance(double end, PaperSums& sums) {
    // Narrow panels are more likely to meet a narrow peak.
    summer_.widest = front_.k < 1e4 ? 1 : 8;
    if (front_.k >= single_terms_) summer_.add_span(front_, end, sums);
    while (front_.k < std::min(single_terms_, end) && front_.reached > 0) {
      add_term(rates_, front_, sums);
    }
    if (std::isnan(front_.reached)) rates_.check(front_.k - 1);
  }

  const OwnRates& rates_;
  TailSummer<OwnRates> summer_;
  double single_terms_;
  Front front_;
};

}  // namespace

void OwnRates::check(double k) const {
  for (const auto& [name, rate] : {std::pair("citation", citation(k)), {"death", death(k)}}) {
    if (!is_rate(rate)) refuse_rate(name, rate, fmt::format("k = {}", k));
  }
}

Moments solve_own_rates(const OwnRates& rates, Bounds bounds, bool with_moments,
                        BinnedPapers& out) {
  OwnRecursion recursion(rates);
  PaperSums uncited, cited;
  recursion.add_bin(1, uncited);
  out.live.clear();
  out.dead.clear();
  for (std::size_t bin = 1; bin < bounds.size(); ++bin) {
    PaperSums sums;
    recursion.add_bin(static_cast<double>(bounds[bin]), sums);
    cited.add(sums, 1);
    if (bin == 1) sums.add(uncited, 1);
    out.live.push_back(sums.live);
    out.dead.push_back(sums.dead);
  }
  if (with_moments || !recursion.rates_continue()) recursion.add_rest(cited);
  return moments_of(uncited, cited);
}

std::vector<Rule> live_dead_rules() {
  return {{"citation", {"k"}, "a * (k + k0)", "the rate at which a live paper is cited"},
          {"death", {"k"}, "b / (k + 1)^gamma", "the rate at which a live paper dies"}};
}

}  // namespace netfit::models
