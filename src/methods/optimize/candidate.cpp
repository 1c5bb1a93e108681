#include "methods/optimize/candidate.hpp"

#include <map>

namespace netfit::methods {
namespace {

constexpr double pooling_radius = 1.5;
/// A round without foci measures every place, whatever its share, this often for each term of a
/// plane.
constexpr std::size_t whole_samples = 2;

LeastSquares emulated(const Part& part, double radius) {
  const Emulator& emulator = *part.emulator;
  const double stiffness =
      5 * (emulator.residuals(emulator.region().centre()).norm() + emulator.reach());
  return {one_by_one([&emulator, stiffness, radius](const Vector& position) {
    const Vector residuals = emulator.residuals(position);
    Vector all(residuals.size() + 1);
    all << residuals, stiffness * std::fdim(emulator.region().local(position).norm(), radius);
    return all;
  })};
}

/// Most positions of a batch differ only in other targets' coordinates.
std::vector<Vector> distinct_residuals(const Part& part, const LeastSquares& own,
                                       const std::vector<Vector>& positions) {
  std::vector<Vector> distinct, all;
  std::vector<std::size_t> which;
  for (const Vector& position : positions) {
    const Vector local = part.local(position);
    which.push_back(std::ranges::find(distinct, local) - distinct.begin());
    if (which.back() == distinct.size()) distinct.push_back(local);
  }
  distinct = own.residuals(distinct);
  all.reserve(which.size());
  for (const std::size_t i : which) all.push_back(distinct[i]);
  return all;
}

/// Spreads evenly over 0 to 1, so that a place gets its share of a replicate in the long run.
double threshold_of(std::size_t group) {
  constexpr double golden = 0.6180339887498949;
  return std::fmod(golden * static_cast<double>(group), 1);
}

/// Points that are simulated together.
struct Round {
  Part& part;
  Purpose purpose;
  std::vector<Trial> trials;
  std::vector<Sample> drawn;

  Stream stream() const { return {purpose, part.groups}; }
  Random design() const {
    return Stream{Purpose::design, stream().number()}.random(part.objective->study.seed, {}, 1);
  }

  void add(const Vector& position, Sampling sampling) {
    sampling.controlled = true;
    drawn.push_back({position, {}, sampling.replicates, part.groups});
    trials.push_back({part.objective->space.values(part.combination, position), sampling});
  }

