#include "models/words/growth_model.hpp"

#include "models/words/growth.hpp"

namespace netfit::models {

Evaluate GrowthModel::evaluator() const {
  struct Scratch {
    RecordMask records = 0;
    std::vector<graph::Observable> wanted;
    Counts sizes;
    std::vector<graph::Measurements> curve;
  };
  return [this, kept = Scratch{}](Values values, Random stream, const Request& request,
                                  Rows& records) mutable {
    if (kept.records != request.records) kept = {request.records, observables_in(request.records)};
    kept.sizes.assign(request.at.begin(), request.at.end());
    std::exception_ptr undefined;
    try {
      measure(
          values, stream,
          {kept.sizes, kept.wanted, request.threads, request.measuring.sources, request.controls},
          kept.curve);
    } catch (const Undefined&) {
      undefined = std::current_exception();
    }
    for (const auto& measured : kept.curve) append_records(measured, kept.wanted, records);
    if (undefined) std::rethrow_exception(undefined);
  };
}

void GrowthModel::measure(Values values, Random stream, const CurveRequest& request,
                          std::vector<graph::Measurements>& curve) const {
  curve.resize(request.sizes.size());
  if (curve.empty()) return;
  // One for all the studies that a thread works on.
  thread_local Growth growth;
  try {
    growth.run(*this, values, stream, request, curve);
  } catch (const Undefined&) {
    curve.resize(growth.sizes_reached());
    throw;
  }
  if (growth.is_large()) growth = {};
}

Cost GrowthModel::cost(Values values, double at, RecordMask records) const {
  const Cost expected = rule.cost(values, static_cast<std::int64_t>(at));
  return with_time(expected, at, expected.edges, records);
}

Network GrowthModel::network(Values values, Random stream, std::int64_t size) const {
  Growth growth;
  growth.run(*this, values, stream, {.sizes = {&size, 1}}, {});
  return {growth.network.take_edges()};
}

}  // namespace netfit::models
