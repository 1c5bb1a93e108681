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

/// Which of the model's bins a datum of a histogram adds up.
struct BinSum {
  std::size_t first = 0, end = 0;
  bool live = false, dead = false;
};

/// A target as a list of numbers.
struct Layout {
  std::vector<Datum> data;
  std::vector<std::string> notes;
  Sizes sizes;
  double papers = 0;
  /// Citations per counted paper, where the target tells.
  std::optional<double> mean_citations;

  std::vector<std::int64_t> bounds;
  std::vector<BinSum> sums;  ///< one for each datum
  /// The model's leading bins whose papers the table did not count.
  std::size_t uncounted_bins = 0;
};

/// A target laid out as a list of numbers, with the model's prediction of each. Thread-safe.
class Comparison {
 public:
  /// Throws InputError as validate() does.
  explicit Comparison(const Objective& objective);

  /// Everything that the target holds, also what is not fitted.
  const std::vector<Datum>& data() const { return layout_.data; }
  const Layout& layout() const { return layout_; }
  Kind kind() const { return kind_; }
  /// What the user should know about how the target was read.
  const std::vector<std::string>& notes() const { return layout_.notes; }

  /// Histograms: the bins to give to the model, and its prediction of each datum.
  const std::vector<std::int64_t>& bounds() const { return layout_.bounds; }
  void predict(const models::BinnedPapers& papers, std::vector<double>& predicted) const;
  /// Sets only the fitted entries, which are all that a score reads.
  void predict_fitted(const models::BinnedPapers& papers, std::vector<double>& predicted) const;
  /// The share of the model's papers that the table would have counted.
  double counted_share(const models::BinnedPapers& papers) const;
  /// Zero if unknown.
  double papers() const { return layout_.papers; }

  /// Figures.
  static void predict(const models::Moments& moments, std::vector<double>& predicted);

  /// Curves: datum i is `quantity` at size `from`, and its prediction is the mean over replicates.
  /// These are the sizes that are fitted.
  const Sizes& sizes() const { return layout_.sizes; }

  /// `predicted` has an entry for each datum; those that are not fitted are not read.
  Score score(std::span<const double> predicted) const;
  /// The same, more quickly, with NaN for the fractional error.
  Score loss_and_rms(std::span<const double> predicted) const;

  /// The positions of the fitted data.
  const std::vector<std::size_t>& fitted() const { return fitted_; }
  double residual(std::size_t datum, double predicted) const;
  /// The change of that residual for a small relative change of the prediction, near a match.
  double sensitivity(std::size_t datum, double predicted) const;

  /// The same comparison with other observations, as in a bootstrap.
  Comparison with_observed(std::span<const double> observed) const;

 private:
  void select_fitted();

  Layout layout_;
  Kind kind_ = Kind::log;
  std::vector<std::size_t> chosen_;  ///< as fitted_, with the empty bins that a loss may leave out
  std::vector<std::size_t> fitted_;
};

}  // namespace netfit::loss
