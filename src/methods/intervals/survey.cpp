// A random model's intervals are read off emulators. Each round simulates the region that the
// intervals span so far, and mostly their least steady ends, until they lie within it and the
// emulators' own noise hardly moves them.
#include "evaluate/side_by_side.hpp"
#include "methods/intervals/outline.hpp"
#include "methods/intervals/width_errors.hpp"
#include "methods/optimize/search.hpp"

namespace netfit::methods {
namespace {

/// Ten seeds then give widths within about an eighth of each other.
constexpr double steady_width_error = 0.04;
constexpr std::size_t most_survey_rounds = 16;
/// In first rounds of one candidate: what a survey may spend, and how much more for each rival.
constexpr double most_survey_multiple = 12, multiple_for_a_rival = 2;
/// Samples that are cheaper than the survey allows count for less, but for no less than this.
constexpr double least_price = 0.7;

/// An end that lies within this share of the width from the outermost may yet take its place.
bool is_outer(const Solution& solution, const ProfilePoint& end, Index i, int side) {
  constexpr double margin = 0.15;
  return std::abs(end.position[i] - solution.end(i, side)) <=
         margin * (solution.end(i, 1) - solution.end(i, 0));
}

/// Noise changes a loss by twice its product with the residuals, so it matters where they are
/// large.
Vector importance_at(const Emulator& emulator, const std::vector<Vector>& positions) {
  constexpr double least_share = 0.2;
  Vector squares = Vector::Zero(emulator.residuals(positions[0]).size());
  for (const Vector& position : positions) squares += emulator.residuals(position).cwiseAbs2();
  return squares.array() + least_share * squares.mean();
}

class Survey {
 public:
  Survey(evaluate::Evaluator& evaluator, Solution& solution)
      : evaluator_(evaluator),
        solution_(solution),
        aim_(steady_error(solution.best().parts[0].objective->settings)),
        first_(static_cast<double>(
            groups_in_survey(std::ssize(solution.best().parts[0].coordinates)))) {}

  void run() {
    review();
    for (double groups = first_; round_ < most_survey_rounds; ++round_) {
      simulate(groups);
      rank(solution_.candidates);
      assess(evaluator_, solution_);
      if (!solution_.spreads[0]) return;
      const bool covered = review();
      if (holds_intervals(solution_)) errors_ = width_errors(evaluator_, solution_);
      solution_.unsteadiness = errors_.largest;
      const double shortfall = std::pow(errors_.largest / aim_, 2) - 1;
      // The first round has too few groups to tell its own noise.
      if (shortfall <= 0 && covered && round_ > 0) return;
      if (spent_ >= limit_ && !any_may_return()) return;
      // The error falls as the root of the samples. A region that must grow takes small rounds.
      groups =
          shortfall < infinity ? std::min({shortfall * spent_, spent_ / 2, limit_ - spent_}) : 0;
    }
  }

 private:
  /// What a round does for one candidate.
  struct Plan {
    std::vector<Vector> focus;
    double share = 0;  ///< of the groups that the best one gets
  };

  /// Whether every region holds its new outline.
  bool review() {
    errors_ = {infinity, Matrix::Ones(solution_.best().start.position.size(), 2)};
    outlines_.clear();
    bool covered = true;
    for (const Candidate& candidate : solution_.candidates) {
      outlines_.push_back(outline_of(evaluator_, solution_, outlines_.size()));
      covered = covered && is_covered(candidate, outlines_.back());
    }
    return covered;
  }

  /// The refinement can stop high in a noisy valley. So a rival is left out only once its region
  /// shows that the loss rises all around it.
  bool may_return(std::size_t index) const {
    const auto& spread = solution_.spreads[index];
    return spread && spread->excess >= doubtful_excess &&
           !is_covered(solution_.candidates[index], outlines_[index]);
  }

  bool any_may_return() const {
    for (std::size_t index = 0; index < outlines_.size(); ++index) {
      if (may_return(index)) return true;
    }
    return false;
  }

