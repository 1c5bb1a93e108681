#include "methods/sweep/replicate.hpp"

#include "evaluate/task.hpp"

namespace netfit::methods {

using models::mask_of;

models::Outputs stored_outputs(const study::Study& study) {
  models::Outputs outputs = summary_probe(study, {}, study.observe).outputs;
  outputs.insert(outputs.end(), study.observe.begin(), study.observe.end());
  return outputs;
}

PointWork::PointWork(const study::Study& study)
    : study_(study), refusals_(study.replicates.size()) {}

void PointWork::move_to(models::Values values) {
  values_.assign(values.begin(), values.end());
  replicates_ = 0;
  for (std::size_t place = 0; place < refusals_.size(); ++place) {
    refusals_[place] =
        study_.model->refusal(values, study_.at.empty() ? 0 : study_.at[place], study_.max_edges);
    if (!refusals_[place]) replicates_ = std::max(replicates_, study_.replicates[place]);
  }
}

StoredReplicate::StoredReplicate(const models::Probe& probe, models::RecordMask wanted,
                                 const store::Store& store)
    : probe_(probe),
      store_(store),
      wanted_(wanted | mask_of(evaluate::problem_record)),
      held_(probe.places()),
      records_(probe.places() * std::popcount(wanted_)) {}

std::size_t StoredReplicate::slot(std::size_t place, unsigned number) const {
  return place * std::popcount(wanted_) + std::popcount(wanted_ & (mask_of(number) - 1));
}

void StoredReplicate::load(models::Values values, std::int64_t replicate) {
  key_.assign(values.begin(), values.end());
  key_.insert(key_.end(), {static_cast<double>(replicate), 0});
  entries_.clear();
  for (; store_.find(key_, part_); ++key_.back())
    entries_.insert(entries_.end(), part_.begin(), part_.end());
  std::ranges::fill(held_, 0);
  evaluate::for_each_entry(entries_, [&](double at, unsigned number, Row numbers) {
    const std::size_t place = std::ranges::lower_bound(probe_.at, at) - probe_.at.begin();
    if (place == held_.size() || probe_.at_place(place) != at || (wanted_ & mask_of(number)) == 0)
      return;
    held_[place] |= mask_of(number);
    records_[slot(place, number)] = numbers;
  });
}

models::RecordMask StoredReplicate::missing(std::size_t place) const {
  constexpr models::RecordMask undefined = mask_of(evaluate::problem_record);
  return (held_[place] & undefined) != 0 ? 0 : wanted_ & ~held_[place] & ~undefined;
}

std::optional<std::string> StoredReplicate::problem(std::size_t place) const {
  if ((held_[place] & mask_of(evaluate::problem_record)) == 0) return std::nullopt;
  return evaluate::why_undefined(record(place, evaluate::problem_record));
}

Row StoredReplicate::record(std::size_t place, unsigned number) const {
  return records_[slot(place, number)];
}

const Numbers& StoredReplicate::cells(std::size_t place) {
  cells_.clear();
  for (const models::Output* output : probe_.outputs) {
    output->append_cells(record(place, output->record), probe_.at_place(place), probe_.bounds,
                         cells_);
  }
  return cells_;
}

bool PointSummary::gather(const PointWork& work, StoredReplicate& stored,
                          const models::Probe& probe) {
  const std::size_t width = probe.width();
  replicates.assign(probe.places(), 0);
  problems.assign(probe.places(), "");
  cells.assign(probe.places() * width, {});
  std::vector<bool> lacking(probe.places());
  bool all_there = true;
  for (std::int64_t replicate = 0; replicate < work.replicates(); ++replicate) {
    stored.load(work.values(), replicate);
    for (std::size_t place = 0; place < probe.places(); ++place) {
      if (!work.wants(place, replicate)) continue;
      const auto problem = stored.problem(place);
      if (problem && problems[place].empty()) problems[place] = *problem;
      all_there = all_there && stored.missing(place) == 0;
      if (problem || stored.missing(place) != 0) {
        lacking[place] = true;
        continue;
      }
      ++replicates[place];
      for (Tally* cell = &cells[place * width]; const double value : stored.cells(place)) {
        evaluate::add_replicate(*cell++, value);
      }
    }
  }
  // The replicates that did not fail are no fair sample.
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (lacking[i / width]) cells[i] = {};
  }
  return all_there;
}

}  // namespace netfit::methods
