#include "fit/descent.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "fit/space.hpp"

namespace netfit::fit {
namespace {

/// The share of the loss that a full step must promise for the descent to go on.
constexpr double worthwhile_gain = 1e-11;
/// Where no step helps, a promise below this share is put down to rounding.
constexpr double rounding_gain = 1e-6;
constexpr double exact_fit = 1e-20;
/// Tried together, so that a step costs one round trip to the workers.
constexpr std::array<double, 4> damping_factors{1e-2, 1e-1, 1, 10};
constexpr double heaviest_damping = 1e10;

/// The linearised residuals, in columns of unit length, less the coordinates that cannot move.
class Linearisation {
 public:
  Linearisation(Matrix jacobian, const Minimum& at, std::optional<std::size_t> pinned)
      : scaled_(std::move(jacobian)), residuals_(at.residuals), scales_(scaled_.columns()) {
    const Matrix transposed = scaled_.transposed();
    const Vector gradient = transposed * residuals_;
    const Matrix products = transposed * scaled_;
    for (std::size_t i = 0; i < scales_.size(); ++i) {
      const bool held = pinned == i || (at.position[i] <= 0 && gradient[i] > 0) ||
                        (at.position[i] >= 1 && gradient[i] < 0);
      scales_[i] = held || products(i, i) == 0 ? 0 : 1 / std::sqrt(products(i, i));
    }
    scaled_ = scaled_ * Matrix::diagonal(scales_);
    stretch_ = principal_stretch(scaled_);
    pull_ = stretch_.directions.transposed() * (scaled_.transposed() * residuals_);
  }

  Vector step(double damping) const { return Matrix::diagonal(scales_) * scaled_step(damping); }

  double promised_gain() const {
    const Vector change = scaled_ * scaled_step(0);
    return dot(change, change);
  }

 private:
  Vector scaled_step(double damping) const {
    // A direction this flat is only the rounding error of the differences.
    constexpr double flat = 1e-7;
    Vector along(pull_.size());
    for (std::size_t i = 0; i < along.size(); ++i) {
      const double gain = stretch_.gains[i];
      if (gain > flat) along[i] = -pull_[i] / (gain * gain + damping);
    }
    return stretch_.directions * along;
  }

  Matrix scaled_;
  Vector residuals_;
  Vector scales_;
  Stretch stretch_;
  Vector pull_;
};

/// Moves to the best of a few damped steps, if one is better. Adjusts the damping either way.
bool try_steps(const Descent& descent, const Linearisation& linear, double& damping, Minimum& at) {
  std::vector<Vector> positions;
  positions.reserve(damping_factors.size());
  for (const double factor : damping_factors) {
    positions.push_back(clamped_to_cube(displaced(at.position, 1, linear.step(damping * factor))));
  }
  const auto residuals = descent.residuals(positions);
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (residuals[i].empty() || !(norm(residuals[i]) < norm(at.residuals))) continue;
    at = {positions[i], residuals[i]};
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

std::optional<Matrix> jacobian(const Descent& descent, const Vector& position,
                               const Vector& there) {
  std::vector<Vector> probes;
  for (std::size_t i = 0; i < position.size(); ++i) {
    for (const double side : {-1.0, 1.0}) {
      Vector probe = position;
      if (descent.pinned != i) probe[i] += side * descent.step(i, position[i]);
      probes.push_back(clamped_to_cube(probe));
    }
  }
  auto results = descent.residuals(probes);
  for (std::size_t i = 0; i < probes.size(); ++i) {
    if (!results[i].empty()) continue;
    probes[i] = position;
    results[i] = there;
  }
  Matrix derivatives(there.size(), position.size());
  for (std::size_t i = 0; i < position.size(); ++i) {
    if (descent.pinned == i) continue;
    const double width = probes[2 * i + 1][i] - probes[2 * i][i];
    if (width == 0) return std::nullopt;
    for (std::size_t row = 0; row < there.size(); ++row) {
      derivatives(row, i) = (results[2 * i + 1][row] - results[2 * i][row]) / width;
    }
  }
  return derivatives;
}

Minimum descend(const Descent& descent, const Vector& start) {
  std::size_t left = descent.budget;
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
  at.residuals = descent.residuals({start}).front();
  if (at.residuals.empty()) return ended(Status::no_valid_point);

  for (double damping = 1e-4;;) {
    if (!affordable(2 * start.size())) return ended(Status::budget_spent);
    const auto derivatives = jacobian(descent, at.position, at.residuals);
    if (!derivatives) return ended(Status::stalled);
    const Linearisation linear(*derivatives, at, descent.pinned);
    const double loss = dot(at.residuals, at.residuals);
    const double gain = linear.promised_gain() - exact_fit;
    if (gain <= worthwhile_gain * loss) return ended(Status::converged);
    do {
      if (damping > heaviest_damping) {
        return ended(gain <= rounding_gain * loss ? Status::converged : Status::stalled);
      }
      if (!affordable(damping_factors.size())) return ended(Status::budget_spent);
    } while (!try_steps(descent, linear, damping, at));
  }
}

}  // namespace netfit::fit
