#pragma once

#include "methods/optimize/allocation.hpp"
#include "methods/optimize/start.hpp"

namespace netfit::methods {

/// Where some of a round's points lie, in a target's own cube, and what each may cost.
struct Focus {
  Vector centre;
  double radius = 1;  ///< as a share of the region's
  Allocation allocation;
  double microseconds = 0;
};

/// One target's share of a candidate.
struct Part {
  const Objective* objective = nullptr;
  std::size_t combination = 0;
  /// Where each coordinate of the target's own cube lies in the joint one.
  std::vector<Index> coordinates;

  // For a random model: where it is simulated next, and what has been found.
  Region region;
  std::optional<Allocation> allocation;
  std::vector<Sample> samples;
  std::size_t groups = 0;
  std::optional<Emulator> emulator;

  Vector local(const Vector& joint) const;
  Numbers values(const Vector& joint) const {
    return objective->space.values(combination, local(joint));
  }

  /// Simulates so many groups of points in the region, and regresses the emulator on all that lie
  /// near it. False, with the emulator as it was, if too few of them have a result.
  bool sample(evaluate::Evaluator& evaluator, Purpose purpose, Precision precision,
              std::size_t count, Start& log);
  /// The same with a point at each focus in every group.
  bool sample(evaluate::Evaluator& evaluator, Purpose purpose, const std::vector<Focus>& foci,
              std::size_t count, Start& log);
  /// With the costs at a position, and the scatter that the samples around it show.
  Allocation allocation_at(const Vector& position) const;
  /// The samples that the emulator rests on.
  std::vector<Sample> nearby_samples() const;
};

/// An optimum of one target, or of several that share parameters, for one choice of listed values.
/// It moves in the joint unit cube, which has one coordinate for a shared parameter and one for
/// each target's own. Its residuals are those of the parts in turn.
struct Candidate {
  Candidate(const std::vector<const Objective*>& objectives,
            const std::vector<std::size_t>& combinations);

  std::vector<Part> parts;
  /// Its `best` holds the joint loss, and its log the first target's points.
  Start start;
  std::size_t number = 0;  ///< of that start in its search

  Index residual_count() const;
  bool is_emulated() const { return parts.front().emulator.has_value(); }
  /// How far out a position lies in the emulators' regions, whose rims are at 1.
  double radius_of(const Vector& position) const;

  /// The models' residuals, or else their emulators', with a further residual for each that grows
  /// steeply beyond `radius`. The candidate must outlive it. `seen` is as in exact_least_squares().
  LeastSquares least_squares(evaluate::Evaluator& evaluator, double radius = infinity,
                             const std::function<void(const Part&, Evaluation&)>& seen = {}) const;
  Vector residuals_at(evaluate::Evaluator& evaluator, const Vector& position) const {
    return least_squares(evaluator).residuals({position})[0];
  }
  /// With each emulator perturbed, and no samples; see Emulator::perturbed().
  Candidate perturbed(std::size_t which) const;
};

/// How far beyond its rim an emulator is trusted.
inline constexpr double trusted_radius = 1.25;
/// Samples in a group share random numbers, which sharpens the slopes; changing them between
/// groups averages the level.
inline constexpr std::size_t group_size = 4;

}  // namespace netfit::methods