  Plan plan_for(std::size_t index) const {
    constexpr double doubtful_factor = 1.6, unsteady_share = 0.6, lesser_share = 0.4;
    const auto& spread = solution_.spreads[index];
    const Candidate& candidate = solution_.candidates[index];
    if (!spread || spread->excess >= hopeless_excess) return {};
    const double unsteady = unsteady_share * errors_.by_end.lpNorm<Eigen::Infinity>();
    // Every end is tried now and then, since an emulator may close a valley that goes on.
    std::vector<Vector> deciding{candidate.start.position}, focus = deciding;
    for (Index i = 0; i < errors_.by_end.rows(); ++i) {
      for (const int side : {0, 1}) {
        focus.push_back(outlines_[index][i][side].position);
        if (!spread->ends[i] || errors_.by_end(i, side) < unsteady) continue;
        const ProfilePoint& end = (*spread->ends[i])[side];
        if (end.position[i] != side && is_outer(solution_, end, i, side))
          deciding.push_back(end.position);
      }
    }
    for (int again = 0; again < 2; ++again)
      focus.insert(focus.end(), deciding.begin(), deciding.end());
    if (round_ == 0) return {focus, spread->excess < doubtful_factor ? 1 : lesser_share};
    if (spent_ >= limit_) return {focus, may_return(index) ? lesser_share : 0};
    if (index == 0 || deciding.size() > 1) return {focus, 1};
    const bool in_doubt = round_ == 1 || !is_covered(candidate, outlines_[index]) ||
                          std::abs(std::log(spread->excess)) < std::log(doubtful_factor);
    return {focus, in_doubt ? lesser_share : 0};
  }

  /// After the first round, so many groups are shared among the candidates.
  void simulate(double groups) {
    std::vector<Plan> plans;
    double shares = 0;
    for (std::size_t i = 0; i < outlines_.size(); ++i)
      shares += plans.emplace_back(plan_for(i)).share;
    if (round_ == 0) limit_ = first_ * (most_survey_multiple + multiple_for_a_rival * (shares - 1));
    const double each = round_ == 0 ? groups : groups / shares;
    Numbers budgets;
    for (const Part& part : solution_.best().parts)
      budgets.push_back(part.allocation->budget(precision::survey));
    const double price =
        std::max(std::ranges::max(budgets) / precision::survey.microseconds, least_price);
    std::vector<std::size_t> counts;
    for (const Plan& plan : plans) {
      counts.push_back(
          plan.share > 0 ? std::llround(std::max(plan.share * each, std::floor(first_ / 2))) : 0);
      spent_ += price * static_cast<double>(counts.back());
    }
    evaluate::side_by_side(plans.size(), [&](std::size_t i) {
      if (counts[i] > 0) simulate(i, plans[i].focus, budgets, counts[i]);
    });
  }

  /// A rival's samples may cost what the best one's do, since its ends can lie where its networks
  /// scatter far more than at its optimum.
  void simulate(std::size_t index, const std::vector<Vector>& focus, const Numbers& budgets,
                std::size_t groups) {
    Candidate& candidate = solution_.candidates[index];
    std::vector<Start> logs(candidate.parts.size());
    evaluate::side_by_side(logs.size(), [&](std::size_t i) {
      Part& part = candidate.parts[i];
      // The scatter at the optimum can be far from that where the refinement began.
      if (round_ == 0)
        part.allocation = Allocation::measured({*part.objective, evaluator_},
                                               part.values(candidate.start.position));
      std::vector<Vector> own(focus.size());
      std::ranges::transform(focus, own.begin(), [&](const Vector& at) { return part.local(at); });
      part.region = region_for(part, candidate.start.position, *solution_.spreads[index],
                               outlines_[index], round_);
      const Allocation even = *part.allocation;
      part.allocation->weigh(importance_at(*part.emulator, own));
      // The refinement's emulator knows little of where the ends lie.
      if (round_ == 0) own.clear();
      part.sample(evaluator_, Purpose::profile,
                  round_ == 0 ? precision::survey : Precision{0, budgets[i]}, groups,
                  i == 0 ? candidate.start : logs[i], own);
      part.allocation = even;
    });
    const Minimum optimum =
        descend(candidate.least_squares(evaluator_, trusted_radius), candidate.start.position);
    candidate.start.move_to(optimum.position,
                            {candidate.parts[0].values(optimum.position), optimum.loss()});
  }

  evaluate::Evaluator& evaluator_;
  Solution& solution_;
  const double aim_;
  const double first_;  ///< the groups of a candidate's first round
  std::size_t round_ = 0;
  double spent_ = 0, limit_ = 0;  ///< in groups of full price
  std::vector<Outline> outlines_;
  WidthErrors errors_;
};

}  // namespace

double steady_error(const study::FitSettings& settings) {
  return steady_width_error / std::sqrt(settings.effort);
}

std::size_t groups_in_survey(Index dimensions) {
  return std::max<std::size_t>(3 * Emulator::terms(dimensions) / (2 * group_size), 4);
}

void survey(evaluate::Evaluator& evaluator, Solution& solution) {
  if (solution.spreads[0]) Survey(evaluator, solution).run();
}

}  // namespace netfit::methods
