#include "methods/optimize/search.hpp"

#include <algorithm>
#include <memory>

#include "evaluate/side_by_side.hpp"
#include "methods/optimize/polish.hpp"
#include "methods/optimize/refine.hpp"
#include "methods/optimize/scan.hpp"

namespace netfit::methods {
namespace {

constexpr std::size_t most_finalists = 4;
constexpr std::size_t usual_finalists = 2;
/// A second finalist of one combination must lie this far from the first, and be this near in loss.
constexpr double finalist_separation = 0.15;
constexpr double rival_loss_ratio = 2;
/// After a level of refinement, finalists this far behind the leader go no further.
constexpr double dropped_loss_ratio = 2.5;

std::vector<std::size_t> by_loss(const std::vector<Start>& starts) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (!starts[i].best.failed()) order.push_back(i);
  }
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(!starts[a].finalist, starts[a].best.loss) <
           std::pair(!starts[b].finalist, starts[b].best.loss);
  });
  return order;
}

std::vector<std::size_t> best_of_each_combination(const std::vector<Start>& starts) {
  std::vector<std::size_t> best;
  for (const std::size_t i : by_loss(starts)) {
    const auto rival = std::find_if(best.begin(), best.end(), [&](std::size_t other) {
      return starts[other].combination == starts[i].combination;
    });
    if (rival == best.end()) {
      best.push_back(i);
    } else if (starts[*rival].status != Status::converged &&
               starts[i].status == Status::converged &&
               starts[i].best.loss <= starts[*rival].best.loss * (1 + 1e-7) + 1e-18) {
      *rival = i;  // the same optimum, and this start has the proof
    }
  }
  return best;
}

std::vector<std::size_t> choose_finalists(const std::vector<Start>& starts) {
  auto finalists = best_of_each_combination(starts);
  if (finalists.size() > most_finalists) finalists.resize(most_finalists);
  for (const std::size_t i : by_loss(starts)) {
    if (finalists.size() >= usual_finalists) break;
    const Start& leader = starts[finalists.front()];
    if ((starts[i].position - leader.position).norm() > finalist_separation &&
        starts[i].best.loss < rival_loss_ratio * (leader.best.loss + leader.best.noise)) {
      finalists.push_back(i);
    }
  }
  return finalists;
}

void refine_finalists(const Predictor& predictor, std::vector<Start>& starts,
                      const std::vector<std::size_t>& finalists) {
  std::vector<std::unique_ptr<Refiner>> refiners(finalists.size());
  evaluate::side_by_side(finalists.size(), [&](std::size_t i) {
    refiners[i] = std::make_unique<Refiner>(predictor, starts[finalists[i]], finalists[i]);
  });
  const auto racing = [&](std::size_t i) {
    return refiners[i] && starts[finalists[i]].status == Status::unfinished;
  };
  for (std::size_t level = 0; level < std::size(precision::refine); ++level) {
    evaluate::side_by_side(finalists.size(), [&](std::size_t i) {
      if (racing(i)) refiners[i]->settle(level);
    });
    double lead = infinity;
    for (std::size_t i = 0; i < finalists.size(); ++i) {
      if (racing(i)) lead = std::min(lead, refiners[i]->loss());
    }
    for (std::size_t i = 0; i < finalists.size(); ++i) {
      const double margin = 0.3 * starts[finalists[i]].best.noise;
      if (racing(i) && refiners[i]->loss() > dropped_loss_ratio * lead + margin) {
        refiners[i].reset();
      }
    }
  }
}

/// The losses seen so far flatter the points that were chosen by them.
void rank_on_fresh_seeds(const Predictor& predictor, std::vector<Start>& starts,
                         const std::vector<std::size_t>& finalists) {
  const Evaluation& leader = starts[finalists.front()].best;
  const Sampling sampling =
      Allocation(predictor.objective, leader).sampling({Purpose::ranking}, precision::ranking);
  std::vector<Trial> trials;
  trials.reserve(finalists.size());
  for (const std::size_t i : finalists) trials.push_back({starts[i].best.values, sampling});
  const auto evaluations = predictor.evaluate(trials);
  for (std::size_t i = 0; i < finalists.size(); ++i) {
    starts[finalists[i]].best = evaluations[i];
    starts[finalists[i]].finalist = true;
  }
}

void hold_final(const Predictor& predictor, std::vector<Start>& starts) {
  if (by_loss(starts).empty()) return;
  const auto finalists = choose_finalists(starts);
  predictor.evaluator.executor.announce("refining");
  if (predictor.objective.space.dimensions() > 0) refine_finalists(predictor, starts, finalists);
  predictor.evaluator.executor.announce("ranking on fresh seeds");
  rank_on_fresh_seeds(predictor, starts, finalists);
  // A finalist that was dropped early can still win, and must then earn its status.
  for (auto order = by_loss(starts); !order.empty(); order = by_loss(starts)) {
    const Start& leader = starts[order.front()];
    if (leader.status != Status::unfinished || !leader.finalist) break;
    Refiner refiner(predictor, starts[order.front()], starts.size() + order.front());
    refiner.settle(std::size(precision::refine) - 1);
    rank_on_fresh_seeds(predictor, starts, finalists);
  }
}

}  // namespace

void run_search(const Predictor& predictor, Search& search) {
  const Objective& objective = predictor.objective;
  predictor.evaluator.executor.announce("scanning");
  search.starts = scan(predictor, search.scan_log);
  predictor.evaluator.executor.announce("polishing");
  polish(predictor, search.starts);
  if (objective.model.random) hold_final(predictor, search.starts);

  search.ranking = best_of_each_combination(search.starts);
  if (search.ranking.empty()) {
    search.verdict = search.starts.front().best;
    search.status = Status::no_valid_point;
    return;
  }
  predictor.evaluator.executor.announce("judging the best point");
  const Start& winner = search.winner();
  Sampling sampling{.detailed = true};
  if (objective.model.random) sampling = Allocation(objective, winner.best).verdict();
  search.verdict =
      predictor.evaluate({objective.space.values(winner.combination, winner.position), sampling});
  search.status = search.verdict.failed() ? Status::no_valid_point : winner.status;
}

}  // namespace netfit::methods
