// With gamma = 1, a stretch of any width is summed in a few dozen terms.
//
// Let p_k = citation (k + 1), q_k = p_k + k + 1 + b and u_k = R_k / q_k. Then L_k = (k + 1) u_k,
// D_k = b u_k and q_k u_k = p_(k-1) u_(k-1). Newton's series gives u over a stretch of n terms from
// its backward differences d_j at the last one, K, and sums it as C(n, j + 1) d_j. Since p and q
// are quadratics, Leibniz's rule gives
//   p_(K-j-1) d_(j+1) = A_j d_j - B_j d_(j-1),   where with k = K - j
//   A_j = (j + 1) (a k0 + 2 a k) + k + 1 + b   and   B_j = j (1 + a (j + 1)).
// Every d_j is positive, so the sums lose no digits, and their terms end up falling as (n / K)^j.
#pragma once

#include <memory>
#include <span>

#include "core/numbers.hpp"
#include "models/citations/rates.hpp"

namespace netfit::models {

/// The series of four stretches, side by side on any processor, so the bits do not depend on the
/// vector width.
class alignas(32) Series {
 public:
  static constexpr std::size_t lanes = 4, most_at_once = 4;
  using Lanes [[gnu::vector_size(lanes * sizeof(double))]] = double;

  /// What sum() finds: shares of the papers that reach the start of each stretch.
  Lanes live{}, dead{}, passed{};

  /// A stretch is no wider than its first k.
  void set(std::size_t lane, double first, double width) {
    if (first != first_[lane] || width != width_[lane]) base_ = not_a_number;
    first_[lane] = first, width_[lane] = width;
  }

  /// Up to `most_at_once` by turns, since each term waits for the last.
  static void sum(const Rates& rates, std::span<Series> all);

 private:
  /// The part of a term that b does not change. In a grid, b varies fastest.
  struct alignas(32) Step {
    Lanes factor, scale, scaled_b, a_step;
  };

  /// With u_K = 1, `term` is C(n, j + 1) d_j and `moment` is C(n, j + 2) d_j.
  struct Sums {
    Lanes a, term, moment, terms, moments;
    const Step* steps;
  };

  template <std::size_t count = most_at_once>
  static void sum_by_turns(const Rates& rates, std::span<Series> all);
  void start_steps(const Rates& rates);
  void add_steps();
  void add_unexpected_steps();
  void start(const Rates& rates, Sums& sums);
  bool add_terms(std::size_t j, Sums& sums);
  void finish(const Rates& rates, const Sums& sums);

  Lanes first_{}, width_{};
  // Quadratics in j that go on from `steps_` by their differences.
  Lanes least_p_{}, p_{}, p_step_{}, a_step_{}, b_{}, b_step_{};
  double base_ = not_a_number, slope_ = 0;  ///< that `steps_` are for
  std::unique_ptr<Step[]> steps_;
  std::size_t known_steps_ = 0;
  std::size_t used_steps_ = 0;  ///< by the last sum, and so likely by the next
};

}  // namespace netfit::models
