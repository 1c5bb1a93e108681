#pragma once

#include <cmath>

#include "models/model.hpp"

// Eqs. 1 and 2 follow one paper through its citations. Having reached k, it is cited again, dies or
// is still live at k in the proportions citation : death : 1. So with R_k the share of all papers
// that reach k,  L_k = R_k / (citation + death + 1),  D_k = death L_k,  R_(k+1) = citation L_k.

namespace netfit::models {

/// A live paper with k citations gains one at the rate `base + slope * k`, and dies at the rate
/// `death / (k + 1)^gamma`. In the paper's terms, a * k0, a and b.
struct Rates {
  double base = 0;
  double slope = 0;
  double death = 0;
  double gamma = 1;
};
using RatesOf = Rates (*)(Values);

Rates live_dead_rates(Values values);

inline double citation_rate(const Rates& rates, double k) { return rates.base + rates.slope * k; }

inline double death_rate(const Rates& rates, double k) {
  return rates.gamma == 1 ? rates.death / (k + 1) : rates.death * std::pow(k + 1, -rates.gamma);
}

/// ln(R_k / R_(k+1)).
double decay_at(const auto& rates, double k) {
  return std::log1p((1 + death_rate(rates, k)) / citation_rate(rates, k));
}

/// A smaller share of the papers counts as none, since subnormal numbers are slow and inexact.
inline constexpr double least_share = 1e-300;

/// Sums over a range of k, as shares of all papers.
struct PaperSums {
  double live = 0, dead = 0;
  double live_citations = 0, dead_citations = 0;

  void add(const PaperSums& other, double factor) {
    live += factor * other.live;
    dead += factor * other.dead;
    live_citations += factor * other.live_citations;
    dead_citations += factor * other.dead_citations;
  }
};

/// How far the recursion has come: a share `reached` of all papers has at least `k` citations.
struct Front {
  double k = 0;
  double reached = 1;
};

/// Takes the recursion one citation further.
void add_term(const auto& rates, Front& front, PaperSums& sums) {
  const double citation = citation_rate(rates, front.k);
  const double death = death_rate(rates, front.k);
  sums.add({1, death, front.k, death * front.k}, front.reached / (citation + death + 1));
  front.reached *= citation / (citation + death + 1);
  if (front.reached < least_share) front.reached = 0;
  ++front.k;
}

}  // namespace netfit::models
