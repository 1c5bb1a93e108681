#include "methods/intervals/width_errors.hpp"

namespace netfit::methods {
namespace {

/// One end of a candidate's interval, as a function of the emulators. The other coordinates need no
/// refit, since the loss is level in them.
class End {
 public:
  End(evaluate::Evaluator& evaluator, const Solution& solution, std::size_t index, Index coordinate,
      int side)
      : evaluator_(evaluator),
        solution_(solution),
        spread_(*solution.spreads[index]),
        index_(index),
        coordinate_(coordinate),
        points_(spread_.sides[coordinate][side]),
        own_(solution.candidates[index].start.position),
        best_(solution.best().start.position),
        rises_(rises_in(solution.candidates)),
        place_(place_of(rises_)) {}

  Vector shifts(const std::vector<std::vector<Candidate>>& perturbed) const {
    Vector all(std::ssize(perturbed));
    std::ranges::transform(perturbed, all.begin(), [&](const std::vector<Candidate>& candidates) {
      return place_of(rises_in(candidates)) - place_;
    });
    return all;
  }

  std::vector<Dependence> dependences() const {
    constexpr double step = 1e-3;
    Vector slopes(rises_.size());
    for (Index i = 0; i < rises_.size(); ++i)
      slopes[i] = (place_of(rises_ + step * Vector::Unit(rises_.size(), i)) - place_) / step;
    // An emulator may close a valley that goes on, so the last point counts however high it seems.
    const Index last = std::ssize(points_) - 1;
    slopes[last] = std::copysign(slopes.head(last + 1).lpNorm<Eigen::Infinity>(), slopes[last]);
    std::vector<Dependence> found;
    for (Index i = last; i >= 0; --i) add_rise(index_, own_, points_[i], slopes[i], found);
    add_rise(0, best_, {own_, 0, 0, spread_.refitting}, slopes[last + 1], found);
    return found;
  }

 private:
  double allowed(const Vector& gap, const Refitting& refitting) const {
    return std::pow(spread_.quantiles[coordinate_], 2) * spread_.inflations[coordinate_] *
           variance_along(solution_.noise, gap, refitting);
  }

  /// Over what the test allows: that of each point from the optimum, and last that of the optimum
  /// from the best one.
  Vector rises_in(const std::vector<Candidate>& candidates) const {
    const Vector optimum = candidates[index_].residuals_at(evaluator_, own_);
    Vector rises = Vector::Zero(std::ssize(points_) + 1);
    std::ranges::transform(points_, rises.begin(), [&](const ProfilePoint& point) {
      const Vector there = candidates[index_].residuals_at(evaluator_, point.position);
      return (there.squaredNorm() - optimum.squaredNorm()) /
             allowed(there - optimum, point.refitting);
    });
    rises *= factor_for_slopes(candidates[index_], optimum);
    rises[rises.size() - 1] = excess_over(solution_.noise, spread_.refitting, optimum,
                                          candidates[0].residuals_at(evaluator_, best_));
    return rises;
  }

  /// Other slopes change what refitting absorbs, much alike at all the points.
  double factor_for_slopes(const Candidate& candidate, const Vector& optimum) const {
    const ProfilePoint& middle = points_[points_.size() / 2];
    const Vector there = candidate.residuals_at(evaluator_, middle.position);
    LeastSquares held = candidate.least_squares(evaluator_);
    held.pinned = coordinate_;
    const auto slopes = points_.size() > 1 ? jacobian(held, middle.position, there) : std::nullopt;
    if (!slopes) return 1;
    return allowed(there - optimum, middle.refitting) /
           allowed(there - optimum, {solution_.noise, *slopes, middle.position});
  }

  double place_of(const Vector& rises) const {
    const Index count = rises.size() - 1;
    const double share = 1 - std::min(rises[count], doubtful_excess);
    const double way = points_.back().position[coordinate_] - own_[coordinate_];
    const double reached = end_by_area(rises.head(count) / share);
    // A single point is the end itself, as for linear intervals.
    return way * (count > 1 ? std::min(reached, 1.0) : reached);
  }

  /// For the rise to a point from a position of the candidate `other`.
  void add_rise(std::size_t other, const Vector& from, const ProfilePoint& to, double slope,
                std::vector<Dependence>& found) const {
    const Vector higher = solution_.candidates[index_].residuals_at(evaluator_, to.position),
                 lower = solution_.candidates[other].residuals_at(evaluator_, from);
    const double factor = slope / allowed(higher - lower, to.refitting);
    if (!std::isnormal(factor)) return;
    const Vector turn = (higher.squaredNorm() - lower.squaredNorm()) *
                        variance_gradient(solution_.noise, higher - lower, to.refitting);
    found.push_back({index_, to.position, factor * (2 * higher - turn)});
    found.push_back({other, from, factor * (turn - 2 * lower)});
  }

  evaluate::Evaluator& evaluator_;
  const Solution& solution_;
  const Spread& spread_;
  const std::size_t index_;
  const Index coordinate_;
  const ProfileSide& points_;
  const Vector &own_, &best_;
  // Without any perturbation.
  const Vector rises_;
  const double place_;
};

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
  WidthErrors errors{0};
  for (Index i = 0; i < spans.size(); ++i) {
    const double width = solution.end(i, 1) - solution.end(i, 0);
    if (!(width > 0)) continue;
    // The relative change of the width with each end: on the scale, and in the plain value.
    const Eigen::Array2d scaled = Eigen::Array2d::Constant(1 / width),
                         plain = spans[i] > 0
                                     ? Eigen::Array2d(spans[i] / std::expm1(spans[i] * width),
                                                      -spans[i] / std::expm1(-spans[i] * width))
                                     : scaled;
    std::array<Vector, 2> outermost;
    for (std::size_t index = 0; index < solution.spreads.size(); ++index) {
      const auto& spread = solution.spreads[index];
      for (int side = 0; side < 2 && spread && spread->ends[i]; ++side) {
        const End end(evaluator, solution, index, i, side);
        const Vector shifts = end.shifts(perturbed);
        if (index == solution.outermost(i, side)) outermost[side] = shifts;
        // An inner end counts as far as two standard errors would take it beyond the outermost.
        const double within =
            std::abs((*spread->ends[i])[side].position[i] - solution.end(i, side));
        const double weight = std::max(scaled[side], plain[side]);
        EndError& found =
            errors.ends.emplace_back(EndError{weight * std::fdim(shifts.norm(), within / 2)});
        if (found.error > 0) found.dependences = end.dependences();
        for (Dependence& each : found.dependences) each.gradient *= weight;
        errors.largest = std::max(errors.largest, found.error);
      }
    }
    for (const Eigen::Array2d& weights : {scaled, plain}) {
      errors.largest =
          std::max(errors.largest, (weights[1] * outermost[1] - weights[0] * outermost[0]).norm());
    }
  }
  return errors;
}

}  // namespace netfit::methods
