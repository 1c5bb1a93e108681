#include "models/words/growth.hpp"

#include <cmath>

namespace netfit::models {

void PowerLaw::set(double scale, double exponent) {
  if (scale != scale_ || exponent != exponent_) values_.clear();
  scale_ = scale;
  exponent_ = exponent;
}

double PowerLaw::compute(std::uint64_t t) {
  constexpr std::uint64_t most_remembered = 1 << 16;
  const double value = scale_ * std::pow(static_cast<double>(t), exponent_);
  if (t > most_remembered) return value;
  if (t > values_.size()) values_.resize(2 * t, unknown);
  return values_[t - 1] = value;
}

void Growth::seed_chain(double nodes) {
  controls_ = ChainControls(static_cast<float>(nodes));
  network.add_node();
  while (network.nodes() < nodes && continues()) {
    const graph::Node node = network.add_node();
    network.link(node, node - 1);
  }
}

bool Growth::reach_size() {
  for (; sizes_reached_ < request_.sizes.size(); ++sizes_reached_) {
    next_size_ = request_.sizes[sizes_reached_];
    if (network.nodes() < next_size_) return true;
    if (curve_.empty()) continue;
    if (is_large() && next_size_ == request_.sizes.back()) network.forget_pairs();
    if (!request_.controls.empty())
      controls_.add_to(request_.controls.subspan(sizes_reached_ * ChainControls::count));
    graph::measure_into(curve_[sizes_reached_], network.view(), request_.wanted, request_.threads,
                        sampling_of(request_.sources, stream_, next_size_));
  }
  return false;
}

void Growth::run(const GrowthModel& model, Values values, Random random,
                 const CurveRequest& request, std::span<graph::Measurements> curve) {
  // The estimate only sizes the memory, and for a small network it costs more than it saves.
  constexpr std::int64_t small_size = 1024;
  const std::int64_t last = request.sizes.back();
  const double edges =
      last <= small_size ? static_cast<double>(last) : model.rule.cost(values, last).edges;
  network.reset(static_cast<graph::Node>(last), edges);
  pairs.reset();
  strangers.reset();
  request_ = request;
  stream_ = random;
  curve_ = curve;
  sizes_reached_ = 0;
  next_size_ = 0;
  model.rule.grow(values, random, *this);
}

}  // namespace netfit::models
