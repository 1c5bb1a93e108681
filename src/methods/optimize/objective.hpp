#pragma once

#include "methods/optimize/space.hpp"
#include "problem/prediction.hpp"

namespace netfit::methods {

/// The loss of one of a study's targets, as both the master and the workers see it.
struct Objective {
  /// Throws InputError. Keeps references to both.
  Objective(const study::Study& of, const problem::Target& against, bool relax = false);

  const study::Study& study;
  const study::FitSettings& settings;
  const models::Model& model;
  const problem::Target& target;
  Space space;
  /// What the loss needs; and all that the summary shows or the target holds.
  models::Probe probe, detailed_probe;
  problem::Prediction prediction, detailed_prediction;

  /// A sum rule is only as sure as the target's mean. So the intervals come from a relaxed twin, in
  /// which all parameters are free and one more residual, of a great weight, compares the means.
  std::unique_ptr<const Objective> twin;
  double mean_weight = 0;

  const Objective& relaxed() const { return twin ? *twin : *this; }
  Index residual_count() const { return std::ssize(target.fitted) + (mean_weight > 0 ? 1 : 0); }
  /// Whether the data lie along a growing network's sizes.
  bool is_curve() const { return model.has_sizes() && !std::isnan(target.data.front().at); }
  /// Differs with the name, and with whatever shapes a search for this target.
  double routine_id(std::string_view name) const;

 private:
  std::uint64_t fingerprint_;
};

}  // namespace netfit::methods
