#include "methods/numerics/emulator.hpp"

#include "core/cores.hpp"
#include "evaluate/side_by_side.hpp"
#include "methods/numerics/least_squares.hpp"
#include "methods/numerics/regression.hpp"

namespace netfit::methods {
namespace {

/// Before the evidence, each degree beyond the second is expected to be this much smaller.
constexpr double degree_scale = 0.4;
/// Of the noise of two samples on the same random numbers. Any value leaves the fit unbiased.
constexpr double group_correlation = 0.5;

Index degree_in(Index dimensions) { return std::clamp<Index>(7 - dimensions, 2, 4); }

Index count_terms(Index dimensions) {
  Index count = 1;
  for (Index i = 1; i <= degree_in(dimensions); ++i) count = count * (dimensions + i) / i;
  return count;
}

/// By rising degree, and within a degree by their last coordinate.
Vector polynomial_terms(const Vector& z) {
  Vector terms(count_terms(z.size()));
  terms[0] = 1;
  // Of the last degree: where it begins, and where its terms in each first so many coordinates end.
  Index first = 0, next = 1;
  Eigen::Matrix<Index, Eigen::Dynamic, 1> ends =
      Eigen::Matrix<Index, Eigen::Dynamic, 1>::Ones(z.size());
  for (Index degree = 1; degree <= degree_in(z.size()); ++degree) {
    const Index begun = next;
    for (Index i = 0; i < z.size(); ++i) {
      const double factor = degree > 2 ? degree_scale * z[i] : z[i];
      for (Index lower = first; lower < ends[i]; ++lower) terms[next++] = factor * terms[lower];
      ends[i] = next;
    }
    first = begun;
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

/// The samples that reach one place.
class Design {
 public:
  Design(const std::vector<Sample>& all, std::size_t place) : place_(place) {
    for (const Sample& sample : all) {
      if (sample.replicates[place] > 0) samples.push_back(&sample);
    }
  }

  /// Rows whose noise is independent and about equal, from a row for each sample.
  Matrix columns(const auto& row_of) const {
    std::vector<Vector> rows;
    std::vector<std::size_t> groups;
    for (const Sample* sample : samples) {
      rows.emplace_back(std::sqrt(sample->replicates[place_]) * row_of(*sample));
      groups.push_back(sample->group);
    }
    Matrix all = from_rows(rows);
    decorrelate(all, groups);
    return all;
  }
  Vector column(const auto& number_of) const {
    return columns([&](const Sample& sample) { return Vector::Constant(1, number_of(sample)); });
  }

  std::vector<const Sample*> samples;

 private:
  std::size_t place_;
};

}  // namespace

std::optional<Emulator> Emulator::regress(const Region& region, const std::vector<Sample>& samples,
                                          const ResidualScatter& scatter) {
  const std::size_t places = scatter.by_place.size();
  // Each needs two samples more than a plane has terms.
  for (std::size_t place = 0; place < places; ++place) {
    if (std::ssize(Design(samples, place).samples) < region.centre().size() + 3)
      return std::nullopt;
  }
  Emulator emulator;
  emulator.region_ = region;
  emulator.coefficients_.setZero(scatter.variances.size(), count_terms(region.centre().size()));
  emulator.uncontrolled_.setOnes(scatter.variances.size());
  emulator.changes_.assign(perturbations, emulator.coefficients_);
  // The workers wait for this, so their cores are free.
  Vector multiples = Vector::Zero(scatter.variances.size());
  const std::size_t threads = std::min<std::size_t>(allowed_cores(), places);
  evaluate::side_by_side(threads, [&](std::size_t first) {
    for (std::size_t place = first; place < places; place += threads)
      emulator.regress_place(samples, scatter, place, multiples);
  });
  for (const std::vector<Index>& residuals : scatter.by_place) {
    for (const Index residual : residuals) {
      if (multiples[residual] == 0) continue;
      const auto add_previous = [&](Matrix& rows) {
        rows.row(residual) += multiples[residual] * rows.row(scatter.previous.at(residual));
      };
      add_previous(emulator.coefficients_);
      std::ranges::for_each(emulator.changes_, add_previous);
    }
  }
  return emulator;
}

void Emulator::regress_place(const std::vector<Sample>& samples, const ResidualScatter& scatter,
                             std::size_t place, Vector& multiples_of_previous) {
  const Index plane = region_.centre().size() + 1;
  const Design design(samples, place);
  const auto terms_of = [&](const Sample& each) {
    return polynomial_terms(region_.local(each.position));
  };
  const auto controls_of = [&](const Sample& each) {
    return each.controls.size() > 0 ? Vector(each.controls.col(static_cast<Index>(place)))
                                    : Vector();
  };
  Regression regression(design.columns(terms_of), plane);
  const Matrix controls = design.columns(controls_of);
  for (const Index residual : scatter.by_place[place]) {
    regression.start(design.column([&](const Sample& each) { return each.residuals[residual]; }),
                     (1 - group_correlation) * scatter.variances[residual]);
    if (const Vector multiples = regression.subtract(controls); !multiples.isZero(0)) {
      // Their effect changes across the region.
      regression.subtract(design.columns([&](const Sample& each) {
        return Vector(controls_of(each).dot(multiples) * terms_of(each).head(plane));
      }));
    }
    uncontrolled_[residual] = std::min(regression.share_left(), 1.0);
    if (const auto before = scatter.previous.find(residual); before != scatter.previous.end()) {
      multiples_of_previous[residual] = regression.subtract(
          design.column([&](const Sample& each) { return each.onward[before->second]; }))[0];
    }
    coefficients_.row(residual) = regression.solve(regression.response());
    // Whole groups are perturbed by what the fit leaves of them, which holds for any noise.
    const Vector misses = regression.noise();
    for (std::size_t which = 0; which < perturbations; ++which) {
      Vector some = misses;
      for (Index row = 0; row < some.size(); ++row) {
        if (design.samples[row]->group % perturbations != which) some[row] = 0;
      }
      changes_[which].row(residual) = regression.solve(some);
    }
  }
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
