#include "methods/fit/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace netfit::methods {
namespace {

constexpr double improbable = 1e-3;
/// An unfitted quantity that is off by more than this factor gets a warning.
constexpr double far_off = 1.5;

std::string verdict_of(const Objective& objective, const Outcome& outcome) {
  switch (outcome.search.status) {
    case Status::converged: {
      const problem::Target& target = objective.target;
      const Evaluation& best = outcome.search.verdict;
      const double rms = target.settings.weighted ? fractional_error(target, best)
                                                  : target.score(best.predicted).rms;
      const std::string quality =
          target.loss == problem::Loss::poisson
              ? fmt::format("a deviance of {:.6g} over {} bins", best.loss, target.fitted.size())
              : fmt::format("an rms error of {:.2f}%", 100 * rms);
      return fmt::format("The fit converged, with {}{}.", quality,
                         objective.model.random ? " on fresh seeds" : "");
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
          objective.model.describe(outcome.search.verdict.values), outcome.search.verdict.problem);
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
double bound_tolerance(const Objective& objective, const Start& winner, std::size_t parameter) {
  if (!objective.model.random) return 1e-9;
  const auto& free = objective.space.free();
  const Index i = std::find(free.begin(), free.end(), parameter) - free.begin();
  const Matrix& covariance = winner.simulation_covariance;
  return std::clamp(i < covariance.rows() ? std::sqrt(covariance(i, i)) : 0, 0.002, 0.02);
}

void check_bounds(const Objective& objective, const Search& search, Diagnosis& diagnosis) {
  for (std::size_t i = 0; i < search.verdict.values.size(); ++i) {
    const Role role = objective.space.role(i);
    if (role != Role::free && role != Role::derived) continue;
    const double coordinate = objective.space.coordinate(i, search.verdict.values[i]);
    const double tolerance = bound_tolerance(objective, search.winner(), i);
    if (coordinate > tolerance && coordinate < 1 - tolerance) continue;
    diagnosis.on_bound.push_back(i);
    const bool lower = coordinate < 0.5;
    diagnosis.warnings.push_back(fmt::format(
        "{} lies on its {} bound, {}: the best value may be beyond it. Widen the range if the "
        "model allows.",
        objective.model.parameters[i].name, lower ? "lower" : "upper",
        lower ? objective.space.range(i).from : objective.space.range(i).to));
  }
}

/// Whether a start of the winner's combination came to rest at another optimum.
bool disagrees(const Objective& objective, const Start& start, const Start& winner) {
  const double apart = (start.position - winner.position).norm();
  if (!objective.model.random) {
    return start.status == Status::converged &&
           (apart > 0.01 || start.best.loss > winner.best.loss * (1 + 1e-4) + 1e-12);
  }
  return start.finalist && start.status != Status::budget_spent && apart > 0.15;
}

void check_starts(const Objective& objective, const Search& search, Diagnosis& diagnosis) {
  std::size_t count = 0;
  std::size_t others = 0;
  const Start* next = nullptr;
  for (const Start& start : search.starts) {
    if (start.combination != search.winner().combination || start.best.failed()) continue;
    ++count;
    if (!disagrees(objective, start, search.winner())) continue;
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

std::string listed_values(const Objective& objective, const Numbers& values) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (objective.space.role(i) != Role::listed) continue;
    parts.push_back(fmt::format("{} = {}", objective.model.parameters[i].name, values[i]));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

/// A listed value that clearly wins at an end of its list, short of the model's own limit.
void check_list_ends(const Objective& objective, const Outcome& outcome, Diagnosis& diagnosis) {
  for (const auto& [i, interval] : outcome.uncertainty->intervals) {
    if (objective.space.role(i) != Role::listed || interval.low != interval.high) continue;
    const auto [least, most] = std::ranges::minmax(objective.study.axes[i].values);
    const models::Parameter& parameter = objective.model.parameters[i];
    const bool lower = interval.low == least && least > parameter.lowest;
    if (!lower && (interval.low != most || most >= parameter.highest)) continue;
    diagnosis.on_bound.push_back(i);
    diagnosis.warnings.push_back(fmt::format(
        "{} lies on the {} bound of its listed values, {}: the best value may be beyond it.",
        parameter.name, lower ? "lower" : "upper", interval.low));
  }
}

void check_combinations(const Objective& objective, const Search& search, Diagnosis& diagnosis) {
  const auto cut_short = std::ranges::count_if(search.ranking, [&](std::size_t i) {
    const Status status = search.starts[i].status;
    return status == Status::budget_spent || status == Status::stalled;
  });
  const std::size_t unexplored = objective.space.combinations() - search.ranking.size() + cut_short;
  if (unexplored == 0) return;
  diagnosis.warnings.push_back(fmt::format(
      "{} of the {} combinations of listed values could not be searched to the end, so they are "
      "not ruled out. See the table `starts`.",
      unexplored, objective.space.combinations()));
}

void check_uncertainty(const Objective& objective, const Outcome& outcome, Diagnosis& diagnosis) {
  const Uncertainty& uncertainty = *outcome.uncertainty;
  if (!uncertainty.spread) {
    diagnosis.warnings.emplace_back(
        "There are no intervals: too few points near the best one were evaluated.");
    return;
  }
  std::ranges::copy(uncertainty.noise.sources, std::back_inserter(diagnosis.notes));
  if (objective.settings.sum_rule) {
    diagnosis.warnings.emplace_back(
        "The sum rule takes the target's mean as exact, so the intervals leave out its noise.");
  }
  for (const std::size_t i : uncertainty.undetermined) {
    diagnosis.warnings.push_back(
        fmt::format("{} is not determined by the data: its interval covers most of its range.",
                    objective.model.parameters[i].name));
  }
  std::vector<std::string> rivals;
  rivals.reserve(uncertainty.rivals.size());
  for (const std::size_t index : uncertainty.rivals) {
    rivals.push_back(listed_values(objective, outcome.search.starts[index].best.values));
  }
  if (!rivals.empty()) {
    diagnosis.warnings.push_back(
        fmt::format("The data do not rule out {}; the intervals span those fits too.",
                    fmt::join(rivals, " or ")));
  }
  if (uncertainty.misfit.chance < improbable) {
    diagnosis.warnings.push_back(fmt::format(
        "The misfit is far beyond the noise (a loss of {:.4g} where noise would leave {:.3g}): the "
        "model does not describe the data fully, and the intervals hold only within the model.",
        outcome.search.verdict.loss, uncertainty.misfit.expected_loss));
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

void check_unfitted(const Objective& objective, const Evaluation& best, Diagnosis& diagnosis) {
  const auto& data = objective.target.data;
  for (const problem::Block& block : objective.target.blocks) {
    Tally squares;
    bool fitted = false;
    std::size_t last = block.first;
    for (std::size_t end = block.first; end < block.end; ++end) {
      fitted |= data[end].fitted && data[end].to > 0;
      const double error = best.predicted[end] / data[end].observed - 1;
      if (data[end].fitted || !std::isfinite(error)) continue;
      squares.add(error * error);
      last = end;
    }
    if (fitted || squares.count == 0) continue;
    diagnosis.unfitted.emplace_back(block.quantity, std::sqrt(squares.mean()));
    const double ratio = best.predicted[last] / data[last].observed;
    if (objective.is_curve() && (ratio > far_off || ratio < 1 / far_off)) {
      diagnosis.warnings.push_back(fmt::format(
          "At N = {} the model's {}, which was not fitted, is {:.2g} times the target's.",
          data[last].from, block.quantity == "edges" ? "edge count" : block.quantity, ratio));
    }
  }
}

/// A network in pieces has short paths for a reason that no text has.
void check_connection(const Objective& objective, const Evaluation& best, Diagnosis& diagnosis) {
  constexpr double tolerated_share = 1e-3;
  const models::Probe& probe = objective.detailed_probe;
  const models::Output* unreachable = objective.model.output("unreachable_pairs");
  if (!probe.has(unreachable)) return;
  std::pair<double, double> worst;
  for (std::size_t place = 0; place < probe.places(); ++place) {
    const double nodes = probe.at[place];
    const double pairs = best.cells[place * probe.width() + probe.offset(unreachable)].mean();
    worst = std::max(worst, {pairs / (nodes * (nodes - 1)), nodes});
  }
  if (worst.first <= tolerated_share) return;
  diagnosis.warnings.push_back(
      fmt::format("At N = {} the model's networks have no path between {:.2g}% of their pairs of "
                  "nodes, and L leaves those out.",
                  worst.second, 100 * worst.first));
}

}  // namespace

double fractional_error(const problem::Target& target, const Evaluation& best) {
  Tally squares;
  for (const std::size_t i : target.fitted) {
    if (best.predicted.empty() || target.data[i].observed == 0) continue;
    squares.add(std::pow(best.predicted[i] / target.data[i].observed - 1, 2));
  }
  return std::sqrt(squares.mean());
}

Diagnosis diagnose(const Objective& objective, const Outcome& outcome) {
  Diagnosis diagnosis{.verdict = verdict_of(objective, outcome), .notes = objective.target.notes};
  if (!outcome.uncertainty) return diagnosis;
  check_bounds(objective, outcome.search, diagnosis);
  check_list_ends(objective, outcome, diagnosis);
  check_starts(objective, outcome.search, diagnosis);
  check_combinations(objective, outcome.search, diagnosis);
  check_uncertainty(objective, outcome, diagnosis);
  check_failures(outcome, diagnosis);
  check_unfitted(objective, outcome.search.verdict, diagnosis);
  check_connection(objective, outcome.search.verdict, diagnosis);
  return diagnosis;
}

}  // namespace netfit::methods
