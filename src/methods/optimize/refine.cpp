#include "methods/optimize/refine.hpp"

#include <atomic>

#include "evaluate/side_by_side.hpp"

namespace netfit::methods {
namespace {

constexpr double first_radius = 0.08;
/// In units of the region: an optimum this near its centre lies well within it.
constexpr double inner_radius = 0.7;
/// A round that promises less than this share of the loss has found the floor of a flat valley.
constexpr double flat_gain = 0.02;
/// A step that gains more than this share is checked by another round, even if it is short.
constexpr double modest_gain = 0.1;
constexpr double least_trust = 0.02;
constexpr double recovered_trust = 0.6;

/// The longest axis along a direction of the unit cube. Wide ranges need a short one for a
/// polynomial to hold; in narrow ranges that would show nothing but noise.
double longest_axis(const Space& space, const Vector& position, Vector direction) {
  constexpr double change_in_logarithm = 0.8;
  constexpr double relative_change = 0.3;
  for (Index i = 0; i < direction.size(); ++i) {
    const study::Range& range = space.range(space.free()[i]);
    const double width = range.to - range.from;
    const double value = std::max(std::abs(space.value(space.free()[i], position[i])), 0.1 * width);
    direction[i] *= range.log ? std::log(range.to / range.from) / change_in_logarithm
                              : width / (relative_change * value);
  }
  return std::clamp(1 / direction.norm(), 0.2, 0.6);
}

class Refiner {
 public:
  Refiner(evaluate::Evaluator& evaluator, Candidate& candidate)
      : evaluator_(evaluator),
        candidate_(candidate),
        parts_(candidate.parts),
        start_(candidate.start),
        logs_(parts_.size()) {}

  Status run() {
    each_part([&](Part& part, Start&) {
      part.region = Region::ball(part.local(start_.position), first_radius);
      part.allocation =
          Allocation::measured({*part.objective, evaluator_}, part.values(start_.position));
    });
    const std::size_t groups = groups_in_round(std::ssize(parts_[0].coordinates));
    for (bool settled = false; !settled;) {
      if (trust_ < least_trust) return Status::stalled;
      if (start_.evaluations + groups * group_size > budget_of(*parts_[0].objective)) {
        return blocked_ ? Status::stalled : Status::budget_spent;
      }
      std::atomic<bool> sampled = true;
      each_part([&](Part& part, Start& log) {
        if (!part.sample(evaluator_, Purpose::refine, precision::refine, groups, log))
          sampled = false;
      });
      ++rounds_;
      settled = sampled ? advance() : retreat();
    }
    return Status::converged;
  }

 private:
  void each_part(const std::function<void(Part&, Start&)>& work) {
    evaluate::side_by_side(parts_.size(),
                           [&](std::size_t i) { work(parts_[i], i == 0 ? start_ : logs_[i]); });
  }

  /// The model fails in too much of the region.
  bool retreat() {
    trust_ /= 2;
    blocked_ = true;
    for (Part& part : parts_)
      part.region = Region::ball(part.local(start_.position), trust_ * first_radius);
    return false;
  }

  /// What a fresh simulation of the emulators' optimum shows.
  struct Check {
    double loss = 0, noise = 0;
    double miss = 0;  ///< the squared distance from the emulators' residuals
    std::string problem;
  };

  Check check(const Vector& position) {
    std::vector<Check> checks(parts_.size());
    each_part([&](Part& part, Start& log) {
      const Sampling sampling =
          part.allocation->sampling({Purpose::ranking, rounds_}, precision::refine);
      const Evaluation there =
          Predictor{*part.objective, evaluator_}.evaluate({part.values(position), sampling});
      log.note("refine", there);
      checks[&part - parts_.data()] = {
          there.loss, part.allocation->noise(sampling),
          there.failed()
              ? 0
              : (there.residuals - part.emulator->residuals(part.local(position))).squaredNorm(),
          there.problem};
    });
    Check all;
    for (const Check& one : checks) {
      all = {all.loss + one.loss, all.noise + one.noise, all.miss + one.miss,
             all.problem.empty() ? one.problem : all.problem};
    }
    return all;
  }

  bool advance() {
    const LeastSquares problem = candidate_.least_squares(evaluator_, trusted_radius);
    const double before = problem.residuals({start_.position}).front().squaredNorm();
    const Minimum optimum = descend(problem, start_.position);
    const double loss = optimum.loss(), gain = before - loss;
    const auto [measured, noise, miss, obstacle] = check(optimum.position);
    const bool faithful = miss < 5 * noise + 0.1 * loss;
    if (!obstacle.empty()) {
      // The emulator leads where the model fails, so this is no optimum that we can vouch for.
      start_.obstacle = obstacle;
      blocked_ = true;
    } else if (faithful || measured < before) {
      start_.move_to(optimum.position,
                     {parts_[0].values(optimum.position), faithful ? loss : measured});
    }
    const bool inside = candidate_.radius_of(optimum.position) < inner_radius &&
                        gain < modest_gain * loss + 0.5 * noise;
    // Any slope looks flat in a region that has shrunk.
    const bool flat = gain / trust_ < flat_gain * loss + 0.1 * noise;
    blocked_ = !obstacle.empty() || (blocked_ && trust_ < recovered_trust);
    trust_ = faithful && obstacle.empty() ? std::min(1.0, 1.3 * trust_) : 0.6 * trust_;
    for (Part& part : parts_) reshape(part);
    // The first region is a mere ball, too small to see along a valley.
    return faithful && !blocked_ && rounds_ > 1 && (inside || flat);
  }

  /// Each axis is just long enough for the residuals to change by several times their noise.
  void reshape(Part& part) const {
    const Vector position = part.local(start_.position);
    const Vector residuals = part.emulator->residuals(position);
    part.allocation = part.allocation_at(position);
    const double noise = part.allocation->noise(part.allocation->sampling({}, precision::refine));
    const double reach = std::max({2 * std::sqrt(noise), 0.7 * residuals.norm(), 1e-6});
    const Svd svd = svd_of(part.emulator->jacobian(position));
    Matrix axes = svd.directions;
    for (Index i = 0; i < axes.cols(); ++i) {
      const double longest = longest_axis(part.objective->space, position, axes.col(i));
      axes.col(i) *= trust_ * std::min(longest, reach / svd.singular_values[i]);
    }
    part.region = Region(position, axes);
  }

  evaluate::Evaluator& evaluator_;
  Candidate& candidate_;
  std::vector<Part>& parts_;
  Start& start_;
  std::vector<Start> logs_;  ///< of the further targets, which are not shown
  /// Shrinks the region where a polynomial does not describe it.
  double trust_ = 1;
  /// Failing points have shrunk the region. Until it has grown back, noise could pass for an
  /// optimum.
  bool blocked_ = false;
  std::size_t rounds_ = 0;
};

}  // namespace

std::size_t groups_in_round(Index dimensions) { return std::max<Index>(dimensions + 1, 2); }

void refine(evaluate::Evaluator& evaluator, Candidate& candidate) {
  candidate.start.status = Refiner(evaluator, candidate).run();
}

}  // namespace netfit::methods
