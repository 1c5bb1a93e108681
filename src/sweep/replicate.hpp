// How grown networks are asked for and stored.
//
// A quantity is an observable's number, or 0 for a census of papers. A task is
//   values..., replicate, part, then for each size: size, the quantities wanted as a bit mask
// and is stored under `values..., replicate, part`. Its result is a run of entries
//   size, quantity, length, numbers...
// The numbers are an observable's value (after `aspl`, the unreachable pairs if there are any),
// pairs of a degree and its nodes, or a packed census.
// A replicate's first task is its part 0. A study that later wants more sizes or observables adds
// part 1 with only those, and so on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/rows.hpp"
#include "models/citations.hpp"
#include "store/store.hpp"
#include "study/study.hpp"

namespace netfit::sweep {

using QuantityMask = std::uint32_t;
inline constexpr unsigned census_quantity = 0;

constexpr QuantityMask mask_of(unsigned quantity) { return QuantityMask{1} << quantity; }
QuantityMask quantities_of(const study::Study& study);

void append_entry(std::vector<double>& result, std::int64_t size, unsigned quantity, Row numbers);

/// Triples k, live, dead, for each k that has papers.
std::vector<double> pack_census(const models::Census& census);
models::Census unpack_census(Row numbers);

/// What a study wants grown at one point.
class PointWork {
 public:
  explicit PointWork(const study::Study& study);

  void move_to(models::Values values);
  models::Values values() const { return values_; }
  /// Sizes are given by their place in the study's list.
  const std::optional<std::string>& refusal(std::size_t size) const { return refusals_[size]; }
  bool wants(std::size_t size, std::int64_t replicate) const {
    return replicate < study_.replicates[size] && !refusals_[size];
  }
  /// The replicates that have some size to grow.
  std::int64_t replicates() const { return replicates_; }

 private:
  const study::Study& study_;
  std::vector<double> values_;
  std::vector<std::optional<std::string>> refusals_;
  std::int64_t replicates_ = 0;
};

/// What the store holds of one replicate, at the study's sizes.
class StoredReplicate {
 public:
  StoredReplicate(const study::Study& study, const store::Store& store);

  void load(models::Values values, std::int64_t replicate);
  /// The study's quantities that are not held at this size.
  QuantityMask missing(std::size_t size) const { return wanted_ & ~held_[size]; }
  /// Of a quantity that is held.
  Row numbers(std::size_t size, unsigned quantity) const;
  /// Where the replicate's next part goes.
  Row next_key() const { return key_; }

 private:
  void index_entries(std::size_t begin);

  const Sizes& sizes_;
  const store::Store& store_;
  const QuantityMask wanted_;
  const std::size_t stride_;
  std::vector<double> key_, part_, entries_;
  std::vector<QuantityMask> held_;
  std::vector<std::size_t> starts_;  ///< [size * stride_ + quantity], into entries_
};

}  // namespace netfit::sweep
