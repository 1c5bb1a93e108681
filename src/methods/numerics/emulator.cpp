#include "methods/numerics/emulator.hpp"

#include "methods/numerics/least_squares.hpp"

namespace netfit::methods {
namespace {

constexpr Index most_cubic_dimensions = 4;
/// Before the evidence, a cubic term is expected to be this much smaller than a quadratic one.
constexpr double cubic_scale = 0.4;
/// Of the noise of two samples on the same random numbers. Any value leaves the fit unbiased.
constexpr double group_correlation = 0.5;
/// How many samples the known variance of a residual is worth.
constexpr double prior_freedom = 4;

Vector polynomial_terms(const Vector& z) {
  const Index size = z.size();
  Vector terms(Emulator::terms(size));
  terms.head(size + 1) << 1, z;
  for (Index i = 0, next = size + 1; i < size; ++i) {
    for (Index j = 0; j <= i; ++j) {
      terms[next++] = z[i] * z[j];
      for (Index k = 0; k <= j && size <= most_cubic_dimensions; ++k) {
        terms[next++] = cubic_scale * z[i] * z[j] * z[k];
      }
    }
  }
  return terms;
}

/// Takes from each row so much of its group's mean that the rows' noise is independent.
void decorrelate(Matrix& rows, const std::vector<std::size_t>& groups) {
  for (Index first = 0, count = 0; first < rows.rows(); first += count) {
    count = std::count(groups.begin() + first, groups.end(), groups[first]);
    const double apart = 1 - group_correlation;
    const double share =
        1 - std::sqrt(apart / (apart + static_cast<double>(count) * group_correlation));
    const Eigen::RowVectorXd mean = rows.middleRows(first, count).colwise().mean();
    rows.middleRows(first, count).rowwise() -= share * mean;
  }
}

/// The ridge regression's factors 1 / (s^2 + 1/k), averaged over the prior's strength k by its
/// evidence. `pulls` are the responses along the directions of the squared singular values.
Vector ridge_factors(const Eigen::ArrayXd& squares, const Eigen::ArrayXd& pulls, double unexplained,
                     double freedom) {
  constexpr Index strengths = 25;
  Matrix factors(squares.size(), strengths);
  Eigen::ArrayXd evidence(strengths);
  for (Index i = 0; i < strengths; ++i) {
    const double strength =
        std::pow(10, 0.4 * static_cast<double>(i) - 1) / std::max(squares[0], 1e-300);
    factors.col(i) = 1 / (squares + 1 / strength);
    const double left = unexplained - (pulls.square() * factors.col(i).array()).sum();
    evidence[i] =
        -0.5 * ((strength * squares).log1p().sum() + freedom * std::log(std::max(left, 1e-300)));
  }
  const Vector weights = (evidence - evidence.maxCoeff()).exp();
  return factors * weights / weights.sum();
}

/// Least squares on decorrelated rows of polynomial terms, with the curved ones shrunk.
class Regression {
 public:
  Regression(Matrix terms, Index plane)
      : terms_(std::move(terms)), to_plane_(pseudo_inverse(terms_.leftCols(plane))) {
    const Index curved = terms_.cols() - plane;
    // The plane is fitted freely, so the rest is regressed on what it leaves.
    in_plane_ = to_plane_ * terms_.rightCols(curved);
    const Matrix left = terms_.rightCols(curved) - terms_.leftCols(plane) * in_plane_;
    svd_ = svd_of(left);
    turned_ = left * svd_.directions;
  }

  /// Sets the shrinkage by the evidence of a response, whose noise has about this variance.
  void adapt(const Vector& response, double variance) {
    if (turned_.cols() == 0) return;
    const Vector left = response - terms_.leftCols(to_plane_.rows()) * (to_plane_ * response);
    factors_ =
        ridge_factors(svd_.singular_values.cwiseAbs2(), turned_.transpose() * left,
                      left.squaredNorm() + prior_freedom * variance, freedom() + prior_freedom);
  }

  Vector solve(const Vector& response) const {
    const Vector curves = svd_.directions * factors_.cwiseProduct(turned_.transpose() * response);
    Vector solution(terms_.cols());
    solution << to_plane_ * response - in_plane_ * curves, curves;
    return solution;
  }
  Vector misses(const Vector& response) const { return response - terms_ * solve(response); }
  double spare_freedom() const {
    return std::max(1.0, freedom() - svd_.singular_values.cwiseAbs2().dot(factors_));
  }

