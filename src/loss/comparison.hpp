#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/sizes.hpp"
#include "loss/objective.hpp"
#include "models/citations.hpp"

namespace netfit::loss {

/// One number of the target: a bin of one population, an observable at one size, or a figure.
struct Datum {
  std::string quantity;           ///< such as live, total, aspl or observed_mean_live
  std::int64_t from = 0, to = 0;  ///< the bin, ends included, or the size twice
  double observed = 0;
  double error = 0;  ///< its standard error; NaN if unknown
  double weight = 1;
  bool fitted = false;
};

/// A target laid out as a list of numbers, with the model's prediction of each. Thread-safe.
class Comparison {
 public:
  /// Throws InputError as validate() does.
  explicit Comparison(const Objective& objective);

  /// Everything that the target holds, also what is not fitted.
  const std::vector<Datum>& data() const { return data_; }
  Kind kind() const { return kind_; }
  /// What the user should know about how the target was read.
  const std::vector<std::string>& notes() const { return notes_; }

  /// Histograms: the bins to give to the model, and its prediction of each datum.
  const std::vector<std::int64_t>& bounds() const { return bounds_; }
  void predict(const models::BinnedPapers& papers, std::vector<double>& predicted) const;
  double papers() const { return papers_; }

  /// Figures.
  static void predict(const models::Moments& moments, std::vector<double>& predicted);

  /// Curves: datum i is `quantity` at size `from`, and its prediction is the mean over replicates.
  /// These are the sizes that are fitted.
  const Sizes& sizes() const { return sizes_; }

  /// `predicted` has an entry for each datum; those that are not fitted are not read.
  Score score(std::span<const double> predicted) const;

 private:
  std::vector<Datum> data_;
  Kind kind_ = Kind::log;
  std::vector<std::string> notes_;
  std::vector<std::int64_t> bounds_;
  double papers_ = 0;
  Sizes sizes_;
};

}  // namespace netfit::loss
