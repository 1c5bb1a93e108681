// What every model of a growing network gives. A record's number is its graph::Observable.
#pragma once

#include "graph/observables.hpp"
#include "models/model.hpp"

namespace netfit::models {

/// Marks the model as a random one of sizes, with the observables as its outputs.
Description of_networks(Description description);

std::vector<graph::Observable> observables_in(RecordMask records);
/// `measured` may be the sum over several `networks`, of which the records give the mean.
void append_records(const graph::Measurements& measured, std::span<const graph::Observable> wanted,
                    Rows& records, double networks = 1);

/// How L of the network of this `size` is estimated, if it is. Draws nothing from `stream`.
std::optional<graph::Sampling> sampling_of(std::int64_t sources, Random stream, std::int64_t size);

/// Sets the time to grow a network and measure these records, with so many microseconds besides.
Cost with_time(Cost cost, double nodes, double edges, RecordMask records, double besides = 0);

}  // namespace netfit::models
