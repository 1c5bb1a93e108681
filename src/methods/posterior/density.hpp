#pragma once

#include <map>

#include "methods/numerics/emulator.hpp"
#include "methods/posterior/likelihood.hpp"
#include "methods/posterior/sampled_space.hpp"

namespace netfit::methods {

/// Beyond this multiple of its region an emulator says nothing, and the density is zero.
inline constexpr double emulated_radius = 2;

/// One target's prior times its likelihood. A thread needs a copy of its own.
class TargetDensity {
 public:
  /// `number` is the target's. Keeps references.
  TargetDensity(const Objective& objective, const SampledSpace& space, std::size_t number);

  /// By combination; a random model has an emulator for each.
  std::map<std::size_t, Likelihood> likelihoods;
  std::map<std::size_t, Emulator> emulators;
  /// Without the emulators, since their chains need no workers.
  void pack(Numbers& task) const;
  void unpack(Row& task);

  /// For chains. A solved model runs on the evaluator's worker, and nothing is allocated.
  double log_at(evaluate::Evaluator& evaluator, const Place& place);
  /// For the method's thread. Empty where the model fails.
  Vector residuals(evaluate::Evaluator& evaluator, const Place& place);

 private:
  void read_cells(Row cells);

  const Objective& objective_;
  const SampledSpace& space_;
  std::size_t number_;
  problem::Target target_;
  Numbers values_, cells_, predicted_;
  Vector searched_, residuals_, white_;
};

}  // namespace netfit::methods
