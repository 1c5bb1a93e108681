#pragma once

#include "methods/intervals/area_end.hpp"
#include "methods/optimize/candidate.hpp"

namespace netfit::methods {

/// A candidate whose loss exceeds the allowed rise by this factor is not looked at further.
inline constexpr double hopeless_excess = 12;
/// That of one which only simulation noise keeps in. The intervals span little more than its
/// optimum.
inline constexpr double doubtful_excess = 0.99;

using Ends = std::array<ProfilePoint, 2>;

/// The spread of one candidate's optimum, in its joint unit cube.
struct Spread {
  Vector residuals;
  Matrix jacobian;
  Refitting refitting;
  /// The sandwich G C G', with G the pseudo-inverse of the Jacobian and C the data's covariance,
  /// plus that of the simulation. It holds for any loss, unlike the inverse curvature alone.
  Matrix covariance;
  Vector simulation_errors;
  /// For each coordinate: the multiple of a standard error that holds 95%, what its Profile
  /// needs, and the two ends of its interval, unless the data rule the candidate out.
  Vector quantiles, inflations, scales;
  std::vector<std::optional<Ends>> ends;
  /// With emulators: the two sides of the profile from which those ends come.
  std::vector<std::array<ProfileSide, 2>> sides;
  /// How far its loss lies above the better ones, beyond doubt, over what the data would allow. Its
  /// intervals get what this leaves of 1, so they do not jump when two candidates change places.
  double excess = 0;
};

/// The optimum of one target, or of several that share parameters, and how sure it is.
struct Solution {
  /// Best first. With a random model, those in contention have emulators over their whole
  /// intervals.
  std::vector<Candidate> candidates;
  std::vector<ResidualNoise> noises;  ///< of each part
  ResidualNoise noise;                ///< of all of them, in turn
  /// One for each candidate. Nothing if the model fails all around it.
  std::vector<std::optional<Spread>> spreads;
  /// The largest relative error that simulation leaves in the width of an interval.
  double unsteadiness = 0;

  const Candidate& best() const { return candidates.front(); }
  /// The candidate that reaches furthest to one side, 0 or 1, of a coordinate.
  std::size_t outermost(Index coordinate, int side) const;
  double end(Index coordinate, int side) const;
  Profile profile(evaluate::Evaluator& evaluator, std::size_t candidate, Index coordinate) const;
  /// Where a candidate's loss has risen from its own optimum by this share of what the test allows.
  Ends ends(evaluate::Evaluator& evaluator, std::size_t candidate, Index coordinate,
            double share) const;
};

/// How far one candidate's loss lies above another's, over what the data would allow.
/// `refitting` is its own.
double excess_over(const ResidualNoise& noise, const Refitting& refitting, const Vector& own,
                   const Vector& other);

/// The candidates come best first, and have converged.
Solution solve(evaluate::Evaluator& evaluator, std::vector<Candidate> candidates,
               std::vector<ResidualNoise> noises);

/// Sets the spreads, from the models or their present emulators.
void assess(evaluate::Evaluator& evaluator, Solution& solution);

/// Simulates the regions that the intervals span, until those are steady.
void survey(evaluate::Evaluator& evaluator, Solution& solution);
/// The relative error of a width above which the user is told.
double tolerated_error(const study::FitSettings& settings);
/// The groups of samples in a survey's first round.
std::size_t groups_in_survey(Index dimensions);

}  // namespace netfit::methods
