#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fit/space.hpp"
#include "loss/comparison.hpp"

namespace netfit::fit {

enum class TargetKind { histogram, curve, figures };

/// A study as both the master and the workers of a fit see it.
///
/// A model's output is a list of cells. For a curve these are the observables at the first size,
/// then at the second, and so on; a detailed evaluation ends each size with its unreachable pairs.
/// For citations they are the target's data, and in a detailed evaluation the seven moments.
struct Problem {
  /// Throws InputError. Keeps a reference to the study.
  explicit Problem(const study::Study& of);

  const study::Study& study;
  const study::FitSettings& settings;
  const models::Model& model;
  loss::Comparison comparison;
  Space space;
  TargetKind target;
  /// Where the model is measured; empty for an analytic citation model.
  Sizes sizes;
  /// The fitted observables, then those that only a detailed evaluation measures.
  std::vector<graph::Observable> observables;
  std::size_t fitted_observables = 0;
  /// Tells apart the stored tasks of settings under which the cells would differ.
  double fingerprint = 0;

  std::size_t observable_count(bool detailed) const {
    return detailed ? observables.size() : fitted_observables;
  }
  std::size_t cells_per_size(bool detailed) const {
    return observable_count(detailed) + (detailed ? 1 : 0);
  }
  /// The cell of a detailed evaluation that counts the pairs without a path.
  std::size_t unreachable_cell(std::size_t size) const {
    return size * cells_per_size(true) + observables.size();
  }
  /// The cell that predicts a datum, if any does.
  std::optional<std::size_t> cell_of(std::size_t datum, bool detailed) const;
  /// The position in `sizes` at which a fitted datum is measured.
  std::size_t size_of(std::size_t datum) const;

 private:
  /// For each datum of a curve: the positions of its size and observable.
  std::vector<std::optional<std::pair<std::size_t, std::size_t>>> places_;
};

}  // namespace netfit::fit
