#include "methods/intervals/width_errors.hpp"

namespace netfit::methods {
namespace {

/// How far one end moves under each perturbation of the emulators. The other coordinates need no
/// refit, since the loss is level in them.
Vector shifts_of_end(evaluate::Evaluator& evaluator, const Solution& solution,
                     const std::vector<std::vector<Candidate>>& perturbed, Index i, int side) {
  constexpr double step_back = 0.15, least_slope = 0.5;
  const std::size_t index = solution.outermost(i, side);
  const Spread& spread = *solution.spreads[index];
  const Start& own = solution.candidates[index].start;
  const ProfilePoint& end = (*spread.ends[i])[side];
  Vector shifts = Vector::Zero(std::ssize(perturbed));
  if (end.position[i] <= 0 || end.position[i] >= 1) return shifts;
  // The share that the position takes of what the test allows.
  const auto taken = [&](const std::vector<Candidate>& candidates, const Vector& position) {
    const auto residuals = [&](std::size_t which, const Vector& at) {
      return candidates[which].least_squares(evaluator).residuals({at})[0];
    };
    const Vector there = residuals(index, position), optimum = residuals(index, own.position);
    return (there.squaredNorm() - optimum.squaredNorm()) /
               (std::pow(spread.quantiles[i], 2) * spread.inflations[i] *
                variance_along(solution.noise, there - optimum)) +
           excess_over(solution.noise, optimum, residuals(0, solution.best().start.position));
  };
  const double level = taken(solution.candidates, end.position);
  const ProfilePoint inner = solution.profile(evaluator, index, i)
                                 .at(end.position + step_back * (own.position - end.position));
  // A profile may level off, and noise then moves its end far more than a parabola's.
  const double slope = std::fmax((level - taken(solution.candidates, inner.position)) / step_back,
                                 least_slope * (1 - spread.excess));
  for (Index which = 0; which < shifts.size(); ++which) {
    const double rise = taken(perturbed[which], end.position) - level;
    shifts[which] = std::isnan(rise) ? 0 : rise / slope * (own.position[i] - end.position[i]);
  }
  return shifts;
}

/// The change of a value's logarithm over its whole range; 0 on a linear scale.
Vector logarithmic_spans(const Candidate& candidate) {
  Vector spans(candidate.start.position.size());
  for (const Part& part : candidate.parts) {
    const Space& space = part.objective->space;
    for (Index i = 0; i < space.dimensions(); ++i) {
      const study::Range& range = space.range(space.free()[i]);
      spans[part.coordinates[i]] = range.log ? std::log(range.to / range.from) : 0;
    }
  }
  return spans;
}

}  // namespace

WidthErrors width_errors(evaluate::Evaluator& evaluator, const Solution& solution) {
  std::vector<std::vector<Candidate>> perturbed(Emulator::perturbations);
  for (std::size_t which = 0; which < perturbed.size(); ++which) {
    for (const Candidate& candidate : solution.candidates)
      perturbed[which].push_back(candidate.perturbed(which));
  }
  const Vector spans = logarithmic_spans(solution.best());
  WidthErrors errors{0, Matrix::Zero(spans.size(), 2)};
  for (Index i = 0; i < spans.size(); ++i) {
    const double width = solution.end(i, 1) - solution.end(i, 0);
    if (!(width > 0)) continue;
    const Vector low = shifts_of_end(evaluator, solution, perturbed, i, 0),
                 high = shifts_of_end(evaluator, solution, perturbed, i, 1);
    const auto count = [&](double low_weight, double high_weight) {
      errors.largest = std::max(errors.largest, (high_weight * high - low_weight * low).norm());
      errors.by_end(i, 0) = std::max(errors.by_end(i, 0), low_weight * low.norm());
      errors.by_end(i, 1) = std::max(errors.by_end(i, 1), high_weight * high.norm());
    };
    count(1 / width, 1 / width);
    if (spans[i] > 0)
      count(spans[i] / std::expm1(spans[i] * width), -spans[i] / std::expm1(-spans[i] * width));
  }
  return errors;
}

}  // namespace netfit::methods
