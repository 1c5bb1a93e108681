#include "data/targets/target_table.hpp"

#include <fmt/core.h>

#include <cmath>

namespace netfit::data {

std::vector<std::int64_t> TargetTable::whole_numbers(const std::string& name, std::int64_t least,
                                                     std::int64_t most) const {
  std::vector<std::int64_t> numbers;
  for (const double value : columns.at(name)) {
    if (value != std::floor(value) || value < static_cast<double>(least) ||
        value > static_cast<double>(most)) {
      refuse(numbers.size(),
             fmt::format("{} is {}{}; give a whole number from {} to {}", name, value,
                         value < 0 ? ", which is negative" : "", least, most));
    }
    numbers.push_back(static_cast<std::int64_t>(value));
  }
  return numbers;
}

void TargetTable::require_at_least(const std::string& name, double least) const {
  const auto& values = columns.at(name);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!(values[row] < least)) continue;
    refuse(row, fmt::format("{} is {}{}; it must be at least {}", name, values[row],
                            values[row] < 0 ? ", which is negative" : "", least));
  }
}

std::vector<graph::Observable> curve_observables() {
  using enum graph::Observable;
  return {aspl, edges, diameter, clustering, transitivity, max_degree, assortativity};
}

TargetTable read_columns(TableReader& table, const std::vector<WantedColumn>& wanted,
                         const std::vector<std::size_t>& used, Notes& notes) {
  table.note_title(notes);
  table.note_unused(used, notes);
  auto read = read_number_columns(table, wanted);
  TargetTable target{.file = table.file(), .lines = std::move(read.lines)};
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    target.columns[wanted[i].name] = std::move(read.values[i]);
  }
  return target;
}

}  // namespace netfit::data
