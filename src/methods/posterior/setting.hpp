#pragma once

#include "methods/fit/outcome.hpp"
#include "methods/posterior/density.hpp"

namespace netfit::methods {

/// What the posterior takes over from the fit of one target.
struct TargetSetting {
  /// Every target must have its uncertainty. Keeps references.
  TargetSetting(const Outcomes& outcomes, std::size_t target, const SampledSpace& sampled);

  const Objective& objective;
  const SampledSpace& space;
  ResidualNoise noise;
  /// The optima that the search found, best first.
  std::vector<Place> found;
  /// By combination: the simulations behind a random model's emulators.
  std::map<std::size_t, Part> parts;
  TargetDensity density;
  /// The peaks of the density that hold some of its mass, heaviest first.
  std::vector<Component> peaks;

  /// Sets the density and its peaks. With `alone`, the target shares nothing, so its peaks can be
  /// climbed and weighed. Leaves none if the model fails around every optimum.
  void prepare(evaluate::Evaluator& evaluator, bool alone);
};

}  // namespace netfit::methods
