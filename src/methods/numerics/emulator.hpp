#pragma once

#include <map>
#include <optional>

#include "methods/numerics/region.hpp"

namespace netfit::methods {

/// One simulated point.
struct Sample {
  Vector position;
  Vector residuals;
  /// For each place, the replicates behind its residuals; 0 where it was not measured.
  std::vector<std::int64_t> replicates;
  /// Samples that share random numbers share a group, and follow each other.
  std::size_t group = 0;
  /// The residuals of only those replicates that went on to the next place.
  Vector onward;
  /// Of one replicate's residuals; 0 where there are too few to tell.
  Vector variances;
  /// For each place, a column of the model's controls, averaged over the replicates.
  Matrix controls;
};

/// What is known of the residuals beforehand.
struct ResidualScatter {
  std::vector<std::vector<Index>> by_place;
  Vector variances;  ///< of one replicate
  /// From a residual to that of the same quantity at the place before.
  std::map<Index, Index> previous;
};

/// A polynomial in each residual, of degree 4 in up to three dimensions, 3 in four and 2 in more,
/// regressed on noisy samples. It averages the noise of all of them, which no comparison of single
/// points can. Its curved terms are shrunk as far as the evidence of each residual says, so a noisy
/// one is nearly a plane and a sharp one is not.
///
/// Control variates take out the noise that they explain: the model's own, whose means are 0, and
/// the residual at the size before, which is known from many more networks.
class Emulator {
 public:
  /// Nothing if the samples are too few.
  static std::optional<Emulator> regress(const Region& region, const std::vector<Sample>& samples,
                                         const ResidualScatter& scatter);

  const Region& region() const { return region_; }
  Vector residuals(const Vector& position) const;
  Matrix jacobian(const Vector& position) const;
  /// How much the residuals change across the region.
  double reach() const { return coefficients_.middleCols(1, region_.centre().size()).norm(); }

  /// For each residual, the share of its variance that the model's controls leave.
  const Vector& uncontrolled() const { return uncontrolled_; }

  /// The squared changes of anything over so many perturbed emulators add up to the variance that
  /// it has from simulation noise.
  static constexpr std::size_t perturbations = 12;
  Emulator perturbed(std::size_t which) const;

 private:
  /// Leaves out what each residual takes from the one before, and sets how much that is.
  void regress_place(const std::vector<Sample>& samples, const ResidualScatter& scatter,
                     std::size_t place, Vector& multiples_of_previous);

  Region region_;
  Matrix coefficients_;  ///< a row for each residual
  std::vector<Matrix> changes_;
  Vector uncontrolled_;
};

}  // namespace netfit::methods
