#include "methods/optimize/search.hpp"

#include <set>

#include "evaluate/side_by_side.hpp"
#include "methods/optimize/multistart.hpp"
#include "methods/optimize/polish.hpp"
#include "methods/optimize/refine.hpp"
#include "methods/optimize/scan.hpp"

namespace netfit::methods {
namespace {

constexpr std::size_t most_finalists = 8;
/// A polished start this far behind the leader goes no further.
constexpr double dropped_loss_ratio = 10;

/// Best first; among equals the converged, and then the earliest, such as a user's own.
std::vector<std::size_t> by_loss(const std::vector<Start>& starts) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (!starts[i].best.failed()) order.push_back(i);
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return starts[i].best.loss; });
  for (auto first = order.begin(), end = first; first != order.end(); first = end) {
    end = std::find_if(first, order.end(), [&, least = starts[*first].best.loss](std::size_t i) {
      return !reaches(starts[i].best.loss, least);
    });
    std::ranges::sort(first, end, {}, [&](std::size_t i) {
      return std::pair(starts[i].status != Status::converged, i);
    });
  }
  return order;
}

Candidate candidate_of(const Objective& objective, const Search& search, std::size_t number) {
  const Start& start = search.starts[number];
  const Objective& relaxed = objective.relaxed();
  Candidate candidate({&relaxed}, {start.combination});
  candidate.start = start;
  candidate.number = number;
  if (&relaxed != &objective)
    candidate.start.position = relaxed.space.position_of(start.best.values);
  return candidate;
}

Evaluation roughly(const Predictor& predictor, std::size_t combination, const Vector& position) {
  const Numbers values = predictor.objective.space.values(combination, position);
  return predictor.evaluate(
      {values, Allocation(predictor.objective, values).sampling({Purpose::scan}, precision::scan)});
}

/// The larger sizes, which the polish left out, may show that it went astray.
void polish_simulated(const Predictor& predictor, Start& start) {
  if (start.status == Status::no_valid_point) return;
  const Vector origin = start.position;
  polish(predictor, start);
  const Evaluation before = roughly(predictor, start.combination, origin);
  const Evaluation after = roughly(predictor, start.combination, start.position);
  after.loss <= before.loss ? start.move_to(start.position, after) : start.move_to(origin, before);
  if (start.best.failed()) start.status = Status::no_valid_point;
}

/// A second start of one combination is worth refining if a hill parts it from the first.
bool lies_apart(const Predictor& predictor, const Start& first, const Start& second) {
  constexpr double rival_ratio = 2;
  if (second.best.loss > rival_ratio * first.best.loss) return false;
  const Evaluation between =
      roughly(predictor, first.combination, (first.position + second.position) / 2);
  return between.loss > rival_ratio * (second.best.loss + between.noise);
}

/// Adds them to `refined`, which is left best first.
void refine_starts(const Predictor& predictor, Search& search,
                   const std::vector<std::size_t>& numbers, std::vector<Candidate>& refined) {
  const std::size_t first = refined.size();
  for (const std::size_t i : numbers)
    refined.push_back(candidate_of(predictor.objective, search, i));
  evaluate::side_by_side(numbers.size(), [&](std::size_t i) {
    refine(predictor.evaluator, refined[first + i]);
    search.starts[numbers[i]] = refined[first + i].start;
  });
  rank(refined);
}

/// A refinement can stop on a shelf of a long valley. So a combination that is well behind after
/// one gets its next start refined too.
std::vector<std::size_t> second_chances(const Search& search,
                                        const std::vector<Candidate>& refined) {
  constexpr double behind_ratio = 1.7;
  std::vector<std::size_t> numbers;
  const auto combination_of = [](const Candidate& each) { return each.parts[0].combination; };
  const std::vector<std::size_t> order = by_loss(search.starts);
  for (const Candidate& own : refined) {
    const double ratio = own.start.best.loss / refined[0].start.best.loss;
    const bool trails = ratio > behind_ratio && ratio < dropped_loss_ratio;
    if (!trails || std::ranges::count(refined, combination_of(own), combination_of) > 1) continue;
    const auto next = std::ranges::find_if(order, [&](std::size_t i) {
      return i != own.number && search.starts[i].combination == combination_of(own);
    });
    if (next != order.end()) numbers.push_back(*next);
  }
  return numbers;
}

void refine_finalists(const Predictor& predictor, Search& search) {
  std::vector<std::size_t> finalists;
  for (const std::size_t i : by_loss(search.starts)) {
    const Start& start = search.starts[i];
    if (finalists.size() == most_finalists) break;
    if (!finalists.empty() &&
        start.best.loss > dropped_loss_ratio * search.starts[finalists[0]].best.loss &&
        finalists.size() >= most_finalists / 2)
      break;
    const auto covers = [&](std::size_t other) {
      return search.starts[other].combination == start.combination &&
             !lies_apart(predictor, search.starts[other], start);
    };
    if (std::ranges::none_of(finalists, covers)) finalists.push_back(i);
  }
  std::vector<Candidate> refined;
  refine_starts(predictor, search, finalists, refined);
  refine_starts(predictor, search, second_chances(search, refined), refined);
  std::set<std::size_t> combinations;
  for (Candidate& candidate : refined) {
    if (combinations.insert(candidate.parts[0].combination).second)
      search.candidates.push_back(std::move(candidate));
  }
}

}  // namespace

void rank(std::vector<Candidate>& candidates) {
  std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) {
    return std::pair(candidate.start.best.loss, candidate.start.status != Status::converged);
  });
}

void run_search(const Predictor& predictor, Search& search) {
  const Objective& objective = predictor.objective;
  predictor.evaluator.executor.announce("scanning");
  search.starts = scan(predictor, search.scan_log);
  predictor.evaluator.executor.announce("polishing");
  if (objective.model.random) {
    evaluate::side_by_side(search.starts.size(),
                           [&](std::size_t i) { polish_simulated(predictor, search.starts[i]); });
    predictor.evaluator.executor.announce("refining");
    return refine_finalists(predictor, search);
  }
  search_exactly(predictor, search.starts);
  std::set<std::size_t> combinations;
  for (const std::size_t i : by_loss(search.starts)) {
    if (combinations.insert(search.starts[i].combination).second)
      search.candidates.push_back(candidate_of(objective, search, i));
  }
}

}  // namespace netfit::methods
