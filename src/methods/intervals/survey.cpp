// A random model's intervals are read off emulators. Each round simulates the region that the
// intervals span so far, and mostly their least steady ends, until they lie within it and the
// emulators' own noise hardly moves them.
#include <numeric>

#include "evaluate/side_by_side.hpp"
#include "methods/intervals/foci.hpp"
#include "methods/optimize/search.hpp"

namespace netfit::methods {
namespace {

/// Ten seeds then give widths within about an eighth of each other. The multiple gets a warning.
constexpr double steady_width_error = 0.032, tolerated_multiple = 2;
constexpr std::size_t most_survey_rounds = 18;
/// In first rounds of one candidate: what a survey may spend, and how much more for each rival. A
/// rival gets that twice while the widths are too unsteady to pass without a warning.
constexpr double most_survey_multiple = 10, multiple_for_a_rival = 4.5;
/// Samples that are cheaper than the survey allows count for less, but for no less than this.
constexpr double least_price = 0.7;

constexpr std::size_t groups_with_foci = 12;
/// Of what a first round gives a sample: for those that check a candidate's outline, and for a
/// distant rival's first round.
constexpr double checking_share = 0.12, lesser_share = 0.4;
/// Of the best candidate's, in the first round.
constexpr double least_rival_region = 0.5;
/// A rival whose excess lies within this factor of 1 may yet be ruled in or out.
constexpr double doubtful_factor = 1.6;

class Survey {
 public:
  Survey(evaluate::Evaluator& evaluator, Solution& solution)
      : evaluator_(evaluator),
        solution_(solution),
        aim_(tolerated_error(solution.best().parts[0].objective->settings) / tolerated_multiple),
        first_(static_cast<double>(
            groups_in_survey(std::ssize(solution.best().parts[0].coordinates)))) {}

  void run() {
    review();
    for (double groups = 0; round_ < most_survey_rounds; ++round_) {
      round_ == 0 ? explore() : focus(groups);
      rank(solution_.candidates);
      assess(evaluator_, solution_);
      if (!solution_.spreads[0]) return;
      const bool covered = review();
      errors_ = width_errors(evaluator_, solution_);
      solution_.unsteadiness = error_ = errors_.largest;
      if (!holds_intervals(solution_)) solution_.unsteadiness = infinity;
      if (!holds_profiles(solution_)) error_ = infinity;
      const double shortfall = std::pow(error_ / aim_, 2) - 1;
      // Errors are themselves noisy, and noise can close a valley, so a further round must agree.
      const bool settled = shortfall <= 0 && covered;
      if (std::exchange(confirming_, settled) && settled) return;
      if (is_spent() && !any_may_return()) return;
      // The error falls as the root of the samples. A region that must grow takes small rounds.
      const double wanted = shortfall < infinity ? std::clamp(shortfall, 0.2, 0.35) * spent_ : 0;
      groups = std::min(std::max(wanted, first_), std::fdim(limit(), spent_));
    }
  }

