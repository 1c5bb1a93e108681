#include "methods/posterior/further_survey.hpp"

#include "methods/numerics/percentile.hpp"

namespace netfit::methods {
namespace {

/// An ellipsoid that holds most of the positions. It keeps a part of the last one's thickness,
/// without which a narrow direction would show no slope.
Region region_around(const std::vector<Vector>& positions, const Region& last) {
  constexpr double held_share = 0.9, kept_thickness = 0.5;
  const Matrix rows = from_rows(positions);
  const Vector centre = rows.colwise().mean();
  const Matrix offsets = rows.rowwise() - centre.transpose();
  const Matrix scatter = offsets.transpose() * offsets;
  const Vector distances =
      (offsets * pseudo_inverse(scatter)).cwiseProduct(offsets).rowwise().sum();
  Numbers sorted(distances.begin(), distances.end());
  std::ranges::sort(sorted);
  const Matrix kept = kept_thickness * last.axes();
  return {centre,
          cholesky_factor(percentile(sorted, held_share) * scatter + kept * kept.transpose())};
}

}  // namespace

double extrapolated_share(const TargetSetting& setting, const std::vector<Numbers>& points) {
  const Space& space = setting.objective.space;
  const auto outside = std::ranges::count_if(points, [&](const Numbers& values) {
    const Region& region = setting.parts.at(space.combination_of(values)).emulator->region();
    return region.local(space.position_of(values)).norm() > trusted_radius;
  });
  return static_cast<double>(outside) / static_cast<double>(points.size());
}

void simulate_around(evaluate::Evaluator& evaluator, TargetSetting& setting,
                     const std::vector<Numbers>& points) {
  constexpr std::size_t least_share_in = 25;
  const Space& space = setting.objective.space;
  evaluator.executor.announce("simulating where the posterior lies");
  std::map<std::size_t, std::vector<Vector>> clouds;
  for (const Numbers& values : points)
    clouds[space.combination_of(values)].push_back(space.position_of(values));
  for (const auto& [combination, positions] : clouds) {
    if (positions.size() * least_share_in < points.size()) continue;
    Part& part = setting.parts.at(combination);
    part.region = region_around(positions, part.emulator->region());
    Start log;
    part.sample(evaluator, Purpose::profile, precision::survey,
                2 * groups_in_survey(space.dimensions()), log);
    // The scores are taken at the optimum, which must stay where the emulator holds.
    Place& optimum = *std::ranges::find(setting.found, combination, &Place::combination);
    Vector searched;
    setting.space.to_search(optimum.position, searched);
    if (part.emulator->region().local(searched).norm() > trusted_radius) {
      optimum.position = setting.space.from_search(part.emulator->region().centre());
    }
  }
}

}  // namespace netfit::methods
