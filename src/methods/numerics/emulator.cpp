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
  const Index plane = region_.centre().size() + 1, curved = coefficients_.cols() - plane;
  std::vector<Vector> rows;
  std::vector<std::size_t> groups;
  for (const Sample& sample : samples) {
    if (sample.replicates[place] == 0) continue;
    Vector& row = rows.emplace_back(plane + curved + std::ssize(residuals));
    row.head(plane + curved) = polynomial_terms(region_.local(sample.position));
    for (Index i = plane + curved; const Index residual : residuals)
      row[i++] = sample.residuals[residual];
    row *= std::sqrt(sample.replicates[place]);
    groups.push_back(sample.group);
  }
  if (std::ssize(rows) < plane + 2) return false;
  Matrix all = from_rows(rows);
  decorrelate(all, groups);
  // The plane is fitted freely, so the rest is regressed on what it leaves.
  const Matrix to_plane = pseudo_inverse(all.leftCols(plane));
  const Matrix in_plane = to_plane * all.rightCols(all.cols() - plane);
  const Matrix left = all.rightCols(all.cols() - plane) - all.leftCols(plane) * in_plane;
  const Svd svd = svd_of(left.leftCols(curved));
  const Matrix turned = left.leftCols(curved) * svd.directions;
  const Eigen::ArrayXd squares = svd.singular_values.cwiseAbs2();
  const auto freedom = static_cast<double>(all.rows() - plane);
  for (Index i = curved; const Index residual : residuals) {
    const Vector response = all.col(plane + i), beyond_plane = left.col(i++);
    const double known = prior_freedom * (1 - group_correlation) * scatter.variances[residual];
    const Vector factors =
        curved == 0 ? Vector()
                    : ridge_factors(squares, turned.transpose() * beyond_plane,
                                    beyond_plane.squaredNorm() + known, freedom + prior_freedom);
    const auto solve = [&](const Vector& numbers) {
      const Vector curves = svd.directions * factors.cwiseProduct(turned.transpose() * numbers);
      Vector solution(plane + curved);
      solution << to_plane * numbers - in_plane.leftCols(curved) * curves, curves;
      return solution;
    };
    coefficients_.row(residual) = solve(response);
    // Whole groups are perturbed by what the fit leaves of them, which holds for any noise.
    const double spare = std::max(1.0, freedom - (squares * factors.array()).sum());
    const Vector misses =
        std::sqrt(static_cast<double>(all.rows()) / spare) *
        (response - all.leftCols(plane + curved) * coefficients_.row(residual).transpose());
    for (std::size_t which = 0; which < perturbations; ++which) {
      Vector some = misses;
      for (Index row = 0; row < some.size(); ++row) {
        if (groups[row] % perturbations != which) some[row] = 0;
      }
      changes_[which].row(residual) = solve(some);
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
