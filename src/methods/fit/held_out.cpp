#include "methods/fit/outcome.hpp"

namespace netfit::methods {

bool is_held_out(const problem::Target& target, std::size_t datum) {
  const problem::Datum& row = target.data[datum];
  const bool in_range = std::isnan(row.at) ? target.settings.in_range(row.from, row.to)
                                           : target.settings.in_range(row.at, row.at);
  const problem::Block& block = target.block_of(datum);
  const auto fitted = std::ranges::lower_bound(target.fitted, block.first);
  return !in_range && fitted != target.fitted.end() && *fitted < block.end;
}

void predict_beyond(const Predictor& predictor, Evaluation& verdict) {
  constexpr double microseconds_for_each = 1e5, fewest = 4, most = 10'000;
  const Objective& objective = predictor.objective;
  const problem::Target& target = objective.target;
  Numbers at;
  for (const problem::Datum& datum : target.data) {
    if (!std::isnan(datum.at) && !std::ranges::binary_search(objective.probe.at, datum.at))
      at.push_back(datum.at);
  }
  std::ranges::sort(at);
  at.erase(std::unique(at.begin(), at.end()), at.end());
  std::erase_if(at, [&](double size) {
    return objective.model.refusal(verdict.values, size, objective.study.max_edges).has_value();
  });
  if (at.empty()) return;
  models::Probe probe = target.probe(at, false);
  probe.measuring.sources = objective.study.estimate;
  Counts replicates;
  for (const double cost : evaluate::costs_of(objective.model, verdict.values, probe)) {
    const auto count = std::llround(std::ceil(
        objective.settings.effort * std::clamp(microseconds_for_each / cost, fewest, most)));
    replicates.push_back(
        std::min<std::int64_t>(count, replicates.empty() ? count : replicates.back()));
  }
  Numbers predicted, errors;
  problem::Prediction(target, probe)
      .predict(predictor.evaluator.evaluate({verdict.values, &probe, {}, replicates}).tallies(),
               predicted, errors);
  for (std::size_t i = 0; i < predicted.size(); ++i) {
    if (!std::ranges::binary_search(at, target.data[i].at)) continue;
    verdict.predicted[i] = predicted[i];
    verdict.error[i] = errors[i];
  }
}

}  // namespace netfit::methods
