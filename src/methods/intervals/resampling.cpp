#include "methods/intervals/resampling.hpp"

#include "evaluate/side_by_side.hpp"

namespace netfit::methods {
namespace {

constexpr std::size_t refits_in_task = 10;

/// `bests` are the parts' evaluations at the optimum, where counts are drawn.
Refit refit(evaluate::Evaluator& evaluator, const Candidate& candidate, const ResidualNoise& noise,
            const std::vector<Evaluation>& bests, std::uint64_t sample) {
  Random random = Stream{Purpose::bootstrap}.random(evaluator.setup.seed, {}, sample);
  Vector shift = noise.draw(random);
  std::vector<std::optional<problem::Target>> others(candidate.parts.size());
  for (Index part = 0, first = 0; part < std::ssize(bests); ++part) {
    const Objective& objective = *candidate.parts[part].objective;
    if (draws_counts(objective)) {
      Numbers counts = bests[part].predicted;
      for (double& count : counts) count = random.poisson(count);
      others[part] = objective.target.with_observed(counts);
      shift.segment(first, objective.residual_count()).setZero();
    }
    first += objective.residual_count();
  }
  LeastSquares problem =
      candidate.least_squares(evaluator, trusted_radius, [&](const Part& part, Evaluation& seen) {
        if (const auto& other = others[&part - candidate.parts.data()])
          rescore(seen, part.objective->target, *other);
      });
  problem.residuals = [&shift, plain = problem.residuals](const std::vector<Vector>& positions) {
    std::vector<Vector> all = plain(positions);
    for (Vector& residuals : all) {
      if (residuals.size() > 0) residuals.head(shift.size()) += shift;
    }
    return all;
  };
  problem.budget *= candidate.parts.size();
  problem.negligible_gain += 1e-6 * (noise.own.squaredNorm() + noise.common.squaredNorm()) /
                             static_cast<double>(shift.size());
  const Minimum minimum = descend(problem, candidate.start.position);
  const bool sound = candidate.is_emulated() || minimum.status == Status::converged;
  return {minimum.position, sound ? minimum.loss() : infinity};
}

std::vector<const Objective*> objectives_of(const Candidate& candidate) {
  std::vector<const Objective*> objectives;
  objectives.reserve(candidate.parts.size());
  for (const Part& part : candidate.parts) objectives.push_back(part.objective);
  return objectives;
}

}  // namespace

bool draws_counts(const Objective& objective) {
  return !objective.model.random && objective.mean_weight == 0 &&
         objective.target.blocks[0].noise.kind == problem::Noise::Kind::counts;
}

/// From the first sample, the parts' combinations and the optimum, to each refit's position and
/// loss.
evaluate::Routine bootstrap_routine(const std::vector<const Objective*>& objectives) {
  Numbers ids;
  for (const Objective* objective : objectives) ids.push_back(objective->routine_id("bootstrap"));
  return {evaluate::id_of(ids),
          [objectives](evaluate::Evaluator& evaluator, Row arguments, Numbers& result) {
            const Row combinations = arguments.subspan(1, objectives.size());
            Candidate candidate(objectives, {combinations.begin(), combinations.end()});
            candidate.start.position = vector_of(arguments.subspan(1 + objectives.size()));
            std::vector<Evaluation> bests;
            std::vector<ResidualNoise> noises;
            for (const Part& part : candidate.parts) {
              const Predictor predictor{*part.objective, evaluator};
              bests.push_back(predictor.evaluate({part.values(candidate.start.position)}));
              noises.push_back(noise_of(predictor, bests.back()));
            }
            const ResidualNoise noise = stacked(noises);
            for (std::size_t i = 0; i < refits_in_task; ++i) {
              const auto [position, loss] =
                  refit(evaluator, candidate, noise, bests, std::llround(arguments[0]) + i);
              result.insert(result.end(), position.begin(), position.end());
              result.push_back(loss);
            }
          }};
}

std::vector<Refit> bootstrap(evaluate::Evaluator& evaluator, const Solution& solution,
                             std::size_t count) {
  const Candidate& best = solution.best();
  std::vector<Refit> refits(count, {best.start.position});
  if (best.is_emulated()) {
    for (std::size_t i = 0; i < count; ++i)
      refits[i] = refit(evaluator, best, solution.noise, {}, i);
    return refits;
  }
  std::vector<Numbers> arguments;
  for (std::size_t first = 0; first < count; first += refits_in_task) {
    Numbers& numbers = arguments.emplace_back(1, static_cast<double>(first));
    for (const Part& part : best.parts) numbers.push_back(static_cast<double>(part.combination));
    numbers.insert(numbers.end(), best.start.position.begin(), best.start.position.end());
  }
  const auto results = evaluator.map(bootstrap_routine(objectives_of(best)), arguments);
  const std::size_t size = best.start.position.size();
  for (std::size_t i = 0; i < count; ++i) {
    if (results[i / refits_in_task].empty()) continue;
    const Row numbers =
        Row(results[i / refits_in_task]).subspan(i % refits_in_task * (size + 1), size + 1);
    refits[i] = {vector_of(numbers.first(size)), numbers.back()};
  }
  return refits;
}

std::vector<Vector> draws_of(evaluate::Evaluator& evaluator, const Solution& solution) {
  constexpr std::size_t count = 200;
  constexpr Index most_refitted_slopes = 4000;
  const Candidate& best = solution.best();
  const Spread& spread = *solution.spreads[0];
  const models::Model& model = best.parts[0].objective->model;
  std::vector<Vector> draws;
  if ((model.quick || model.random) && spread.jacobian.size() <= most_refitted_slopes) {
    for (const Refit& found : bootstrap(evaluator, solution, count)) {
      if (found.loss < infinity) draws.push_back(found.position);
    }
    return draws;
  }
  const Svd svd = svd_of(spread.covariance);
  Random random = Stream{Purpose::bootstrap, 1}.random(evaluator.setup.seed, {}, 0);
  while (draws.size() < count) {
    Vector along = svd.singular_values.cwiseSqrt();
    for (double& length : along) length *= random.normal();
    draws.push_back(clamped_to_cube(best.start.position + svd.directions * along));
  }
  return draws;
}

std::vector<ProfilePoint> profile_points(evaluate::Evaluator& evaluator, const Solution& solution,
                                         Index coordinate) {
  constexpr int points_on_side = 7;
  // An emulator reaches little further than its intervals.
  const double reach = solution.best().is_emulated() ? 1.2 : 1.75;
  const Profile profile = solution.profile(evaluator, 0, coordinate);
  const Vector& optimum = solution.best().start.position;
  const auto& ends = *solution.spreads[0]->ends[coordinate];
  std::vector<ProfilePoint> points(2 * points_on_side + 1);
  evaluate::side_by_side(points.size(), [&](std::size_t i) {
    const double share = (static_cast<double>(i) - points_on_side) / points_on_side;
    points[i] = profile.at(optimum +
                           reach * std::abs(share) * (ends[share < 0 ? 0 : 1].position - optimum));
  });
  // A bound may leave one side no room.
  const auto repeats = std::ranges::unique(
      points, {}, [&](const ProfilePoint& point) { return point.position[coordinate]; });
  points.erase(repeats.begin(), repeats.end());
  return points;
}

}  // namespace netfit::methods
