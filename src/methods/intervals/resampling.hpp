#pragma once

#include "methods/intervals/solution.hpp"

namespace netfit::methods {

/// The best candidate refitted to data that are drawn again: a model that is not random on the
/// workers, and a random one on its emulators. A refit that failed has an infinite loss.
struct Refit {
  Vector position;
  double loss = infinity;
};
std::vector<Refit> bootstrap(evaluate::Evaluator& evaluator, const Solution& solution,
                             std::size_t count);
evaluate::Routine bootstrap_routine(const std::vector<const Objective*>& objectives);

/// Histograms are drawn from the fitted model, so their refits repeat the bias of the loss.
bool draws_counts(const Objective& objective);

/// Points that spread as the estimate does, for predictions. Refits where those are cheap.
std::vector<Vector> draws_of(evaluate::Evaluator& evaluator, const Solution& solution);

/// Evenly spaced points of a coordinate's profile, from a little beyond each end of its interval.
std::vector<ProfilePoint> profile_points(evaluate::Evaluator& evaluator, const Solution& solution,
                                         Index coordinate);

}  // namespace netfit::methods
