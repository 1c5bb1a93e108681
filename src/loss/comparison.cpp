#include "loss/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/numbers.hpp"
#include "loss/layouts.hpp"

namespace netfit::loss {
namespace {

double deviance(double predicted, double observed) {
  if (observed == 0) return 2 * predicted;
  const double ratio = predicted / observed;
  const double excess = ratio - 1;
  // Rounding can leave a close match just below zero; NaN passes through.
  return std::max(2 * observed * (excess - std::log(ratio)), 0.0);
}

double share_in(const BinSum& sum, const models::BinnedPapers& papers) {
  double share = 0;
  for (std::size_t bin = sum.first; bin < sum.end; ++bin) {
    // In data an uncited paper is dead.
    if (bin == 0 ? sum.dead : sum.live) share += papers.live[bin];
    if (sum.dead) share += papers.dead[bin];
  }
  return share;
}

}  // namespace

std::string name_of(Kind kind) {
  return kind == Kind::poisson ? "poisson" : kind == Kind::log ? "log" : "relative";
}

void validate(const Objective& objective) { static_cast<void>(Comparison(objective)); }

Comparison::Comparison(const Objective& objective)
    : layout_(std::visit([&](const auto& target) { return lay_out(target, objective); },
                         objective.target)) {
  const bool counts = std::holds_alternative<data::Histogram>(objective.target);
  kind_ = objective.kind.value_or(counts ? Kind::poisson : Kind::log);
  if (kind_ == Kind::poisson && !counts) {
    throw InputError("the poisson loss needs a histogram of counts; use log or relative");
  }
  for (std::size_t i = 0; i < data().size(); ++i) {
    if (data()[i].fitted) chosen_.push_back(i);
  }
  select_fitted();
  const auto occupied = [&](std::size_t i) { return data()[i].observed != 0; };
  if (std::none_of(fitted_.begin(), fitted_.end(), occupied)) {
    throw InputError(
        "nothing of the target is left to fit; widen target.from and target.to, or choose another "
        "population");
  }
  if (fitted_.size() < chosen_.size()) {
    layout_.notes.push_back("The " + name_of(kind_) + " loss leaves out the " +
                            std::to_string(chosen_.size() - fitted_.size()) +
                            (counts ? " empty bins." : " values that are zero."));
  }
}

void Comparison::select_fitted() {
  fitted_.clear();
  for (const std::size_t i : chosen_) {
    Datum& datum = layout_.data[i];
    datum.fitted = kind_ == Kind::poisson || datum.observed != 0;
    if (datum.fitted) fitted_.push_back(i);
  }
}

double Comparison::counted_share(const models::BinnedPapers& papers) const {
  double share = 1;
  for (std::size_t bin = 0; bin < layout_.uncounted_bins; ++bin) {
    share -= papers.live[bin] + papers.dead[bin];
  }
  return share;
}

void Comparison::predict(const models::BinnedPapers& papers, std::vector<double>& predicted) const {
  const double scale = layout_.papers / counted_share(papers);
  predicted.resize(layout_.sums.size());
  for (std::size_t i = 0; i < predicted.size(); ++i) {
    predicted[i] = scale * share_in(layout_.sums[i], papers);
  }
}

void Comparison::predict_fitted(const models::BinnedPapers& papers,
                                std::vector<double>& predicted) const {
  const double scale = layout_.papers / counted_share(papers);
  predicted.resize(layout_.sums.size());
  for (const std::size_t i : fitted_) predicted[i] = scale * share_in(layout_.sums[i], papers);
}

void Comparison::predict(const models::Moments& moments, std::vector<double>& predicted) {
  predicted = {moments.observed_live_fraction, moments.observed_mean_live,
               moments.observed_mean_dead};
}

double Comparison::residual(std::size_t datum, double predicted) const {
  const double observed = data()[datum].observed;
  if (kind_ == Kind::poisson) {
    return std::copysign(std::sqrt(deviance(predicted, observed)), predicted - observed);
  }
  const double ratio = predicted / observed;
  return data()[datum].weight * (kind_ == Kind::log ? std::log(ratio) : ratio - 1);
}

double Comparison::sensitivity(std::size_t datum, double predicted) const {
  return kind_ == Kind::poisson ? std::sqrt(predicted) : data()[datum].weight;
}

Score Comparison::loss_and_rms(std::span<const double> predicted) const {
  double loss = 0;
  for (const std::size_t i : fitted_) {
    if (kind_ == Kind::poisson) {
      loss += deviance(predicted[i], data()[i].observed);
    } else {
      const double misfit = residual(i, predicted[i]);
      loss += misfit * misfit;
    }
  }
  return {loss, std::sqrt(loss / static_cast<double>(fitted_.size())), not_a_number};
}

Score Comparison::score(std::span<const double> predicted) const {
  Score score = loss_and_rms(predicted);
  double squares = 0, occupied = 0;
  for (const std::size_t i : fitted_) {
    if (data()[i].observed == 0) continue;
    const double fractional = predicted[i] / data()[i].observed - 1;
    squares += fractional * fractional;
    ++occupied;
  }
  score.fractional_error = std::sqrt(squares / occupied);
  return score;
}

Comparison Comparison::with_observed(std::span<const double> observed) const {
  Comparison other = *this;
  for (std::size_t i = 0; i < observed.size(); ++i) other.layout_.data[i].observed = observed[i];
  other.select_fitted();
  return other;
}

}  // namespace netfit::loss
