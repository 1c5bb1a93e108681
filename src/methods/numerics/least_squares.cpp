#include "methods/numerics/least_squares.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "core/numbers.hpp"

namespace netfit::methods {
namespace {

/// The share of the loss that a full step must promise for the descent to go on.
constexpr double worthwhile_gain = 1e-11;
/// Where no step helps, a promise below this share is put down to rounding.
constexpr double rounding_gain = 1e-6;
/// Tried together, so that a step costs one round trip to the workers.
constexpr std::array<double, 4> damping_factors{1e-2, 1e-1, 1, 10};
constexpr double heaviest_damping = 1e10;

/// The linearised residuals, in columns of unit length, less the coordinates that cannot move.
class Linearisation {
 public:
  Linearisation(const Matrix& jacobian, const Minimum& at, std::optional<Index> pinned)
      : scales_(jacobian.colwise().norm()) {
    const Vector gradient = jacobian.transpose() * at.residuals;
    for (Index i = 0; i < scales_.size(); ++i) {
      const bool held = pinned == i || (at.position[i] <= 0 && gradient[i] > 0) ||
                        (at.position[i] >= 1 && gradient[i] < 0);
      scales_[i] = held || scales_[i] == 0 ? 0 : 1 / scales_[i];
    }
    svd_ = svd_of(jacobian * scales_.asDiagonal());
    pull_ = svd_.directions.transpose() * scales_.cwiseProduct(gradient);
  }

  Vector step(double damping) const {
    return scales_.cwiseProduct(svd_.directions * along(damping));
  }
  double promised_gain() const { return svd_.singular_values.cwiseProduct(along(0)).squaredNorm(); }

 private:
  Vector along(double damping) const {
    // A direction this flat is only the rounding error of the differences.
    constexpr double flat = 1e-7;
    const auto values = svd_.singular_values.array();
    return (values > flat).select(-pull_.array() / (values * values + damping), 0);
  }

  Vector scales_;
  Svd svd_;
  Vector pull_;
};

/// Moves to the best of a few damped steps, if one is better. Adjusts the damping either way.
bool try_steps(const LeastSquares& problem, const Linearisation& linear, double& damping,
               Minimum& at) {
  std::vector<Vector> positions;
  positions.reserve(damping_factors.size());
  for (const double factor : damping_factors) {
    positions.push_back(clamped_to_cube(at.position + linear.step(damping * factor)));
  }
  const auto residuals = problem.residuals(positions);
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (!(Minimum{{}, residuals[i]}.loss() < at.loss())) continue;
    std::tie(at.position, at.residuals) = std::tie(positions[i], residuals[i]);
    best = i;
  }
  damping = std::max(1e-16, damping * (best ? damping_factors[*best] : 1e4));
  return best.has_value();
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 6> names{"converged",      "budget_spent", "stalled",
                                                  "no_valid_point", "tasks_failed", "unfinished"};
  return names[static_cast<std::size_t>(status)];
}

double Minimum::loss() const { return residuals.size() == 0 ? infinity : residuals.squaredNorm(); }

Residuals one_by_one(std::function<Vector(const Vector&)> residuals) {
  return [each = std::move(residuals)](std::vector<Vector> positions) {
    for (Vector& position : positions) position = each(position);
    return positions;
  };
}

std::optional<Matrix> jacobian(const LeastSquares& problem, const Vector& position,
                               const Vector& there) {
  std::vector<Vector> probes;
  for (Index i = 0; i < position.size(); ++i) {
    for (const double side : {-1.0, 1.0}) {
      Vector probe = position;
      if (problem.pinned != i) probe[i] += side * problem.step(i, position[i]);
      probes.push_back(clamped_to_cube(probe));
    }
  }
  auto results = problem.residuals(probes);
  for (std::size_t i = 0; i < probes.size(); ++i) {
    if (results[i].size() > 0) continue;
    probes[i] = position;
    results[i] = there;
  }
  Matrix derivatives = Matrix::Zero(there.size(), position.size());
  for (Index i = 0; i < position.size(); ++i) {
    if (problem.pinned == i) continue;
    const double width = probes[2 * i + 1][i] - probes[2 * i][i];
    if (width == 0) return std::nullopt;
    derivatives.col(i) = (results[2 * i + 1] - results[2 * i]) / width;
  }
  return derivatives;
}

Minimum descend(const LeastSquares& problem, const Vector& start) {
  std::size_t left = problem.budget;
  const auto affordable = [&](std::size_t evaluations) {
    if (evaluations > left) return false;
    left -= evaluations;
    return true;
  };
  Minimum at{start};
  const auto ended = [&](Status status) {
    at.status = status;
    return at;
  };
  if (!affordable(1)) return ended(Status::budget_spent);
  at.residuals = problem.residuals({start}).front();
  if (at.residuals.size() == 0) return ended(Status::no_valid_point);

  for (double damping = 1e-4;;) {
    if (!affordable(2 * start.size())) return ended(Status::budget_spent);
    const auto derivatives = jacobian(problem, at.position, at.residuals);
    if (!derivatives) return ended(Status::stalled);
    at.jacobian = *derivatives;
    const Linearisation linear(at.jacobian, at, problem.pinned);
    const double loss = at.loss();
    const double gain = linear.promised_gain() - problem.negligible_gain;
    if (gain <= worthwhile_gain * loss) return ended(Status::converged);
    do {
      if (damping > heaviest_damping) {
        return ended(gain <= rounding_gain * loss ? Status::converged : Status::stalled);
      }
      if (!affordable(damping_factors.size())) return ended(Status::budget_spent);
    } while (!try_steps(problem, linear, damping, at));
  }
}

}  // namespace netfit::methods
