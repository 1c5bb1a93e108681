#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "methods/numerics/linear_algebra.hpp"

namespace netfit::methods {

/// Why a search ended. Only a passed test of the optimum counts as convergence.
enum class Status { converged, budget_spent, stalled, no_valid_point, tasks_failed, unfinished };
std::string_view name_of(Status status);

/// The residuals at each of some positions in the unit cube; empty where the model fails.
using Residuals = std::function<std::vector<Vector>(const std::vector<Vector>& positions)>;

/// For residuals that are quick, and so need not be asked for together.
Residuals one_by_one(std::function<Vector(const Vector&)> residuals);

struct LeastSquares {
  Residuals residuals;
  /// The step for differences along a coordinate, given its value.
  std::function<double(Index, double)> step = [](Index, double) { return 1e-5; };
  /// A coordinate that stays where it starts, as in a profile.
  std::optional<Index> pinned;
  std::size_t budget = 2000;  ///< evaluations
  /// A gain in the loss that is not worth a step.
  double negligible_gain = 1e-20;
};

struct Minimum {
  Vector position;
  Vector residuals;  ///< empty if the start failed
  Status status = Status::stalled;
  Matrix jacobian;  ///< the last that was taken

  double loss() const;
};

/// Damped Gauss-Newton steps within the unit cube. NLopt has no least-squares method, and its
/// derivative-free ones report success on NaN and beside bounds; this finishes their work, and
/// says `converged` only where the linearised residuals promise no further gain.
Minimum descend(const LeastSquares& problem, const Vector& start);

/// The derivatives of `problem.residuals`, one column for each coordinate, by central differences
/// where both sides can be evaluated. Nothing if neither side of some coordinate can.
std::optional<Matrix> jacobian(const LeastSquares& problem, const Vector& position,
                               const Vector& there);

}  // namespace netfit::methods
