#include "engine/scheduling/backlog.hpp"

#include <algorithm>
#include <numeric>

namespace netfit::engine {
namespace {

std::size_t offset_of(const Rows& rows, std::size_t index) {
  return index == 0 ? 0 : rows.ends[index - 1];
}

template <class T>
auto position(const std::vector<T>& items, std::size_t index) {
  return items.begin() + static_cast<std::ptrdiff_t>(index);
}

}  // namespace

CostedTasks Backlog::pop(std::size_t most_tasks, double most_cost) {
  const auto& [rows, costs, ids] = tasks_;
  const std::size_t limit = front_ + std::min(size(), most_tasks);
  std::size_t end = front_ + 1;
  double cost = costs[front_];
  while (end < limit && cost + costs[end] <= most_cost) cost += costs[end++];

  CostedTasks popped;
  const std::size_t offset = offset_of(rows, front_);
  popped.rows.values.assign(position(rows.values, offset),
                            position(rows.values, offset_of(rows, end)));
  popped.rows.ends.assign(position(rows.ends, front_), position(rows.ends, end));
  for (std::size_t& row_end : popped.rows.ends) row_end -= offset;
  popped.costs.assign(position(costs, front_), position(costs, end));
  popped.ids.assign(position(ids, front_), position(ids, end));

  front_ = end;
  cost_ = std::max(0.0, cost_ - cost);
  if (front_ >= size()) discard_popped();
  return popped;
}

void Backlog::discard_popped() {
  auto& [rows, costs, ids] = tasks_;
  const std::size_t offset = offset_of(rows, front_);
  rows.values.erase(rows.values.begin(), position(rows.values, offset));
  rows.ends.erase(rows.ends.begin(), position(rows.ends, front_));
  for (std::size_t& row_end : rows.ends) row_end -= offset;
  costs.erase(costs.begin(), position(costs, front_));
  ids.erase(ids.begin(), position(ids, front_));
  front_ = 0;
  // Summed afresh, or the rounding left by one huge cost would outweigh all the small ones.
  cost_ = std::reduce(costs.begin(), costs.end());
}

void Backlog::favour_costly() {
  constexpr std::size_t tolerated_part = 4;
  if (unsorted_ * tolerated_part < size()) return;
  std::vector<std::size_t> order(size());
  std::iota(order.begin(), order.end(), front_);
  std::stable_sort(order.begin(), order.end(), [this](std::size_t a, std::size_t b) {
    return tasks_.costs[a] > tasks_.costs[b];
  });
  Backlog sorted;
  for (const std::size_t index : order) {
    sorted.push(tasks_.rows[index], tasks_.costs[index], tasks_.ids[index]);
  }
  *this = std::move(sorted);
  unsorted_ = 0;
}

}  // namespace netfit::engine
