#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"
#include "graph/observables.hpp"
#include "models/model.hpp"

namespace netfit::models {

/// Whether a word model gives this observable; a closed form gives only `aspl`.
bool provides(const Model& model, graph::Observable observable);

/// One replicate of a word model, measured at each of the rising `sizes`. What is measured at one
/// size does not depend on the other sizes or observables. Check refusal() first.
std::vector<graph::Measurements> word_curve(const Model& model, Values values, Random random,
                                            std::span<const std::int64_t> sizes,
                                            std::span<const graph::Observable> wanted);

struct CurveRequest {
  std::span<const std::int64_t> sizes;
  std::span<const graph::Observable> wanted;
  int threads = 1;  ///< for measuring
};

/// As word_curve(), but reuses the storage of `curve`: small networks then allocate nothing.
void word_curve_into(std::vector<graph::Measurements>& curve, const Model& model, Values values,
                     Random random, const CurveRequest& request);

/// The edges of the very network that word_curve() measures at `size` with the same stream.
std::vector<graph::Edge> word_network(const Model& model, Values values, Random random,
                                      std::int64_t size);

}  // namespace netfit::models
