#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "cli/eval.hpp"
#include "cli/measure/measure.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "models/citations.hpp"
#include "models/words.hpp"
#include "sweep/columns.hpp"

namespace netfit::cli::modelling {
namespace {

using Curve = std::vector<graph::Measurements>;
using Censuses = std::vector<models::Census>;

void grow_replicate(const Evaluation& evaluation, std::int64_t replicate, Curve& curve) {
  const Point& point = evaluation.point;
  const auto spare_threads = std::max<std::int64_t>(1, evaluation.threads / evaluation.replicates);
  word_curve_into(curve, *point.model, point.values, point.stream(replicate),
                  {evaluation.sizes, evaluation.observe, static_cast<int>(spare_threads)});
}

void grow_replicate(const Evaluation& evaluation, std::int64_t replicate, Censuses& censuses) {
  const Point& point = evaluation.point;
  censuses =
      simulate_citations(*point.model, point.values, point.stream(replicate), evaluation.sizes);
}

/// Grows the replicates on all threads, a batch at a time so that memory stays bounded, and calls
/// `visit(replicate, result)` in their own order, as a sweep does.
template <class Result>
void for_each_replicate(const Evaluation& evaluation, const auto& visit) {
  constexpr std::int64_t nodes_for_each_thread = 1 << 20;
  const std::int64_t nodes = std::reduce(evaluation.sizes.begin(), evaluation.sizes.end());
  const std::int64_t batch =
      evaluation.threads * std::clamp<std::int64_t>(nodes_for_each_thread / nodes, 8, 4096);
  std::vector<Result> results;
  for (std::int64_t first = 0; first < evaluation.replicates; first += batch) {
    results.resize(std::min(batch, evaluation.replicates - first));
    parallel_for(results.size(), evaluation.threads, [&](std::size_t i) {
      grow_replicate(evaluation, first + static_cast<std::int64_t>(i), results[i]);
    });
    for (std::size_t i = 0; i < results.size(); ++i)
      visit(static_cast<double>(first + i), results[i]);
  }
}

Table empty_table(const Texts& counts, const Texts& numbers) {
  Table table;
  for (const auto& name : counts) table.columns.push_back({name, Counts{}});
  for (const auto& name : numbers) table.columns.push_back({name, Numbers{}});
  return table;
}

/// The single numbers of one network, and their names.
struct Figures {
  explicit Figures(const Evaluation& evaluation) {
    if (evaluation.point.model->family == models::Family::citations) {
      names.assign(models::Moments::names.begin(), models::Moments::names.end());
    }
    for (const auto observable : evaluation.observe) names.emplace_back(graph::name_of(observable));
    with_unreachable = sweep::counts_unreachable(*evaluation.point.model, evaluation.observe);
    if (with_unreachable) names.emplace_back(sweep::unreachable_name);
  }
  const Numbers& of(const graph::Measurements& measured) {
    values = measured.values;
    if (with_unreachable) values.push_back(static_cast<double>(measured.unreachable_pairs));
    return values;
  }
  const Numbers& of(const models::Census& census) {
    const auto moments = census.moments().values();
    values.assign(moments.begin(), moments.end());
    return values;
  }

