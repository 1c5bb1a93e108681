#include "problem/blocks/curve_weights.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace netfit::problem {
namespace {

double weight_by_error(const Datum& datum, const std::string& quantity) {
  if (datum.observed == 0) return 1;
  if (!(datum.error > 0)) {
    throw InputError(fmt::format(
        "the target has no error for {0} at n = {1}, so it cannot be weighted; give single pieces "
        "or a column {0}_sem, leave that size out with target.from, or drop target.weighted",
        quantity, datum.at));
  }
  return std::abs(datum.observed) / datum.error;
}

/// Without an error, a datum is as noisy as a count of the nodes that it rests on.
double relative_noise(const Datum& datum, const std::string& quantity) {
  const double size = std::abs(datum.observed);
  if (datum.error > 0) return datum.error / size;
  return 1 / std::sqrt(quantity == "degrees" ? size : datum.at * std::min(size, 1.0));
}

/// Zero for a datum that is left out: a model may well give 0 there, which has no logarithm.
double joint_weight(const Datum& datum, const std::string& quantity) {
  // About how closely the best models match texts. Beyond that, a smaller error must not count.
  // The degrees have the highest floor because their bins are many, and tell much the same.
  constexpr double floor_of_sums = 0.015, floor_of_degrees = 0.12, floor_of_others = 0.08;
  constexpr double most_noise = 1.0 / 3;
  const double noise = relative_noise(datum, quantity);
  if (quantity == "aspl" || quantity == "edges") return 1 / std::hypot(noise, floor_of_sums);
  if (noise > most_noise) return 0;
  return 1 / std::hypot(noise, quantity == "degrees" ? floor_of_degrees : floor_of_others);
}

}  // namespace

void weigh_curve(const TargetSettings& settings, Blocks& all) {
  const bool joint = settings.observables.size() > 1 || settings.observables == Texts{"degrees"};
  if (!joint && !settings.weighted) return;
  double squares = 0, count = 0;
  for (const Block& block : all.blocks) {
    for (Datum& datum : std::span(all.data).subspan(block.first, block.end - block.first)) {
      if (!datum.fitted) continue;
      const double weight =
          (settings.weighted ? weight_by_error : joint_weight)(datum, block.quantity);
      datum.fitted = weight > 0;
      if (!datum.fitted) continue;
      datum.weight = weight;
      squares += weight * weight;
      ++count;
    }
  }
  if (settings.weighted) return;
  // So the loss stays one of relative errors, and its rms their weighted rms.
  for (Datum& datum : all.data) datum.weight /= datum.fitted ? std::sqrt(squares / count) : 1;
}

}  // namespace netfit::problem
