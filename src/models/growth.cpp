#include "models/growth.hpp"

#include <cmath>

namespace netfit::models {

void PowerLaw::set(double scale, double exponent) {
  if (scale != scale_ || exponent != exponent_) values_.clear();
  scale_ = scale;
  exponent_ = exponent;
}

double PowerLaw::compute(std::uint64_t t) {
  constexpr std::uint64_t most_remembered = 1 << 16;
  const auto at = [&](std::uint64_t step) {
    return scale_ * std::pow(static_cast<double>(step), exponent_);
  };
  if (t > most_remembered) return at(t);
  while (values_.size() < t) values_.push_back(at(values_.size() + 1));
  return values_.back();
}

void Growth::seed_chain(double nodes) {
  network.add_node();
  while (network.nodes() < nodes && continues()) {
    const graph::Node node = network.add_node();
    network.link(node, node - 1);
  }
}

bool Growth::reach_size() {
  while (!sizes_.empty() && sizes_.front() <= network.nodes()) {
    if (curve_ != nullptr) curve_->push_back(graph::measure(network.view(), wanted_));
    sizes_ = sizes_.subspan(1);
  }
  next_size_ = sizes_.empty() ? 0 : sizes_.front();
  return !sizes_.empty();
}

void Growth::run(const Model& model, Values values, Random random,
                 std::span<const std::int64_t> sizes, std::span<const graph::Observable> wanted,
                 std::vector<graph::Measurements>* curve) {
  // The estimate only sizes the memory, and for a small network it costs more than it saves.
  constexpr std::int64_t small_size = 256;
  const std::int64_t last = sizes.back();
  network.reset(static_cast<graph::Node>(last), last <= small_size
                                                    ? static_cast<double>(last)
                                                    : expected_edges(model, values, last));
  pairs.reset();
  strangers.reset();
  sizes_ = sizes;
  next_size_ = sizes.front();
  wanted_ = wanted;
  curve_ = curve;
  model.rules.grow(values, random, *this);
}

}  // namespace netfit::models
