// A replicate's records are stored under `values..., replicate, part`. Its first task is part 0. A
// study that later wants more sizes or outputs adds part 1 with only those, and so on.
#pragma once

#include <map>

#include "methods/columns.hpp"
#include "store/store.hpp"
#include "study/study.hpp"

namespace netfit::methods {

/// All that a sweep shows or scores.
models::Outputs stored_outputs(const study::Study& study);

/// What a study wants at one point.
class PointWork {
 public:
  explicit PointWork(const study::Study& study);

  void move_to(models::Values values);
  models::Values values() const { return values_; }
  const std::optional<std::string>& refusal(std::size_t place) const { return refusals_[place]; }
  bool wants(std::size_t place, std::int64_t replicate) const {
    return replicate < study_.replicates[place] && !refusals_[place];
  }
  /// The replicates that have some place to be measured at.
  std::int64_t replicates() const { return replicates_; }

 private:
  const study::Study& study_;
  Numbers values_;
  std::vector<std::optional<std::string>> refusals_;
  std::int64_t replicates_ = 0;
};

/// What the store holds of one replicate, at the places of a probe.
class StoredReplicate {
 public:
  StoredReplicate(const models::Probe& probe, models::RecordMask wanted, const store::Store& store);

  void load(models::Values values, std::int64_t replicate);
  /// Where the replicate's next part goes.
  Row next_key() const { return key_; }
  /// The wanted records that are not held.
  models::RecordMask missing(std::size_t place) const;
  /// Why the model has no result here, if it said so.
  std::optional<std::string> problem(std::size_t place) const;

  /// These two need a place that is neither missing nor has a problem.
  Row record(std::size_t place, unsigned number) const;
  const Numbers& cells(std::size_t place);

 private:
  std::size_t slot(std::size_t place, unsigned number) const;

  const models::Probe& probe_;
  const store::Store& store_;
  const models::RecordMask wanted_;  ///< and the problem
  Numbers key_, part_, entries_, cells_;
  std::vector<models::RecordMask> held_;
  std::vector<Row> records_;
};

/// The replicates of one point, taken together in their own order.
struct PointSummary {
  /// False if the store lacks a replicate that the point wants.
  bool gather(const PointWork& work, StoredReplicate& stored, const models::Probe& probe);

  Counts replicates;         ///< for each place
  Texts problems;            ///< for each place
  std::vector<Tally> cells;  ///< empty ones at a place that lacks a replicate
};

}  // namespace netfit::methods
