#include "fit/scan.hpp"

#include <algorithm>

#include "fit/replicates.hpp"
#include "fit/side_by_side.hpp"
#include "sweep/unit_cube.hpp"

namespace netfit::fit {
namespace {

/// Starts nearer than this, in the unit cube, would likely end in the same place.
constexpr double start_separation = 0.15;
/// Simulated points meet the sizes up to each of these in turn, and only the best go on.
constexpr std::int64_t screening_sizes[] = {100, 500, 2000};

std::vector<Vector> scan_positions(const Problem& problem) {
  const std::size_t dimensions = problem.space.dimensions();
  if (dimensions == 0) return {Vector{}};
  const sweep::Sobol sobol(dimensions, problem.study.seed);
  std::vector<Vector> positions(scan_points(problem), Vector(dimensions));
  for (std::size_t i = 0; i < positions.size(); ++i) sobol.point(i, positions[i]);
  return positions;
}

bool lower_loss(const Start& a, const Start& b) { return a.best.loss < b.best.loss; }

void evaluate_all(const Predictor& predictor, std::vector<Start>& points, std::int64_t largest) {
  // In blocks, so that a huge scan does not hold all its tasks at once.
  constexpr std::size_t block = 8192;
  const Problem& problem = predictor.problem;
  for (std::size_t first = 0; first < points.size(); first += block) {
    std::vector<Query> queries;
    for (std::size_t i = first; i < std::min(points.size(), first + block); ++i) {
      const Vector values = problem.space.values(points[i].combination, points[i].position);
      Sampling sampling = Allocation(problem, values).sampling({Use::scan}, precision::scan);
      for (std::size_t size = 0; size < problem.sizes.size(); ++size) {
        if (problem.sizes[size] > largest) sampling.replicates[size] = 0;
      }
      queries.push_back({values, sampling});
    }
    std::size_t next = first;
    for (const auto& evaluation : predictor.evaluate(queries)) {
      points[next++].best = {evaluation.values, evaluation.loss, evaluation.problem};
    }
  }
}

/// Small networks are cheap and already rule out most points, the costly dense ones among them.
void screen(const Predictor& predictor, std::vector<Start>& points) {
  const Problem& problem = predictor.problem;
  if (!problem.model.stochastic) return;
  for (const std::int64_t largest : screening_sizes) {
    const std::size_t kept = std::max(points.size() / 3, 2 * starts_for_each_combination(problem));
    if (largest < problem.sizes.front() || largest >= problem.sizes.back()) continue;
    if (kept >= points.size()) return;
    evaluate_all(predictor, points, largest);
    std::stable_sort(points.begin(), points.end(), lower_loss);
    points.resize(kept);
  }
}

std::vector<Start> scan_combination(const Predictor& predictor, std::size_t combination,
                                    std::vector<Step>& log) {
  const Problem& problem = predictor.problem;
  std::vector<Start> starts;
  for (const Vector& values : problem.settings.start) {
    if (problem.space.combination_of(values) != combination) continue;
    starts.push_back({combination, problem.space.position_of(values)});
  }
  std::vector<Start> points;
  for (auto& position : scan_positions(problem)) points.push_back({combination, position});
  if (points.empty() && starts.empty()) {
    points.push_back({combination, Vector(problem.space.dimensions(), 0.5)});
  }
  screen(predictor, points);
  evaluate_all(predictor, points, largest_size);
  for (const Start& point : points) log.push_back({"scan", point.best.values, point.best.loss});
  std::stable_sort(points.begin(), points.end(), lower_loss);

  const std::size_t wanted = starts.size() + starts_for_each_combination(problem);
  for (const Start& point : points) {
    if (starts.size() == wanted || point.best.failed()) break;
    const auto near = [&](const Start& start) {
      return distance(start.position, point.position) < start_separation;
    };
    if (std::none_of(starts.begin(), starts.end(), near)) starts.push_back(point);
  }
  if (starts.empty()) {
    starts.push_back(points.front());
    starts.back().status = Status::no_valid_point;
  }
  return starts;
}

}  // namespace

std::size_t scan_points(const Problem& problem) {
  const std::int64_t usual = (problem.model.stochastic ? 16 : 64)
                             << std::min<std::size_t>(problem.space.dimensions(), 6);
  return problem.settings.scan.value_or(usual);
}

std::size_t starts_for_each_combination(const Problem& problem) {
  const std::int64_t simulated = problem.space.combinations() == 1 ? 4 : 2;
  return problem.settings.starts.value_or(problem.model.stochastic ? simulated : 8);
}

std::vector<Start> scan(const Predictor& predictor, std::vector<Step>& log) {
  const std::size_t combinations = predictor.problem.space.combinations();
  std::vector<std::vector<Start>> found(combinations);
  std::vector<std::vector<Step>> logs(combinations);
  side_by_side(combinations,
               [&](std::size_t i) { found[i] = scan_combination(predictor, i, logs[i]); });
  std::vector<Start> starts;
  for (std::size_t i = 0; i < combinations; ++i) {
    starts.insert(starts.end(), found[i].begin(), found[i].end());
    log.insert(log.end(), logs[i].begin(), logs[i].end());
  }
  return starts;
}

}  // namespace netfit::fit
