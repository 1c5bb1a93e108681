#include "sweep/replicate.hpp"

#include <algorithm>
#include <bit>

namespace netfit::sweep {
namespace {

constexpr std::size_t entry_head = 3;

}  // namespace

QuantityMask quantities_of(const study::Study& study) {
  if (study.model->family == models::Family::citations) return mask_of(census_quantity);
  QuantityMask mask = 0;
  for (const auto observable : study.observe) mask |= mask_of(static_cast<unsigned>(observable));
  return mask;
}

void append_entry(std::vector<double>& result, std::int64_t size, unsigned quantity, Row numbers) {
  result.insert(result.end(), {static_cast<double>(size), static_cast<double>(quantity),
                               static_cast<double>(numbers.size())});
  result.insert(result.end(), numbers.begin(), numbers.end());
}

std::vector<double> pack_census(const models::Census& census) {
  std::vector<double> numbers;
  for (std::size_t k = 0; k < census.live.size(); ++k) {
    if (census.live[k] + census.dead[k] == 0) continue;
    numbers.insert(numbers.end(), {static_cast<double>(k), static_cast<double>(census.live[k]),
                                   static_cast<double>(census.dead[k])});
  }
  return numbers;
}

models::Census unpack_census(Row numbers) {
  models::Census census;
  for (std::size_t i = 0; i < numbers.size(); i += 3) {
    const auto k = static_cast<std::size_t>(numbers[i]);
    census.live.resize(k + 1);
    census.dead.resize(k + 1);
    census.live[k] = static_cast<std::int64_t>(numbers[i + 1]);
    census.dead[k] = static_cast<std::int64_t>(numbers[i + 2]);
  }
  return census;
}

PointWork::PointWork(const study::Study& study) : study_(study), refusals_(study.sizes.size()) {}

void PointWork::move_to(models::Values values) {
  values_.assign(values.begin(), values.end());
  replicates_ = 0;
  for (std::size_t size = 0; size < refusals_.size(); ++size) {
    refusals_[size] = models::refusal(*study_.model, values, study_.sizes[size], study_.max_edges);
    if (!refusals_[size]) replicates_ = std::max(replicates_, study_.replicates[size]);
  }
}

StoredReplicate::StoredReplicate(const study::Study& study, const store::Store& store)
    : sizes_(study.sizes),
      store_(store),
      wanted_(quantities_of(study)),
      stride_(std::bit_width(wanted_)),
      held_(sizes_.size()),
      starts_(sizes_.size() * stride_) {}

void StoredReplicate::load(models::Values values, std::int64_t replicate) {
  key_.assign(values.begin(), values.end());
  key_.insert(key_.end(), {static_cast<double>(replicate), 0});
  entries_.clear();
  std::ranges::fill(held_, 0);
  for (; store_.find(key_, part_); ++key_.back()) {
    const std::size_t begin = entries_.size();
    entries_.insert(entries_.end(), part_.begin(), part_.end());
    index_entries(begin);
  }
}

void StoredReplicate::index_entries(std::size_t begin) {
  for (std::size_t at = begin; at < entries_.size();
       at += entry_head + static_cast<std::size_t>(entries_[at + 2])) {
    const auto nodes = static_cast<std::int64_t>(entries_[at]);
    const auto quantity = static_cast<unsigned>(entries_[at + 1]);
    const auto found = std::ranges::lower_bound(sizes_, nodes);
    if (found == sizes_.end() || *found != nodes || quantity >= stride_) continue;
    const std::size_t size = found - sizes_.begin();
    held_[size] |= mask_of(quantity);
    starts_[size * stride_ + quantity] = at;
  }
}

Row StoredReplicate::numbers(std::size_t size, unsigned quantity) const {
  const std::size_t at = starts_[size * stride_ + quantity];
  return Row(entries_).subspan(at + entry_head, static_cast<std::size_t>(entries_[at + 2]));
}

}  // namespace netfit::sweep
