#include "methods/posterior/sampled_space.hpp"

namespace netfit::methods {

SampledSpace::SampledSpace(const study::Study& study) : study_(study), space_(study, false) {
  for (const bool shared : {true, false}) {
    for (Index i = 0; i < space_.dimensions(); ++i) {
      if (is_shared(space_.free()[i]) == shared) order_.push_back(i);
    }
    if (shared) shared_ = dimensions();
  }
  for (std::size_t i = 0; i < space_.combinations(); ++i) {
    combinations_.push_back(space_.values(i, Vector::Zero(dimensions())));
  }
}

bool SampledSpace::is_shared(std::size_t parameter) const {
  return study_.axes[parameter].shared && study_.targets.size() > 1;
}

std::size_t SampledSpace::group_of(std::size_t combination) const {
  Numbers first = combinations_.front();
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (is_shared(i)) first[i] = combinations_[combination][i];
  }
  return space_.combination_of(first);
}

void SampledSpace::to_search(const Vector& position, Vector& searched) const {
  searched.resize(dimensions());
  for (Index i = 0; i < dimensions(); ++i) searched[order_[i]] = position[i];
}

Vector SampledSpace::from_search(const Vector& searched) const {
  Vector position(dimensions());
  for (Index i = 0; i < dimensions(); ++i) position[i] = searched[order_[i]];
  return position;
}

void SampledSpace::values(const Place& place, Numbers& all) const {
  all = combinations_[place.combination];
  for (Index i = 0; i < dimensions(); ++i) {
    const std::size_t parameter = space_.free()[order_[i]];
    all[parameter] = space_.value(parameter, place.position[i]);
  }
}

double SampledSpace::prior_residual(std::size_t parameter, double value) const {
  const auto& prior = study_.fit->posterior->priors[parameter];
  if (!prior) return 0;
  return (prior->log ? std::log(value / prior->centre) : value - prior->centre) / prior->width;
}

double SampledSpace::log_prior(std::size_t target, Row values) const {
  double sum = 0;
  for (const std::size_t i : space_.free()) {
    const auto& prior = study_.fit->posterior->priors[i];
    if (!prior || (target > 0 && is_shared(i))) continue;
    sum -= std::pow(prior_residual(i, values[i]), 2) / 2;
    // A prior is a density of the value or its logarithm, and the coordinate may be the other.
    if (prior->log != space_.range(i).log) sum += (prior->log ? -1 : 1) * std::log(values[i]);
  }
  return sum;
}

Vector SampledSpace::prior_residuals(Row values) const {
  constexpr double farthest = 1e6;  // a log-normal prior is infinitely far from 0
  Vector residuals(dimensions());
  for (Index i = 0; const std::size_t parameter : space_.free()) {
    residuals[i++] = std::max(prior_residual(parameter, values[parameter]), -farthest);
  }
  return residuals;
}

}  // namespace netfit::methods
