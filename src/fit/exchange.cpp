#include "fit/exchange.hpp"

namespace netfit::fit {

std::vector<Vector> Exchange::compute(const std::vector<Order>& orders) {
  Request request{orders, std::vector<Vector>(orders.size()), orders.size()};
  std::unique_lock lock(mutex_);
  if (abandoned_) throw Unanswered{};
  for (std::size_t i = 0; i < orders.size(); ++i) queue_.push_back({&request, i});
  lock.unlock();
  wake_();
  lock.lock();
  request.ready.wait(lock, [&] { return request.missing == 0 || abandoned_; });
  if (request.missing > 0) throw Unanswered{};
  return std::move(request.results);
}

void Exchange::announce(const std::string& activity) {
  const std::lock_guard lock(mutex_);
  activity_ = activity;
}

std::string Exchange::activity() const {
  const std::lock_guard lock(mutex_);
  return activity_;
}

bool Exchange::take(Vector& task, double& cost) {
  const std::lock_guard lock(mutex_);
  Vector stored;
  while (!queue_.empty()) {
    const Slot slot = queue_.front();
    const Order& order = slot.request->orders[slot.index];
    const bool known = store_.find(order.task, stored);
    queue_.pop_front();
    if (known) {
      deliver(slot, stored);
      continue;
    }
    auto& waiting = out_[order.task];
    waiting.push_back(slot);
    if (waiting.size() > 1) continue;
    task = order.task;
    cost = order.cost;
    return true;
  }
  return false;
}

void Exchange::finished(Row task, Row result) {
  store_.add(task, result);
  deliver_to_all(task, result);
}

void Exchange::failed(Row task) { deliver_to_all(task, {}); }

void Exchange::abandon() {
  const std::lock_guard lock(mutex_);
  abandoned_ = true;
  for (const Slot slot : queue_) slot.request->ready.notify_one();
  for (const auto& task : out_) {
    for (const Slot slot : task.second) slot.request->ready.notify_one();
  }
  queue_.clear();
  out_.clear();
}

void Exchange::deliver(Slot slot, Row result) {
  slot.request->results[slot.index].assign(result.begin(), result.end());
  if (--slot.request->missing == 0) slot.request->ready.notify_one();
}

void Exchange::deliver_to_all(Row task, Row result) {
  const std::lock_guard lock(mutex_);
  const auto waiting = out_.extract(Vector(task.begin(), task.end()));
  if (!waiting) return;
  for (const Slot slot : waiting.mapped()) deliver(slot, result);
}

std::vector<Vector> StoredResults::compute(const std::vector<Order>& orders) {
  const std::lock_guard lock(mutex_);
  std::vector<Vector> results(orders.size());
  for (std::size_t i = 0; i < orders.size(); ++i) {
    if (!store_.find(orders[i].task, results[i])) throw Unanswered{};
  }
  return results;
}

}  // namespace netfit::fit
