#include "methods/posterior/density.hpp"

namespace netfit::methods {

TargetDensity::TargetDensity(const Objective& objective, const SampledSpace& space,
                             std::size_t number)
    : objective_(objective), space_(space), number_(number), target_(sampled_target(objective)) {}

void TargetDensity::pack(Numbers& task) const {
  methods::pack(task, likelihoods.size());
  for (const auto& [combination, likelihood] : likelihoods) {
    methods::pack(task, combination);
    likelihood.pack(task);
  }
}

void TargetDensity::unpack(Row& task) {
  std::size_t count = 0, combination = 0;
  for (methods::unpack(task, count); likelihoods.size() < count;) {
    methods::unpack(task, combination);
    likelihoods[combination] = Likelihood::unpack(task);
  }
}

void TargetDensity::read_cells(Row cells) {
  objective_.prediction.predict(cells, predicted_);
  residuals_.resize(std::ssize(target_.fitted));
  for (Index row = 0; const std::size_t datum : target_.fitted) {
    residuals_[row++] = target_.residual(datum, predicted_[datum]);
  }
}

double TargetDensity::log_at(evaluate::Evaluator& evaluator, const Place& place) {
  space_.values(place, values_);
  if (objective_.model.random) {
    const Emulator& emulator = emulators.at(place.combination);
    space_.to_search(place.position, searched_);
    if (emulator.region().local(searched_).norm() > emulated_radius) return -infinity;
    residuals_ = emulator.residuals(searched_);
  } else {
    cells_.clear();
    try {
      evaluator.worker().append_cells(values_, objective_.probe, cells_);
    } catch (const models::Undefined&) {
      return -infinity;
    }
    read_cells(cells_);
  }
  const Likelihood& likelihood = likelihoods.at(place.combination);
  likelihood.whiten(residuals_, white_);
  return likelihood.log_of(white_) + space_.log_prior(number_, values_);
}

Vector TargetDensity::residuals(evaluate::Evaluator& evaluator, const Place& place) {
  if (objective_.model.random) {
    space_.to_search(place.position, searched_);
    return emulators.at(place.combination).residuals(searched_);
  }
  space_.values(place, values_);
  const evaluate::Ensemble ensemble = evaluator.evaluate({values_, &objective_.probe});
  if (!ensemble.problem.empty()) return {};
  read_cells(ensemble.replicates[0]);
  return residuals_.allFinite() ? residuals_ : Vector();
}

}  // namespace netfit::methods
