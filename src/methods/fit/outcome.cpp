#include "methods/fit/outcome.hpp"

#include "evaluate/side_by_side.hpp"

namespace netfit::methods {
namespace {

std::vector<Candidate> converged_among(std::vector<Candidate> candidates) {
  std::erase_if(candidates, [](const Candidate& candidate) {
    return candidate.start.status != Status::converged;
  });
  return candidates;
}

ResidualNoise noise_at(evaluate::Evaluator& evaluator, const Candidate& candidate) {
  const Part& part = candidate.parts[0];
  const Predictor predictor{*part.objective, evaluator};
  Sampling sampling;
  if (part.allocation)
    sampling = part.allocation->sampling({Purpose::scatter, 2}, precision::survey);
  const Evaluation there = predictor.evaluate({part.values(candidate.start.position), sampling});
  return there.failed() ? ResidualNoise{} : noise_of(predictor, there);
}

/// Gives the noise at the target's own best point, which a joint fit uses too.
ResidualNoise fit_alone(const Predictor& predictor, Outcome& outcome) {
  Search& search = outcome.search;
  run_search(predictor, search);
  if (search.candidates.empty()) return {};
  predictor.evaluator.executor.announce("estimating intervals");
  ResidualNoise noise = noise_at(predictor.evaluator, search.candidates[0]);
  // Intervals about a point that is no optimum would mean nothing.
  if (search.candidates[0].start.status != Status::converged || noise.own.size() == 0) return noise;
  outcome.alone = solve(predictor.evaluator, converged_among(search.candidates), {noise});
  if (!predictor.objective.model.random) return noise;
  for (const Candidate& candidate : outcome.alone->candidates)
    search.starts[candidate.number] = candidate.start;
  return noise;
}

void judge(const Predictor& predictor, const Candidate& best, std::size_t index, Outcome& outcome) {
  const Part& part = best.parts[index];
  predictor.evaluator.executor.announce("judging the best point");
  const Sampling sampling =
      part.allocation ? part.allocation->verdict() : Sampling{.detailed = true};
  outcome.verdict = predictor.evaluate({part.values(best.start.position), sampling});
  if (!outcome.verdict.failed()) predict_beyond(predictor, outcome.verdict);
  outcome.obstacle = best.start.obstacle;
  outcome.status = outcome.verdict.failed() ? Status::no_valid_point : best.start.status;
}

void conclude_alone(const Predictor& predictor, Outcome& outcome) {
  const Search& search = outcome.search;
  if (search.candidates.empty()) {
    outcome.verdict = search.starts.front().best;
    outcome.status = Status::no_valid_point;
    return;
  }
  judge(predictor, outcome.alone ? outcome.alone->best() : search.candidates[0], 0, outcome);
  if (outcome.status != Status::converged || !outcome.alone || !outcome.alone->spreads[0]) return;
  outcome.uncertainty =
      uncertainties_of(predictor.evaluator, *outcome.alone, {outcome.verdict}, search.starts)[0];
}

void fit_jointly(evaluate::Evaluator& evaluator, Outcomes& outcomes,
                 const std::vector<ResidualNoise>& noises) {
  evaluator.executor.announce("fitting the shared parameters");
  auto& targets = outcomes.targets;
  std::vector<const Search*> searches;
  searches.reserve(targets.size());
  for (const Outcome& outcome : targets) searches.push_back(&outcome.search);
  const std::vector<Candidate> candidates = search_jointly(evaluator, searches);
  if (candidates.empty()) {
    for (Outcome& outcome : targets) {
      outcome.status = Status::no_valid_point;
      outcome.verdict = {outcome.search.starts.front().best.values, infinity,
                         "no value of the shared parameters suits every target"};
    }
    return;
  }
  const bool noisy =
      std::ranges::all_of(noises, [](const ResidualNoise& noise) { return noise.own.size() > 0; });
  if (candidates[0].start.status == Status::converged && noisy)
    outcomes.joint = solve(evaluator, converged_among(candidates), noises);
  std::vector<Evaluation> verdicts(targets.size());
  evaluate::side_by_side(targets.size(), [&](std::size_t i) {
    judge({outcomes.objectives[i], evaluator},
          outcomes.joint ? outcomes.joint->best() : candidates[0], i, targets[i]);
    verdicts[i] = targets[i].verdict;
  });
  if (!outcomes.joint || !outcomes.joint->spreads[0] ||
      std::ranges::any_of(verdicts, &Evaluation::failed))
    return;
  for (auto outcome = targets.begin();
       Uncertainty & uncertainty : uncertainties_of(evaluator, *outcomes.joint, verdicts, {})) {
    (outcome++)->uncertainty = std::move(uncertainty);
  }
}

void keep_best_so_far(Outcome& outcome) {
  if (outcome.uncertainty) return;
  outcome.status = Status::unfinished;
  for (const Start& start : outcome.search.starts) {
    if (!outcome.verdict.detailed && start.best.loss < outcome.verdict.loss)
      outcome.verdict = start.best;
  }
}

}  // namespace

Outcomes::Outcomes(const study::Study& of) : study(of), targets(of.targets.size()) {
  for (const problem::Target& target : of.targets) objectives.emplace_back(of, target);
}

bool Outcomes::shares() const {
  return targets.size() > 1 && std::ranges::any_of(study.axes, &study::Axis::shared);
}

std::pair<const Solution*, std::size_t> Outcomes::solution_of(std::size_t target) const {
  const std::optional<Solution>& solution = shares() ? joint : targets[target].alone;
  return {solution ? &*solution : nullptr, shares() ? target : 0};
}

void find_outcomes(evaluate::Evaluator& evaluator, Outcomes& outcomes) {
  auto& targets = outcomes.targets;
  std::vector<ResidualNoise> noises(targets.size());
  try {
    evaluate::side_by_side(targets.size(), [&](std::size_t i) {
      const Predictor predictor{outcomes.objectives[i], evaluator};
      noises[i] = fit_alone(predictor, targets[i]);
      if (!outcomes.shares()) conclude_alone(predictor, targets[i]);
    });
    if (outcomes.shares()) fit_jointly(evaluator, outcomes, noises);
  } catch (const evaluate::Stopped&) {
    std::ranges::for_each(targets, keep_best_so_far);
    throw;
  }
  // A failed task may have hidden the best point.
  outcomes.failure = evaluator.failure();
  for (Outcome& outcome : targets) {
    if (!outcomes.failure.empty()) outcome.status = Status::tasks_failed;
  }
}

}  // namespace netfit::methods