 private:
  /// Whether every region holds its new outline.
  bool review() {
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

  double limit() const {
    const double for_rivals =
        multiple_for_a_rival * rivals_ * (error_ > tolerated_multiple * aim_ ? 2 : 1);
    return first_ * (most_survey_multiple + for_rivals);
  }
  bool is_spent() const { return spent_ + first_ / 2 > limit(); }

  bool contends(std::size_t index) const {
    return solution_.spreads[index] && solution_.spreads[index]->excess < hopeless_excess;
  }

  /// Every end is tried at least once, since an emulator may close a valley that goes on.
  bool is_in_doubt(std::size_t index) const {
    if (is_spent()) return may_return(index);
    return round_ == 1 || confirming_ ||
           !is_covered(solution_.candidates[index], outlines_[index]) ||
           std::abs(std::log(solution_.spreads[index]->excess)) < std::log(doubtful_factor);
  }

  void each_part(const auto& work) {
    evaluate::side_by_side(outlines_.size(), [&](std::size_t index) {
      Candidate& candidate = solution_.candidates[index];
      evaluate::side_by_side(contends(index) ? candidate.parts.size() : 0,
                             [&](std::size_t i) { work(index, i, candidate.parts[i]); });
    });
  }

  void renew_regions() {
    each_part([&](std::size_t index, std::size_t, Part& part) {
      const Vector& optimum = solution_.candidates[index].start.position;
      part.allocation = part.allocation_at(part.local(optimum));
      part.region = region_for(part, optimum, *solution_.spreads[index], outlines_[index], round_);
    });
    // A refinement that met much noise ends in a region too small to show any slope.
    each_part([&](std::size_t index, std::size_t i, Part& part) {
      if (round_ == 0 && index > 0)
        part.region = part.region.widened(solution_.best().parts[i].region, least_rival_region);
    });
    budgets_.clear();
    for (const Part& part : solution_.best().parts)
      budgets_.push_back(part.allocation->budget(precision::survey));
  }

  void spend(double groups) {
    spent_ +=
        groups * std::max(std::ranges::max(budgets_) / precision::survey.microseconds, least_price);
  }

  /// The refinement's emulators know little of where the ends lie, so the first round is even.
  void explore() {
    renew_regions();
    std::vector<std::size_t> counts(outlines_.size());
    for (std::size_t index = 0; index < counts.size(); ++index) {
      if (!contends(index)) continue;
      const double share = solution_.spreads[index]->excess < doubtful_factor ? 1 : lesser_share;
      counts[index] = std::llround(std::max(share * first_, std::floor(first_ / 2)));
      if (index > 0) rivals_ += share;
      spend(static_cast<double>(counts[index]));
    }
    simulate([&](std::size_t index, std::size_t, Part& part, Start& log) {
      // Twice the groups, at half the price, for the control variates to be learnt.
      const Vector optimum = part.local(solution_.candidates[index].start.position);
      const Allocation even = std::exchange(*part.allocation, allocation_for_loss(part, optimum));
      part.sample(evaluator_, Purpose::profile, {0, part.allocation->budget(precision::survey) / 2},
                  2 * counts[index], log);
      part.allocation = even;
    });
  }

  /// Spends so many groups where they steady the widths most, and checks the outlines in doubt.
  void focus(double groups) {
    renew_regions();
    const double budget = std::reduce(budgets_.begin(), budgets_.end()) / groups_with_foci;
    Foci foci = steadying_foci(solution_, errors_, groups * group_size * budget);
    for (std::size_t index = 0; index < foci.size(); ++index) {
      const Candidate& candidate = solution_.candidates[index];
      for (std::size_t i = 0; i < foci[index].size() && contends(index) && is_in_doubt(index);
           ++i) {
        add_checks(candidate.parts[i], candidate.start.position, outlines_[index],
                   checking_share * budgets_[i], foci[index][i]);
      }
      for (const std::vector<Focus>& own : foci[index]) {
        for (const Focus& each : own) spend(each.microseconds / (group_size * budget));
      }
    }
    simulate([&](std::size_t index, std::size_t i, Part& part, Start& log) {
      if (foci[index][i].empty()) return;
      part.sample(evaluator_, Purpose::profile, foci[index][i], groups_with_foci, log);
    });
  }

  void simulate(const auto& sample) {
    each_part([&](std::size_t index, std::size_t i, Part& part) {
      Start unshown;
      sample(index, i, part, i == 0 ? solution_.candidates[index].start : unshown);
    });
    for (Candidate& candidate : solution_.candidates) {
      const Minimum optimum =
          descend(candidate.least_squares(evaluator_, trusted_radius), candidate.start.position);
      candidate.start.move_to(optimum.position,
                              {candidate.parts[0].values(optimum.position), optimum.loss()});
    }
  }

  evaluate::Evaluator& evaluator_;
  Solution& solution_;
  const double aim_;
  const double first_;  ///< the groups of a candidate's first round
  std::size_t round_ = 0;
  bool confirming_ = false;
  double spent_ = 0;  ///< in groups of full price
  double rivals_ = 0;
  double error_ = infinity;  ///< of the widths; infinite while a profile leaves its region
  /// What a sample of each part may cost. A rival's ends can be noisier than its optimum, so these
  /// are the best candidate's.
  Numbers budgets_;
  std::vector<Outline> outlines_;
  WidthErrors errors_;
};

}  // namespace

double tolerated_error(const study::FitSettings& settings) {
  return tolerated_multiple * steady_width_error / std::sqrt(settings.effort);
}

std::size_t groups_in_survey(Index dimensions) {
  // Half as many samples again as a cubic has terms, or in many dimensions a quadratic.
  const Index quadratic = (dimensions + 1) * (dimensions + 2) / 2;
  const Index terms = dimensions <= 4 ? quadratic * (dimensions + 3) / 3 : quadratic;
  return std::max<std::size_t>(3 * terms / (2 * group_size), 4);
}

void survey(evaluate::Evaluator& evaluator, Solution& solution) {
  if (solution.spreads[0]) Survey(evaluator, solution).run();
}

}  // namespace netfit::methods
