#include "evaluate/side_by_side.hpp"
#include "methods/optimize/refine.hpp"
#include "methods/optimize/search.hpp"

namespace netfit::methods {
namespace {

/// Besides their mean, the shared parameters start from the values of so many single targets.
constexpr std::size_t most_joint_starts = 8;

/// The values of the listed parameters that are shared.
Numbers shared_choice(const Candidate& candidate) {
  const Part& part = candidate.parts[0];
  Numbers choice;
  for (std::size_t i = 0; const double value : part.values(candidate.start.position)) {
    const study::Axis& axis = part.objective->study.axes[i++];
    if (axis.shared && !axis.range) choice.push_back(value);
  }
  return choice;
}

/// Each target begins at its own optimum, but for the shared coordinates: those of the target
/// `leader`, or else their mean.
Candidate joined(const std::vector<const Candidate*>& singles, std::optional<std::size_t> leader) {
  std::vector<const Objective*> objectives;
  std::vector<std::size_t> combinations;
  for (const Candidate* single : singles) {
    objectives.push_back(single->parts[0].objective);
    combinations.push_back(single->parts[0].combination);
  }
  Candidate joint(objectives, combinations);
  Vector weights = joint.start.position;
  for (std::size_t target = 0; target < singles.size(); ++target) {
    const double weight = leader == target ? 1e9 : 1;
    for (Index i = 0; const Index coordinate : joint.parts[target].coordinates) {
      joint.start.position[coordinate] += weight * singles[target]->start.position[i++];
      weights[coordinate] += weight;
    }
  }
  joint.start.position = clamped_to_cube(joint.start.position.cwiseQuotient(weights));
  return joint;
}

Candidate descend_jointly(evaluate::Evaluator& evaluator,
                          const std::vector<const Candidate*>& singles) {
  std::vector<Candidate> found{joined(singles, std::nullopt)};
  if (found[0].parts[0].objective->model.random) {
    refine(evaluator, found[0]);
    return found[0];
  }
  const bool few = singles.size() <= most_joint_starts;
  for (std::size_t target = 0; few && target < singles.size(); ++target)
    found.push_back(joined(singles, target));
  evaluate::side_by_side(found.size(), [&](std::size_t i) {
    Start& start = found[i].start;
    LeastSquares problem = found[i].least_squares(evaluator);
    problem.budget = budget_of(*found[i].parts[0].objective) * singles.size();
    const Minimum minimum = descend(problem, start.position);
    start.move_to(minimum.position, {{}, minimum.loss()});
    start.status = minimum.status;
  });
  rank(found);
  return found[0];
}

}  // namespace

std::vector<Candidate> search_jointly(evaluate::Evaluator& evaluator,
                                      const std::vector<const Search*>& searches) {
  std::vector<Numbers> choices;
  std::vector<Candidate> candidates;
  for (const Candidate& first : searches.front()->candidates) {
    const Numbers choice = shared_choice(first);
    if (std::ranges::count(choices, choice) > 0) continue;
    choices.push_back(choice);
    // A target keeps the listed values of its own that suit it best alone.
    std::vector<const Candidate*> singles;
    for (const Search* search : searches) {
      const auto best = std::ranges::find(search->candidates, choice, shared_choice);
      if (best != search->candidates.end()) singles.push_back(&*best);
    }
    if (singles.size() == searches.size())
      candidates.push_back(descend_jointly(evaluator, singles));
  }
  std::erase_if(candidates,
                [](const Candidate& candidate) { return candidate.start.best.failed(); });
  rank(candidates);
  return candidates;
}

}  // namespace netfit::methods