  bool simulate(evaluate::Evaluator& evaluator, Start& log) {
    for (auto sample = drawn.begin();
         Evaluation & evaluation : Predictor{*part.objective, evaluator}.evaluate(trials)) {
      if (sample->replicates.back() > 0) log.note("refine", evaluation);
      sample->residuals = std::move(evaluation.residuals);
      sample->onward = std::move(evaluation.onward);
      sample->variances = std::move(evaluation.variances);
      sample->controls = std::move(evaluation.controls);
      if (!evaluation.failed()) part.samples.push_back(*sample);
      ++sample;
    }
    auto regressed =
        Emulator::regress(part.region, part.nearby_samples(), part.allocation->scatter());
    if (regressed) part.emulator = regressed;
    return regressed.has_value();
  }
};

}  // namespace

Vector Part::local(const Vector& joint) const {
  Vector own(std::ssize(coordinates));
  for (Index i = 0; i < own.size(); ++i) own[i] = joint[coordinates[i]];
  return own;
}

std::vector<Sample> Part::nearby_samples() const {
  std::vector<Sample> near;
  std::ranges::copy_if(samples, std::back_inserter(near), [&](const Sample& each) {
    return region.local(each.position).norm() <= pooling_radius;
  });
  return near;
}

Allocation Part::allocation_at(const Vector& position) const {
  constexpr double alike_within = 0.6;
  const Vector here = region.local(position);
  std::vector<const Sample*> near;
  for (const Sample& each : samples) {
    if ((region.local(each.position) - here).norm() <= alike_within) near.push_back(&each);
  }
  return allocation->moved(objective->space.values(combination, position), near);
}

bool Part::sample(evaluate::Evaluator& evaluator, Purpose purpose, Precision precision,
                  std::size_t count, Start& log) {
  Round round{*this, purpose};
  for (std::size_t i = 0; i < count; ++i, ++groups) {
    const bool whole = i * group_size < whole_samples * (coordinates.size() + 1);
    const Sampling sampling =
        allocation->sampling(round.stream(), precision, whole ? 0 : threshold_of(groups));
    Random random = round.design();
    for (std::size_t pair = 0; pair < group_size / 2; ++pair) {
      const auto [first, second] = region.draw_pair(random);
      round.add(first, sampling);
      round.add(second, sampling);
    }
  }
  return round.simulate(evaluator, log);
}

bool Part::sample(evaluate::Evaluator& evaluator, Purpose purpose, const std::vector<Focus>& foci,
                  std::size_t count, Start& log) {
  Round round{*this, purpose};
  for (std::size_t i = 0; i < count; ++i, ++groups) {
    Random random = round.design();
    for (const auto& [centre, radius, own, microseconds] : foci) {
      round.add(clamped_to_cube(centre + radius * (region.draw(random) - region.centre())),
                own.sampling(round.stream(), {0, microseconds}, threshold_of(groups)));
    }
  }
  return round.simulate(evaluator, log);
}

Candidate::Candidate(const std::vector<const Objective*>& objectives,
                     const std::vector<std::size_t>& combinations) {
  std::map<std::size_t, Index> shared;
  Index count = 0;
  for (const Objective* objective : objectives) {
    Part& part = parts.emplace_back(Part{objective, combinations[parts.size()]});
    for (const std::size_t parameter : objective->space.free()) {
      const bool common = objective->study.axes[parameter].shared;
      part.coordinates.push_back(common ? shared.emplace(parameter, count).first->second : count);
      if (part.coordinates.back() == count) ++count;
    }
  }
  start.position.setZero(count);
}

Index Candidate::residual_count() const {
  Index count = 0;
  for (const Part& part : parts) count += part.objective->residual_count();
  return count;
}

double Candidate::radius_of(const Vector& position) const {
  double radius = 0;
  for (const Part& part : parts) {
    if (part.emulator)
      radius = std::max(radius, part.emulator->region().local(part.local(position)).norm());
  }
  return radius;
}

LeastSquares Candidate::least_squares(
    evaluate::Evaluator& evaluator, double radius,
    const std::function<void(const Part&, Evaluation&)>& seen) const {
  std::vector<LeastSquares> own;
  for (const Part& part : parts) {
    const auto see = [&part, seen](Evaluation& evaluation) {
      if (seen) seen(part, evaluation);
    };
    own.push_back(part.emulator
                      ? emulated(part, radius)
                      : exact_least_squares({*part.objective, evaluator}, part.combination, see));
  }
  const auto residuals = [this, own, &evaluator](const std::vector<Vector>& positions) {
    evaluator.executor.check_stop();
    const Index rows = residual_count();
    std::vector all(positions.size(), Vector(rows + (is_emulated() ? std::ssize(parts) : 0)));
    for (Index part = 0, first = 0; part < std::ssize(parts); ++part) {
      const Index count = parts[part].objective->residual_count();
      for (auto whole = all.begin();
           const Vector& some : distinct_residuals(parts[part], own[part], positions)) {
        if (some.size() == 0) whole->resize(0);
        if (whole->size() > 0) whole->segment(first, count) = some.head(count);
        if (some.size() > count) (*whole)[rows + part] = some[count];
        ++whole;
      }
      first += count;
    }
    return all;
  };
  const auto step = [this](Index coordinate, double at) {
    for (const Part& part : parts) {
      const Index i = std::ranges::find(part.coordinates, coordinate) - part.coordinates.begin();
      if (i < std::ssize(part.coordinates) && !part.emulator)
        return difference_step(part.objective->space, i, at);
    }
    return LeastSquares{}.step(coordinate, at);
  };
  return {residuals, step};
}

Candidate Candidate::perturbed(std::size_t which) const {
  Candidate other({}, {});
  for (const Part& each : parts) {
    other.parts.push_back({each.objective, each.combination, each.coordinates});
    other.parts.back().emulator = each.emulator->perturbed(which);
  }
  return other;
}

}  // namespace netfit::methods
