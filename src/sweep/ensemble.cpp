#include "sweep/ensemble.hpp"

#include <algorithm>

#include "loss/simulated.hpp"
#include "sweep/columns.hpp"

namespace netfit::sweep {
namespace {

void add_each(std::vector<Tally>& tallies, Row values) {
  tallies.resize(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) tallies[i].add(values[i]);
}

std::vector<double> means_of(const std::vector<Tally>& tallies) {
  std::vector<double> means(tallies.size());
  std::ranges::transform(tallies, means.begin(), &Tally::mean);
  return means;
}

}  // namespace

void read_measured(const study::Study& study, const StoredReplicate& stored, std::size_t size,
                   std::vector<double>& measured) {
  measured.clear();
  if (study.model->family == models::Family::citations) {
    const auto moments = unpack_census(stored.numbers(size, census_quantity)).moments().values();
    measured.assign(moments.begin(), moments.end());
  }
  for (const auto observable : study.observe) {
    if (observable == graph::Observable::degrees) continue;
    measured.push_back(stored.numbers(size, static_cast<unsigned>(observable)).front());
  }
  if (!counts_unreachable(*study.model, study.observe)) return;
  const Row aspl = stored.numbers(size, static_cast<unsigned>(graph::Observable::aspl));
  measured.push_back(aspl.size() > 1 ? aspl[1] : 0);
}

Ensemble::Ensemble(const study::Study& study, const store::Store& store, bool with_degrees)
    : study_(study),
      with_degrees_(with_degrees),
      names_(measured_names(study)),
      stored_(study, store),
      sizes_(study.sizes.size()) {
  if (!study.objective) return;
  comparison_.emplace(*study.objective);
  binned_ = std::holds_alternative<data::Histogram>(study.objective->target);
}

bool Ensemble::gather(const PointWork& work) {
  for (AtSize& sums : sizes_) {
    sums.replicates = 0;
    sums.measured.assign(names_.size(), {});
    sums.live.clear();
    sums.dead.clear();
    sums.degree_counts.clear();
  }
  bool all_there = true;
  for (std::int64_t replicate = 0; replicate < work.replicates(); ++replicate) {
    stored_.load(work.values(), replicate);
    for (std::size_t size = 0; size < sizes_.size(); ++size) {
      if (!work.wants(size, replicate)) continue;
      if (stored_.missing(size) == 0) {
        add(size);
      } else {
        all_there = false;
      }
    }
  }
  return all_there;
}

void Ensemble::add(std::size_t size) {
  AtSize& sums = sizes_[size];
  ++sums.replicates;
  read_measured(study_, stored_, size, measured_);
  add_each(sums.measured, measured_);
  if (binned_) add_bins(sums, unpack_census(stored_.numbers(size, census_quantity)));
  if (!with_degrees_) return;
  const Row pairs = stored_.numbers(size, static_cast<unsigned>(graph::Observable::degrees));
  for (std::size_t i = 0; i < pairs.size(); i += 2) sums.degree_counts[pairs[i]] += pairs[i + 1];
}

void Ensemble::add_bins(AtSize& sums, const models::Census& census) const {
  const models::BinnedPapers papers = census.binned(comparison_->bounds());
  add_each(sums.live, papers.live);
  add_each(sums.dead, papers.dead);
}

void Ensemble::predict_curve() {
  predicted_.clear();
  for (const loss::Datum& datum : comparison_->data()) {
    predicted_.push_back(not_a_number);
    if (!datum.fitted) continue;
    const std::size_t size =
        std::ranges::lower_bound(study_.sizes, datum.from) - study_.sizes.begin();
    const std::size_t column = std::ranges::find(names_, datum.quantity) - names_.begin();
    if (complete(size)) predicted_.back() = sizes_[size].measured[column].mean();
  }
}

void Ensemble::predict_papers(std::size_t size) {
  const AtSize& sums = sizes_[size];
  if (binned_) {
    comparison_->predict({means_of(sums.live), means_of(sums.dead)}, predicted_);
    const double simulated = sums.live.front().count * static_cast<double>(study_.sizes[size]);
    for (double& papers : predicted_)
      papers = loss::reached_or_rare(*comparison_, papers, simulated);
    return;
  }
  const auto mean = means_of(sums.measured);
  loss::Comparison::predict({mean[0], mean[1], mean[2], mean[3], mean[4], mean[5], mean[6]},
                            predicted_);
}

loss::Score Ensemble::score(std::size_t size) {
  if (study_.model->family == models::Family::words) {
    predict_curve();
  } else if (complete(size)) {
    predict_papers(size);
  } else {
    return {not_a_number, not_a_number};
  }
  return comparison_->score(predicted_);
}

}  // namespace netfit::sweep