 private:
  double freedom() const { return static_cast<double>(terms_.rows() - to_plane_.rows()); }

  Matrix terms_, to_plane_, in_plane_, turned_;
  Svd svd_;
  Vector factors_;
};

/// Takes from `response` the multiple of `control` that leaves least noise, and returns it.
double subtract_control(Regression& regression, const Vector& control, double variance,
                        Vector& response) {
  const Vector own = regression.misses(response), other = regression.misses(control);
  // Few samples tell the multiple badly, and none is then the safer one.
  const double multiple =
      own.dot(other) / (other.squaredNorm() * (1 + prior_freedom / regression.spare_freedom()));
  const double left = (own - multiple * other).squaredNorm() / own.squaredNorm();
  if (!std::isfinite(left)) return 0;
  response -= multiple * control;
  regression.adapt(response, left * variance);
  return multiple;
}

}  // namespace

Index Emulator::terms(Index dimensions) {
  const Index quadratic = (dimensions + 1) * (dimensions + 2) / 2;
  return dimensions <= most_cubic_dimensions ? quadratic * (dimensions + 3) / 3 : quadratic;
}

std::optional<Emulator> Emulator::regress(const Region& region, const std::vector<Sample>& samples,
                                          const ResidualScatter& scatter) {
  Emulator emulator;
  emulator.region_ = region;
  emulator.coefficients_.setZero(scatter.variances.size(), terms(region.centre().size()));
  emulator.changes_.assign(perturbations, emulator.coefficients_);
  for (std::size_t place = 0; place < scatter.by_place.size(); ++place) {
    if (!emulator.regress_place(samples, scatter, place)) return std::nullopt;
  }
  return emulator;
}

bool Emulator::regress_place(const std::vector<Sample>& samples, const ResidualScatter& scatter,
                             std::size_t place) {
  const std::vector<Index>& residuals = scatter.by_place[place];
  const Index plane = region_.centre().size() + 1, terms = coefficients_.cols();
  std::vector<Vector> rows;
  std::vector<std::size_t> groups;
  for (const Sample& sample : samples) {
    if (sample.replicates[place] == 0) continue;
    Vector& row = rows.emplace_back(terms + 2 * std::ssize(residuals));
    row.head(terms) = polynomial_terms(region_.local(sample.position));
    for (Index i = terms; const Index residual : residuals) {
      const auto previous = scatter.previous.find(residual);
      row[i++] = sample.residuals[residual];
      row[i++] = previous == scatter.previous.end() ? 0 : sample.onward[previous->second];
    }
    row *= std::sqrt(sample.replicates[place]);
    groups.push_back(sample.group);
  }
  if (std::ssize(rows) < plane + 2) return false;
  Matrix all = from_rows(rows);
  decorrelate(all, groups);
  Regression regression(all.leftCols(terms), plane);
  for (Index i = terms; const Index residual : residuals) {
    Vector response = all.col(i++);
    const double variance = (1 - group_correlation) * scatter.variances[residual];
    regression.adapt(response, variance);
    const double multiple = subtract_control(regression, all.col(i++), variance, response);
    const Index previous = multiple == 0 ? residual : scatter.previous.at(residual);
    const auto set = [&](Matrix& coefficients, const Vector& numbers) {
      coefficients.row(residual) =
          regression.solve(numbers).transpose() + multiple * coefficients.row(previous);
    };
    set(coefficients_, response);
    // Whole groups are perturbed by what the fit leaves of them, which holds for any noise.
    const Vector misses = std::sqrt(static_cast<double>(all.rows()) / regression.spare_freedom()) *
                          regression.misses(response);
    for (std::size_t which = 0; which < perturbations; ++which) {
      Vector some = misses;
      for (Index row = 0; row < some.size(); ++row) {
        if (groups[row] % perturbations != which) some[row] = 0;
      }
      set(changes_[which], some);
    }
  }
  return true;
}

Vector Emulator::residuals(const Vector& position) const {
  return coefficients_ * polynomial_terms(region_.local(position));
}

Matrix Emulator::jacobian(const Vector& position) const {
  return *methods::jacobian({one_by_one([this](const Vector& at) { return residuals(at); })},
                            position, residuals(position));
}

Emulator Emulator::perturbed(std::size_t which) const {
  Emulator other;
  other.region_ = region_;
  other.coefficients_ = coefficients_ + changes_[which];
  return other;
}

}  // namespace netfit::methods
