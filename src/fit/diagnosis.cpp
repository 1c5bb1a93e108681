#include "fit/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sweep/columns.hpp"

namespace netfit::fit {
namespace {

constexpr double improbable = 1e-3;
/// An unfitted quantity that is off by more than this factor gets a warning.
constexpr double far_off = 1.5;

std::string verdict_of(const Problem& problem, const Outcome& outcome) {
  switch (outcome.search.status) {
    case Status::converged: {
      const loss::Score score = score_of(problem, outcome);
      const auto& comparison = problem.comparison;
      const std::string quality =
          comparison.kind() == loss::Kind::poisson
              ? fmt::format("a deviance of {:.6g} over {} bins", score.loss,
                            comparison.fitted().size())
              : fmt::format(
                    "an rms error of {:.2f}%",
                    100 * (problem.study.objective->weighted ? score.fractional_error : score.rms));
      return fmt::format("The fit converged, with {}{}.", quality,
                         problem.model.stochastic ? " on fresh seeds" : "");
    }
    case Status::budget_spent:
      return "The fit did not converge: it spent its budget. Raise fit.budget and run it again; "
             "stored evaluations are reused.";
    case Status::stalled:
      if (const std::string& obstacle = outcome.search.winner().obstacle; !obstacle.empty()) {
        return "The fit did not converge: the loss still falls towards points that cannot be "
               "evaluated (" +
               obstacle + ").";
      }
      return "The fit did not converge: the loss is too rough to follow. Narrow the ranges or, for "
             "a simulated model, raise fit.effort.";
    case Status::no_valid_point:
      return fmt::format(
          "The fit found no point that can be evaluated: at {}, {}. Change the "
          "ranges, or the part of the target that is fitted.",
          problem.model.describe(outcome.search.verdict.values), outcome.search.verdict.problem);
    case Status::tasks_failed:
      return fmt::format(
          "The fit did not converge, since tasks failed ({}). Run it again to "
          "retry them.",
          outcome.failure);
    case Status::unfinished:
      break;
  }
  return "The fit is unfinished; this is its best point so far.";
}

/// How near to a bound, in the unit cube, a parameter cannot be told from it.
double bound_tolerance(const Problem& problem, const Start& winner, std::size_t parameter) {
  if (!problem.model.stochastic) return 1e-9;
  const auto& free = problem.space.free();
  const std::size_t i = std::find(free.begin(), free.end(), parameter) - free.begin();
  const Matrix& covariance = winner.simulation_covariance;
  return std::clamp(i < covariance.rows() ? std::sqrt(covariance(i, i)) : 0, 0.002, 0.02);
}

void check_bounds(const Problem& problem, const Search& search, Diagnosis& diagnosis) {
  for (std::size_t i = 0; i < search.verdict.values.size(); ++i) {
    const Role role = problem.space.role(i);
    if (role != Role::free && role != Role::derived) continue;
    const double coordinate = problem.space.coordinate(i, search.verdict.values[i]);
    const double tolerance = bound_tolerance(problem, search.winner(), i);
    if (coordinate > tolerance && coordinate < 1 - tolerance) continue;
    diagnosis.on_bound.push_back(i);
    const bool lower = coordinate < 0.5;
    diagnosis.warnings.push_back(fmt::format(
        "{} lies on its {} bound, {}: the best value may be beyond it. Widen the range if the "
        "model allows.",
        problem.model.parameters[i].name, lower ? "lower" : "upper",
        lower ? problem.space.range(i).from : problem.space.range(i).to));
  }
}

/// Whether a start of the winner's combination came to rest at another optimum.
bool disagrees(const Problem& problem, const Start& start, const Start& winner) {
  const double apart = distance(start.position, winner.position);
  if (!problem.model.stochastic) {
    return start.status == Status::converged &&
           (apart > 0.01 || start.best.loss > winner.best.loss * (1 + 1e-4) + 1e-12);
  }
  return start.finalist && start.status != Status::budget_spent && apart > 0.15;
}

void check_starts(const Problem& problem, const Search& search, Diagnosis& diagnosis) {
  std::size_t count = 0;
  std::size_t others = 0;
  const Start* next = nullptr;
  for (const Start& start : search.starts) {
    if (start.combination != search.winner().combination || start.best.failed()) continue;
    ++count;
    if (!disagrees(problem, start, search.winner())) continue;
    ++others;
    if (next == nullptr || start.best.loss < next->best.loss) next = &start;
  }
  if (next == nullptr) return;
  diagnosis.warnings.push_back(
      fmt::format("The starts disagree: {} of {} ended elsewhere, at best with a loss of {:.6g} "
                  "against {:.6g}. "
                  "See the table `starts`.",
                  others, count, next->best.loss, search.winner().best.loss));
}

std::string listed_values(const Problem& problem, const Vector& values) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (problem.space.role(i) != Role::listed) continue;
    parts.push_back(fmt::format("{} = {}", problem.model.parameters[i].name, values[i]));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

/// A listed value that clearly wins at an end of its list, short of the model's own limit.
void check_list_ends(const Problem& problem, const Outcome& outcome, Diagnosis& diagnosis) {
  for (const auto& [i, interval] : outcome.uncertainty->intervals) {
    if (problem.space.role(i) != Role::listed || interval.low != interval.high) continue;
    const auto [least, most] = std::ranges::minmax(problem.study.axes[i].values);
    const models::Parameter& parameter = problem.model.parameters[i];
    const bool lower = interval.low == least && least > parameter.lowest;
    if (!lower && (interval.low != most || most >= parameter.highest)) continue;
    diagnosis.on_bound.push_back(i);
    diagnosis.warnings.push_back(fmt::format(
        "{} lies on the {} bound of its listed values, {}: the best value may be beyond it.",
        parameter.name, lower ? "lower" : "upper", interval.low));
  }
}

void check_combinations(const Problem& problem, const Search& search, Diagnosis& diagnosis) {
  const auto cut_short = std::ranges::count_if(search.ranking, [&](std::size_t i) {
    const Status status = search.starts[i].status;
    return status == Status::budget_spent || status == Status::stalled;
  });
  const std::size_t unexplored = problem.space.combinations() - search.ranking.size() + cut_short;
  if (unexplored == 0) return;
  diagnosis.warnings.push_back(fmt::format(
      "{} of the {} combinations of listed values could not be searched to the end, so they are "
      "not ruled out. See the table `starts`.",
      unexplored, problem.space.combinations()));
}

void check_uncertainty(const Problem& problem, const Outcome& outcome, Diagnosis& diagnosis) {
  const Uncertainty& uncertainty = *outcome.uncertainty;
  if (!uncertainty.spread) {
    diagnosis.warnings.emplace_back(
        "There are no intervals: too few points near the best one were evaluated.");
    return;
  }
  diagnosis.notes.push_back(uncertainty.noise.source);
  if (problem.settings.sum_rule) {
    diagnosis.warnings.emplace_back(
        "The sum rule takes the target's mean as exact, so the intervals leave out its noise.");
  }
  for (const std::size_t i : uncertainty.undetermined) {
    diagnosis.warnings.push_back(
        fmt::format("{} is not determined by the data: its interval covers most of its range.",
                    problem.model.parameters[i].name));
  }
  std::vector<std::string> rivals;
  rivals.reserve(uncertainty.rivals.size());
  for (const std::size_t index : uncertainty.rivals) {
    rivals.push_back(listed_values(problem, outcome.search.starts[index].best.values));
  }
  if (!rivals.empty()) {
    diagnosis.warnings.push_back(
        fmt::format("The data do not rule out {}; the intervals span those fits too.",
                    fmt::join(rivals, " or ")));
  }
  if (uncertainty.misfit_chance < improbable) {
    diagnosis.warnings.push_back(fmt::format(
        "The misfit is far beyond the noise (a loss of {:.4g} where noise would leave {:.3g}): the "
        "model does not describe the data fully, and the intervals hold only within the model.",
        outcome.search.verdict.loss, uncertainty.expected_loss));
  }
}

void check_failures(const Outcome& outcome, Diagnosis& diagnosis) {
  const auto failures = [](const std::vector<Step>& steps) {
    return std::count_if(steps.begin(), steps.end(),
                         [](const Step& step) { return !std::isfinite(step.loss); });
  };
  auto failed = failures(outcome.search.scan_log);
  for (const Start& start : outcome.search.starts) failed += failures(start.log);
  if (failed > 0) {
    diagnosis.notes.push_back(fmt::format(
        "The search passed over points that were undefined or beyond the edge budget: {} in all.",
        failed));
  }
  if (const auto lost = failures(outcome.resampling.bootstrap); lost > 0) {
    diagnosis.warnings.push_back(
        fmt::format("{} bootstrap fits did not converge and are left out.", lost));
  }
}

void check_unfitted(const Problem& problem, const Evaluation& best, Diagnosis& diagnosis) {
  const auto& data = problem.comparison.data();
  for (std::size_t first = 0, end = 0; first < data.size(); first = end) {
    Tally squares;
    bool fitted = false;
    std::size_t last = first;
    for (; end < data.size() && data[end].quantity == data[first].quantity; ++end) {
      fitted |= data[end].fitted && data[end].to > 0;
      const double error = best.predicted[end] / data[end].observed - 1;
      if (data[end].fitted || !std::isfinite(error)) continue;
      squares.add(error * error);
      last = end;
    }
    if (fitted || squares.count == 0) continue;
    diagnosis.unfitted.emplace_back(data[first].quantity, std::sqrt(squares.mean()));
    const double ratio = best.predicted[last] / data[last].observed;
    if (problem.target == TargetKind::curve && (ratio > far_off || ratio < 1 / far_off)) {
      diagnosis.warnings.push_back(fmt::format(
          "At N = {} the model's {}, which was not fitted, is {:.2g} times the target's.",
          data[last].from, data[last].quantity == "edges" ? "edge count" : data[last].quantity,
          ratio));
    }
  }
}

/// A network in pieces has short paths for a reason that no text has.
void check_connection(const Problem& problem, const Evaluation& best, Diagnosis& diagnosis) {
  constexpr double tolerated_share = 1e-3;
  if (!sweep::counts_unreachable(problem.model, problem.observables)) return;
  std::pair<double, std::int64_t> worst;
  for (std::size_t size = 0; size < problem.sizes.size(); ++size) {
    const auto nodes = static_cast<double>(problem.sizes[size]);
    const double share = best.cells[problem.unreachable_cell(size)].mean() / (nodes * (nodes - 1));
    if (share > worst.first) worst = {share, problem.sizes[size]};
  }
  if (worst.first <= tolerated_share) return;
  diagnosis.warnings.push_back(
      fmt::format("At N = {} the model's networks have no path between {:.2g}% of their pairs of "
                  "nodes, and L leaves those out.",
                  worst.second, 100 * worst.first));
}

}  // namespace

loss::Score score_of(const Problem& problem, const Outcome& outcome) {
  const Evaluation& best = outcome.search.verdict;
  if (best.failed() || best.predicted.empty()) return {not_a_number, not_a_number, not_a_number};
  return problem.comparison.score(best.predicted);
}

Diagnosis diagnose(const Problem& problem, const Outcome& outcome) {
  Diagnosis diagnosis{.verdict = verdict_of(problem, outcome), .notes = problem.comparison.notes()};
  if (!outcome.uncertainty) return diagnosis;
  check_bounds(problem, outcome.search, diagnosis);
  check_list_ends(problem, outcome, diagnosis);
  check_starts(problem, outcome.search, diagnosis);
  check_combinations(problem, outcome.search, diagnosis);
  check_uncertainty(problem, outcome, diagnosis);
  check_failures(outcome, diagnosis);
  check_unfitted(problem, outcome.search.verdict, diagnosis);
  check_connection(problem, outcome.search.verdict, diagnosis);
  return diagnosis;
}

}  // namespace netfit::fit
