#include "evaluate/dispatcher.hpp"

#include <utility>

namespace netfit::evaluate {

std::vector<Answer> Dispatcher::compute(const std::vector<Order>& orders) {
  Request request{orders, std::vector<Answer>(orders.size()), orders.size()};
  std::unique_lock lock(mutex_);
  check_stop();
  for (std::size_t i = 0; i < orders.size(); ++i) queue_.push_back({&request, i});
  lock.unlock();
  wake_();
  lock.lock();
  request.ready.wait(lock, [&] { return request.missing == 0 || abandoned_; });
  if (request.missing > 0) throw Stopped{};
  return std::move(request.answers);
}

void Dispatcher::drain(TaskStream& stream) {
  stream_ = &stream;
  wake_();
  std::unique_lock lock(mutex_);
  stream_ended_.wait(lock, [&] { return stream_ == nullptr || abandoned_; });
  if (stream_.exchange(nullptr) != nullptr) throw Stopped{};
}

void Dispatcher::announce(const std::string& activity) {
  const std::lock_guard lock(mutex_);
  activity_ = activity;
}

void Dispatcher::check_stop() const {
  if (abandoned_) throw Stopped{};
}

engine::Progress Dispatcher::progress() const {
  const std::lock_guard lock(mutex_);
  if (const TaskStream* stream = stream_) {
    engine::Progress progress = stream->progress();
    progress.activity = activity_;
    return progress;
  }
  return stream_progress_.value_or(engine::Progress{store_.size(), 0, activity_});
}

bool Dispatcher::take(Numbers& task, double& cost) {
  TaskStream* stream = stream_;
  if (stream == nullptr) return take_order(task, cost);
  if (!std::exchange(stream_started_, true)) stream->start(store_);
  if (stream->next(task, cost)) {
    ++stream_tasks_out_;
    return true;
  }
  stream->exhausted() ? end_stream_if_done() : wake_();
  return false;
}

void Dispatcher::end_stream_if_done() {
  if (stream_tasks_out_ > 0 || !stream_.load()->exhausted()) return;
  stream_progress_ = progress();
  stream_started_ = false;
  const std::lock_guard lock(mutex_);
  stream_ = nullptr;
  stream_ended_.notify_one();
}

bool Dispatcher::take_order(Numbers& task, double& cost) {
  const std::lock_guard lock(mutex_);
  Answer stored;
  while (!queue_.empty()) {
    const Slot slot = queue_.front();
    const Order& order = slot.request->orders[slot.index];
    const bool known = store_.find(order.key, stored.result);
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

void Dispatcher::finished(Row task, Row result) {
  if (stream_tasks_out_ == 0) return deliver_to_all(task, {{result.begin(), result.end()}});
  stream_.load()->finished(task, result);
  if (--stream_tasks_out_ == 0) end_stream_if_done();
}

std::string Dispatcher::failed(Row task, const std::string& message) {
  if (stream_tasks_out_ == 0) {
    deliver_to_all(task, {{}, message});
    return "";
  }
  std::string note = stream_.load()->failed(task, message);
  if (--stream_tasks_out_ == 0) end_stream_if_done();
  wake_();  // the stream may try parts of the task again
  return note;
}

void Dispatcher::abandon() {
  const std::lock_guard lock(mutex_);
  abandoned_ = true;
  for (const Slot slot : queue_) slot.request->ready.notify_one();
  for (const auto& task : out_) {
    for (const Slot slot : task.second) slot.request->ready.notify_one();
  }
  stream_ended_.notify_one();
  queue_.clear();
  out_.clear();
}

void Dispatcher::deliver(Slot slot, const Answer& answer) {
  slot.request->answers[slot.index] = answer;
  if (--slot.request->missing == 0) slot.request->ready.notify_one();
}

void Dispatcher::deliver_to_all(Row task, const Answer& answer) {
  const std::lock_guard lock(mutex_);
  const auto waiting = out_.extract(Numbers(task.begin(), task.end()));
  if (!waiting) return;
  const Slot first = waiting.mapped().front();
  if (answer.failure.empty()) store_.add(first.request->orders[first.index].key, answer.result);
  for (const Slot slot : waiting.mapped()) deliver(slot, answer);
}

}  // namespace netfit::evaluate
