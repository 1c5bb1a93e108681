#include "fit/task.hpp"

namespace netfit::fit {

Random Stream::random(std::uint64_t seed, Row values, std::uint64_t replicate) const {
  return use == Use::verdict ? point_stream(seed, values, replicate)
                             : common_stream(seed, number(), replicate);
}

Vector Task::encoded() const {
  Vector row{fingerprint,
             static_cast<double>(stream.number()),
             static_cast<double>(first),
             static_cast<double>(count),
             static_cast<double>(size_count),
             detailed ? 1.0 : 0.0};
  for (const double value : values) row.push_back(value);
  return row;
}

Task Task::decoded(Row row) {
  return {row[0],
          Stream::numbered(static_cast<std::uint64_t>(row[1])),
          static_cast<std::int64_t>(row[2]),
          static_cast<std::int64_t>(row[3]),
          static_cast<std::size_t>(row[4]),
          row[5] != 0,
          Vector(row.begin() + 6, row.end())};
}

void TaskResult::encode(const Task& task, Vector& row) const {
  row.push_back(derived);
  for (const Tally& cell : cells) {
    if (task.count == 1) {
      row.push_back(cell.mean());
    } else {
      row.insert(row.end(), {cell.count, cell.centre, cell.squares});
    }
  }
}

TaskResult TaskResult::decoded(const Task& task, Row row) {
  TaskResult result{row[0]};
  for (std::size_t i = 1; i < row.size(); i += task.count == 1 ? 1 : 3) {
    if (task.count == 1) {
      add_defined(result.cells.emplace_back(), row[i]);
    } else {
      result.cells.push_back({row[i], row[i + 1], row[i + 2]});
    }
  }
  return result;
}

void add_defined(Tally& tally, double value) {
  if (std::isinf(value)) {
    tally = {1, value, 0};
  } else if (!std::isnan(value)) {
    tally.add(value);
  }
}

}  // namespace netfit::fit
