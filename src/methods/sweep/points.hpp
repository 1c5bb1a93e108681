#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "methods/numerics/designs.hpp"
#include "study/study.hpp"

namespace netfit::methods {

/// The points of a sweep's design, each made when it is asked for. The model's last parameter
/// varies fastest; Sobol and Latin points are repeated for each combination of listed values.
///
/// A sensitivity design (Saltelli's) gives a run of points for each base point: two independent
/// ones, A and B, and then for each factor A with that factor's value from B.
class Points {
 public:
  /// The study must outlive this.
  explicit Points(const study::Study& study);

  std::uint64_t size() const { return size_; }
  /// Fills one place of `values` for each parameter of the model.
  void at(std::uint64_t index, std::span<double> values) const;
  /// The same, and quicker, where `values` hold the point before this one, if there is one.
  void step_to(std::uint64_t index, std::span<double> values) const;
  /// The parameters that the design fills; for sensitivity, the factors.
  const std::vector<std::size_t>& filled() const { return filled_; }

 private:
  double value_at(std::size_t parameter, double unit) const;
  void fill_ranges(std::uint64_t index, std::span<double> values) const;
  void fill_factors(std::uint64_t index, std::span<double> values) const;

  const study::Study& study_;
  std::vector<std::vector<double>> ticks_;  ///< for each parameter; empty if the design fills it
  std::vector<std::size_t> filled_;
  std::optional<Sobol> sobol_;
  std::optional<LatinHypercube> latin_;
  std::uint64_t size_ = 1;
  std::optional<std::size_t> fastest_;  ///< the last parameter that varies, in a plain grid
};

}  // namespace netfit::methods
