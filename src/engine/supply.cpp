#include "engine/supply.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace netfit::engine {
namespace {

/// Near the end a batch is this part of one worker's even share of what waits.
constexpr double part_of_share = 0.5;

/// A guess of zero, infinity or NaN must not spoil the sums.
double usable_cost(double guess) {
  constexpr double least = 1e-100, most = 1e100;
  return guess > least ? std::min(guess, most) : least;
}

}  // namespace

Supply::Supply(const Tuning& tuning, const std::vector<TaskSource*>& sources) : tuning_(tuning) {
  feeds_.reserve(sources.size());
  for (TaskSource* source : sources) {
    feeds_.push_back({source, Pace(tuning), {}, source->progress().total == 0});
    wake(feeds_.size() - 1);
  }
}

void Supply::wake(std::size_t source) {
  if (feeds_[source].retired) return;
  feeds_[source].dry = false;
  if (feeds_[source].out == 0) maybe_done_.push_back(source);
  join_line(source);
}

void Supply::join_line(std::size_t source) {
  Feed& feed = feeds_[source];
  if (std::exchange(feed.in_line, true)) return;
  line_.emplace(feed.open_ended ? Place(false, ++turns_) : Place(true, source), source);
}

double Supply::batches_in(const Feed& feed) const {
  const auto tasks = static_cast<double>(feed.backlog.size());
  const double by_time = feed.backlog.cost() / feed.pace.cost_within(tuning_.batch_seconds);
  return std::clamp(by_time, tasks / static_cast<double>(feed.pace.batch_tasks()), tasks);
}

void Supply::fill(Feed& feed, double batches) {
  const auto least_tasks = static_cast<std::size_t>(std::ceil(batches));
  const std::size_t most_tasks = least_tasks * feed.pace.batch_tasks();
  const double most_cost = feed.pace.cost_within(batches * tuning_.batch_seconds);
  Backlog& backlog = feed.backlog;
  while (backlog.size() < least_tasks ||
         (backlog.size() < most_tasks && backlog.cost() < most_cost)) {
    task_.clear();
    double cost = 1;
    feed.dry = !feed.source->take(task_, cost);
    if (feed.dry) return;
    backlog.push(task_, usable_cost(cost));
    ++feed.out;
  }
}

Supply::Stock Supply::restock() {
  const double wanted = tuning_.lookahead * static_cast<double>(tuning_.workers);
  Stock stock;
  for (auto place = line_.begin(); place != line_.end() && stock.batches + 1 <= wanted;) {
    Feed& feed = feeds_[place->second];
    if (!feed.dry) fill(feed, wanted - stock.batches);
    if (feed.backlog.size() == 0) {
      if (feed.out == 0 && !feed.retired) maybe_done_.push_back(place->second);
      feed.in_line = false;
      place = line_.erase(place);
      continue;
    }
    stock.tasks += feed.backlog.size();
    stock.seconds += feed.pace.seconds(feed.backlog.cost(), feed.backlog.size());
    stock.batches += batches_in(feed);
    ++place;
  }
  return stock;
}

CostedTasks Supply::cut(Feed& feed, const Stock& stock) const {
  Backlog& backlog = feed.backlog;
  const Pace& pace = feed.pace;
  const double mean_seconds = pace.seconds(backlog.cost() / static_cast<double>(backlog.size()), 1);
  if (feed.dry && mean_seconds > tuning_.least_batch_seconds) backlog.favour_costly();

  const double part = part_of_share * stock.batches / static_cast<double>(tuning_.workers);
  if (part >= 1) return backlog.pop(pace.batch_tasks(), pace.cost_within(tuning_.batch_seconds));

  const double full_seconds =
      std::min(tuning_.batch_seconds, static_cast<double>(pace.batch_tasks()) * mean_seconds);
  const double seconds = std::max(tuning_.least_batch_seconds, part * full_seconds);
  // Shared by count too, or tasks wrongly guessed to be free would pass from hand to hand as one.
  const std::size_t share =
      std::max(1 + stock.tasks / tuning_.workers, pace.tasks_within(tuning_.least_batch_seconds));
  return backlog.pop(std::min(pace.batch_tasks(), share), pace.cost_within(seconds));
}

Loan Supply::lend(const Stock& stock) {
  const std::size_t source = line_.begin()->second;
  Feed& feed = feeds_[source];
  auto [rows, costs] = cut(feed, stock);
  if (feed.open_ended) {
    line_.erase(line_.begin());
    feed.in_line = false;
    join_line(source);
  }
  const std::size_t tasks = costs.size();
  const double expected = feed.pace.seconds(std::reduce(costs.begin(), costs.end()), tasks);
  return {{++loans_, source, expected, std::make_shared<const Rows>(std::move(rows))},
          std::move(costs),
          0,
          tasks};
}

void Supply::settle(Loan& loan, const Report& report) {
  Feed& feed = feeds_[loan.batch.source];
  const Rows& tasks = *loan.batch.tasks;
  auto fault = report.faults.begin();
  double cost = 0;
  for (std::size_t i = 0; i < report.results.size(); ++i, ++loan.next) {
    cost += loan.costs[loan.next];
    if (fault != report.faults.end() && fault->index == i) {
      feed.source->failed(tasks[loan.next], fault++->message);
    } else {
      feed.source->finished(tasks[loan.next], report.results[i]);
    }
  }
  feed.pace.learn(report, cost);
  feed.out -= report.results.size();

  loan.end -= report.returned;
  for (std::size_t i = loan.end; i < loan.end + report.returned; ++i) {
    feed.backlog.push(tasks[i], loan.costs[i]);
  }
  wake(loan.batch.source);
}

std::optional<std::size_t> Supply::next_completed() {
  while (!maybe_done_.empty()) {
    const std::size_t source = maybe_done_.back();
    maybe_done_.pop_back();
    Feed& feed = feeds_[source];
    if (feed.retired || feed.out > 0 || !feed.source->done()) continue;
    feed.retired = feed.dry = true;
    feed.backlog = {};
    return source;
  }
  return std::nullopt;
}

}  // namespace netfit::engine
