#include "methods/optimize/scan.hpp"

#include <algorithm>

#include "evaluate/side_by_side.hpp"
#include "methods/numerics/designs.hpp"
#include "methods/optimize/allocation.hpp"

namespace netfit::methods {
namespace {

/// Starts nearer than this, in the unit cube, would likely end in the same place.
constexpr double start_separation = 0.15;
/// Simulated points meet the sizes up to each of these in turn, and only the best go on.
constexpr double screening_sizes[] = {100, 500, 2000};

std::vector<Vector> scan_positions(const Objective& objective) {
  const Index dimensions = objective.space.dimensions();
  if (dimensions == 0) return {Vector{}};
  const Sobol sobol(dimensions, objective.study.seed);
  std::vector<Vector> positions(scan_points(objective), Vector(dimensions));
  for (std::size_t i = 0; i < positions.size(); ++i)
    sobol.point(i, {positions[i].data(), positions[i].data() + dimensions});
  return positions;
}

bool lower_loss(const Start& a, const Start& b) { return a.best.loss < b.best.loss; }

void evaluate_all(const Predictor& predictor, std::vector<Start>& points, double largest) {
  // In blocks, so that a huge scan does not hold all its tasks at once.
  const Objective& objective = predictor.objective;
  const std::size_t block =
      std::clamp<std::size_t>((1 << 20) / objective.target.data.size(), 1, 8192);
  for (std::size_t first = 0; first < points.size(); first += block) {
    std::vector<Trial> trials;
    for (std::size_t i = first; i < std::min(points.size(), first + block); ++i) {
      const Numbers values = objective.space.values(points[i].combination, points[i].position);
      Sampling sampling;
      if (objective.model.random) {
        sampling = Allocation(objective, values)
                       .up_to(largest, {Purpose::scan},
                              largest == screening_sizes[0] ? precision::screen : precision::scan);
      }
      trials.push_back({values, sampling});
    }
    std::size_t next = first;
    for (const auto& evaluation : predictor.evaluate(trials)) {
      points[next++].best = {evaluation.values, evaluation.loss, evaluation.problem};
    }
  }
}

/// Small networks are cheap and already rule out most points, the costly dense ones among them.
void screen(const Predictor& predictor, std::vector<Start>& points) {
  const Objective& objective = predictor.objective;
  if (!objective.model.random || !objective.is_curve()) return;
  for (const double largest : screening_sizes) {
    const std::size_t kept =
        std::max(points.size() / 4, 2 * starts_for_each_combination(objective));
    if (largest < objective.probe.at.front() || largest >= objective.probe.at.back()) continue;
    if (kept >= points.size()) return;
    evaluate_all(predictor, points, largest);
    std::stable_sort(points.begin(), points.end(), lower_loss);
    points.resize(kept);
  }
}

std::vector<Start> scan_combination(const Predictor& predictor, std::size_t combination,
                                    std::vector<Step>& log) {
  const Objective& objective = predictor.objective;
  std::vector<Start> starts;
  for (const Numbers& values : objective.settings.start) {
    if (objective.space.combination_of(values) != combination) continue;
    starts.push_back({combination, objective.space.position_of(values)});
  }
  std::vector<Start> points;
  for (auto& position : scan_positions(objective)) points.push_back({combination, position});
  if (points.empty() && starts.empty()) {
    points.push_back({combination, Vector::Constant(objective.space.dimensions(), 0.5)});
  }
  screen(predictor, points);
  evaluate_all(predictor, points, infinity);
  for (const Start& point : points) log.push_back({"scan", point.best.values, point.best.loss});
  std::stable_sort(points.begin(), points.end(), lower_loss);

  const std::size_t wanted = starts.size() + starts_for_each_combination(objective);
  for (const Start& point : points) {
    if (starts.size() == wanted || point.best.failed()) break;
    const auto near = [&](const Start& start) {
      return (start.position - point.position).norm() < start_separation;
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

std::size_t scan_points(const Objective& objective) {
  const std::int64_t usual = (objective.model.quick ? 64 : 16) << std::min<Index>(
                                 objective.space.dimensions(), objective.model.quick ? 6 : 5);
  return objective.settings.scan.value_or(usual);
}

std::size_t starts_for_each_combination(const Objective& objective) {
  return objective.settings.starts.value_or(objective.model.random  ? 2
                                            : objective.model.quick ? 8
                                                                    : 4);
}

std::vector<Start> scan(const Predictor& predictor, std::vector<Step>& log) {
  const std::size_t combinations = predictor.objective.space.combinations();
  std::vector<std::vector<Start>> found(combinations);
  std::vector<std::vector<Step>> logs(combinations);
  evaluate::side_by_side(
      combinations, [&](std::size_t i) { found[i] = scan_combination(predictor, i, logs[i]); });
  std::vector<Start> starts;
  for (std::size_t i = 0; i < combinations; ++i) {
    starts.insert(starts.end(), found[i].begin(), found[i].end());
    log.insert(log.end(), logs[i].begin(), logs[i].end());
  }
  return starts;
}

}  // namespace netfit::methods