  Texts names;
  bool with_unreachable = false;
  Numbers values;
};

template <class Result>
void write_each(const Evaluation& evaluation, const TableSink& sink) {
  Figures figures(evaluation);
  sweep::RowWriter table(empty_table({"n", "replicate"}, figures.names), sink);
  for_each_replicate<Result>(evaluation, [&](double replicate, const Result& result) {
    for (std::size_t size = 0; size < result.size(); ++size) {
      table.add(std::array{static_cast<double>(evaluation.sizes[size]), replicate});
      table.add(figures.of(result[size]));
    }
  });
  table.finish();
}

template <class Result>
void write_means(const Evaluation& evaluation, const TableSink& sink) {
  Figures figures(evaluation);
  std::vector tallies(evaluation.sizes.size(), std::vector<Tally>(figures.names.size()));
  for_each_replicate<Result>(evaluation, [&](double, const Result& result) {
    for (std::size_t size = 0; size < result.size(); ++size) {
      const Numbers& values = figures.of(result[size]);
      for (std::size_t i = 0; i < values.size(); ++i) tallies[size][i].add(values[i]);
    }
  });
  Table table;
  for (std::size_t size = 0; size < tallies.size(); ++size) {
    table.add_count("n", evaluation.sizes[size]);
    for (std::size_t i = 0; i < figures.names.size(); ++i) {
      const std::string& name = figures.names[i];
      table.add_number(name, tallies[size][i].mean());
      if (name == sweep::unreachable_name) continue;
      table.add_number(name + "_sd", tallies[size][i].sd());
      table.add_number(name + "_sem", tallies[size][i].sem());
    }
    table.add_count("replicates", evaluation.replicates);
  }
  sink(table);
}

void write_degrees(const Evaluation& evaluation, const TableSink& sink) {
  sweep::RowWriter table(
      empty_table(evaluation.each ? Texts{"n", "replicate", "degree"} : Texts{"n", "degree"},
                  {"fraction"}),
      sink);
  const auto pooled = static_cast<double>(evaluation.each ? 1 : evaluation.replicates);
  std::map<std::pair<double, double>, double> nodes;  // by size and degree
  for_each_replicate<Curve>(evaluation, [&](double replicate, const Curve& curve) {
    for (std::size_t size = 0; size < curve.size(); ++size) {
      const auto& counts = curve[size].degree_counts;
      for (std::size_t degree = 0; degree < counts.size(); ++degree) {
        if (counts[degree] == 0) continue;
        nodes[{evaluation.sizes[size], degree}] += static_cast<double>(counts[degree]);
      }
    }
    if (!evaluation.each && replicate + 1 < pooled) return;
    for (const auto& [place, count] : std::exchange(nodes, {})) {
      table.add(place.first);
      if (evaluation.each) table.add(replicate);
      table.add(std::array{place.second, count / (place.first * pooled)});
    }
  });
  table.finish();
}

void write_papers(const Evaluation& evaluation, const TableSink& sink) {
  Counts bounds(*evaluation.k_max + 2);
  std::iota(bounds.begin(), bounds.end(), 0);
  sweep::RowWriter table(evaluation.each
                             ? empty_table({"replicate", "k"}, {"live", "dead"})
                             : empty_table({"k"}, {"live", "dead", "live_sem", "dead_sem"}),
                         sink);
  std::vector<std::pair<Tally, Tally>> tallies(evaluation.each ? 0 : bounds.size() - 1);
  for_each_replicate<Censuses>(evaluation, [&](double replicate, const Censuses& censuses) {
    const auto [live, dead] = censuses.front().binned(bounds);
    for (std::size_t k = 0; k < live.size(); ++k) {
      if (evaluation.each) {
        table.add(std::array{replicate, static_cast<double>(k), live[k], dead[k]});
      } else {
        tallies[k].first.add(live[k]);
        tallies[k].second.add(dead[k]);
      }
    }
  });
  for (double k = 0; const auto& [live, dead] : tallies) {
    table.add(std::array{k++, live.mean(), dead.mean(), live.sem(), dead.sem()});
  }
  table.finish();
}

}  // namespace

void write_grown(const Evaluation& evaluation, const TableSink& sink) {
  if (evaluation.k_max) {
    write_papers(evaluation, sink);
  } else if (measuring::only_degrees(evaluation.observe)) {
    write_degrees(evaluation, sink);
  } else if (evaluation.point.model->family == models::Family::words) {
    (evaluation.each ? write_each<Curve> : write_means<Curve>)(evaluation, sink);
  } else {
    (evaluation.each ? write_each<Censuses> : write_means<Censuses>)(evaluation, sink);
  }
}

}  // namespace netfit::cli::modelling
