#include "methods/posterior/setting.hpp"

#include <set>

#include "evaluate/side_by_side.hpp"

namespace netfit::methods {
namespace {

/// In natural logarithms below the heaviest peak. A peak's mass is only guessed, so this is wide.
constexpr double negligible_mass = 15;
/// Every peak is proposed at least so often, beside the heaviest.
constexpr double least_peak_weight = 0.05;
constexpr std::size_t most_further_optima = 32;
/// One over the standard deviation of the unit interval.
const double cube_stiffness = std::sqrt(12);

/// An emulator's own error counts as noise.
ResidualNoise with_emulation(ResidualNoise noise, const TargetSetting& setting,
                             const Place& place) {
  if (!setting.objective.model.random) return noise;
  const Emulator& emulator = setting.density.emulators.at(place.combination);
  Vector searched;
  setting.space.to_search(place.position, searched);
  const Index first = noise.common.cols();
  noise.common.conservativeResize(Eigen::NoChange, first + Index{Emulator::perturbations});
  for (Index i = first; i < noise.common.cols(); ++i) {
    noise.common.col(i) =
        emulator.perturbed(i - first).residuals(searched) - emulator.residuals(searched);
  }
  return noise;
}

void set_likelihoods(evaluate::Evaluator& evaluator, TargetSetting& setting) {
  TargetDensity& density = setting.density;
  density.likelihoods.clear();
  const Vector best = density.residuals(evaluator, setting.found.front());
  for (const Place& place : setting.found) {
    if (density.likelihoods.contains(place.combination) || best.size() == 0) continue;
    if (has_exact_likelihood(setting.objective, setting.noise)) {
      density.likelihoods[place.combination] = exact_likelihood(setting.objective, setting.noise);
      continue;
    }
    const auto residuals = [&](const Vector& at) {
      return density.residuals(evaluator, {place.combination, at});
    };
    const Vector there = residuals(place.position);
    const auto slopes =
        there.size() > 0 ? jacobian({one_by_one(residuals)}, place.position, there) : std::nullopt;
    if (!slopes) continue;
    const ResidualNoise noise = with_emulation(setting.noise, setting, place);
    Likelihood& likelihood = density.likelihoods[place.combination] =
        score_likelihood(noise, *slopes);
    likelihood.offset +=
        log_ratio(with_emulation(noise, setting, setting.found.front()), there, best);
  }
}

/// Laplace's approximation. Its weight is the logarithm of its mass.
std::optional<Component> peak_near(evaluate::Evaluator& evaluator, const TargetSetting& setting,
                                   Place place, bool climb) {
  TargetDensity density = setting.density;
  if (!density.likelihoods.contains(place.combination)) return std::nullopt;
  const Likelihood& likelihood = density.likelihoods.at(place.combination);
  const Index size = place.position.size();
  Numbers values;
  LeastSquares problem{one_by_one([&](const Vector& position) {
    Vector all = density.residuals(evaluator, {place.combination, position}), white;
    if (all.size() == 0) return all;
    likelihood.whiten(all, white);
    setting.space.values({place.combination, position}, values);
    all.resize(white.size() + size);
    all << white, setting.space.prior_residuals(values);
    return all;
  })};
  problem.step = [](Index, double) { return 1e-7; };
  problem.negligible_gain = 1e-3;
  problem.budget = 100 * (size + 1);
  if (climb && size > 0) place.position = descend(problem, place.position).position;
  const Vector there = problem.residuals({place.position}).front();
  const auto slopes = there.size() > 0 ? jacobian(problem, place.position, there) : std::nullopt;
  if (!slopes) return std::nullopt;
  Matrix root(size, size);
  if (size > 0) {
    const Svd svd = svd_of(*slopes);
    const Eigen::ArrayXd squares =
        svd.singular_values.array().square() + cube_stiffness * cube_stiffness;
    root = svd.directions * squares.rsqrt().matrix().asDiagonal();
  }
  const Matrix factor = cholesky_factor(root * root.transpose());
  const double height =
      likelihood.log_of(there.head(there.size() - size)) - there.tail(size).squaredNorm() / 2;
  return Component{place, setting.space.group_of(place.combination), factor,
                   height + factor.diagonal().array().log().sum()};
}

bool lies_within(const Component& peak, const Place& place) {
  const Vector offset = place.position - peak.centre.position;
  return place.combination == peak.centre.combination &&
         peak.factor.triangularView<Eigen::Lower>().solve(offset).norm() < 1;
}

}  // namespace

TargetSetting::TargetSetting(const Outcomes& outcomes, std::size_t target,
                             const SampledSpace& sampled)
    : objective(outcomes.objectives[target]), space(sampled), density(objective, space, target) {
  const auto [solution, index] = outcomes.solution_of(target);
  noise = solution->noises[index];
  std::set<std::size_t> groups;
  const auto add = [&](const Candidate& candidate, const Part& part) {
    if (!parts.emplace(part.combination, part).second) return;
    found.push_back({part.combination, space.from_search(part.local(candidate.start.position))});
    groups.insert(space.group_of(part.combination));
  };
  for (const Candidate& candidate : solution->candidates) add(candidate, candidate.parts[index]);
  // A joint fit tries only the best of a target's own listed values, and a search may have left
  // some combination just short of its optimum.
  const Outcome& outcome = outcomes.targets[target];
  for (const auto* candidates :
       {outcome.alone ? &outcome.alone->candidates : nullptr, &outcome.search.candidates}) {
    for (std::size_t i = 0; candidates != nullptr && i < candidates->size(); ++i) {
      const Part& part = (*candidates)[i].parts[0];
      const bool usable = objective.model.random ? part.emulator.has_value()
                                                 : !(*candidates)[i].start.best.failed();
      if (usable && groups.contains(space.group_of(part.combination))) add((*candidates)[i], part);
    }
  }
  if (outcomes.shares() || !has_exact_likelihood(objective, noise)) return;
  std::multimap<double, const Start*> by_loss;
  for (const Start& start : outcome.search.starts) by_loss.emplace(start.best.loss, &start);
  for (const auto& [loss, start] : by_loss) {
    const Place place{start->combination, space.from_search(start->position)};
    const bool known = std::ranges::any_of(found, [&](const Place& other) {
      return other.combination == place.combination &&
             other.position.isApprox(place.position, 1e-5);
    });
    if (!known && loss < infinity && found.size() < parts.size() + most_further_optima)
      found.push_back(place);
  }
}

void TargetSetting::prepare(evaluate::Evaluator& evaluator, bool alone) {
  for (const auto& [combination, part] : parts) {
    if (part.emulator) density.emulators[combination] = *part.emulator;
  }
  set_likelihoods(evaluator, *this);
  std::vector<std::optional<Component>> near(found.size());
  evaluate::side_by_side(near.size(), [&](std::size_t i) {
    near[i] = peak_near(evaluator, *this, found[i], alone && !objective.model.random);
  });
  peaks.clear();
  for (const auto& peak : near) {
    const auto holds = [&](const Component& other) { return lies_within(other, peak->centre); };
    if (peak && std::isfinite(peak->weight) && std::ranges::none_of(peaks, holds))
      peaks.push_back(*peak);
  }
  if (peaks.empty()) return;
  std::ranges::stable_sort(peaks, std::greater{}, &Component::weight);
  const double heaviest = peaks.front().weight;
  if (alone)
    std::erase_if(peaks,
                  [&](const Component& peak) { return peak.weight < heaviest - negligible_mass; });
  for (Component& peak : peaks) peak.weight = std::exp(peak.weight - heaviest) + least_peak_weight;
}

}  // namespace netfit::methods
