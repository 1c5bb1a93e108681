#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace netfit {

using Row = std::span<const double>;

/// Rows of numbers, of any lengths, in one block: millions of tasks cost no allocation each.
struct Rows {
  std::vector<double> values;
  std::vector<std::size_t> ends;

  std::size_t size() const { return ends.size(); }
  bool empty() const { return ends.empty(); }
  Row operator[](std::size_t index) const {
    const std::size_t begin = index == 0 ? 0 : ends[index - 1];
    return Row(values).subspan(begin, ends[index] - begin);
  }
  void push_back(Row row) {
    values.insert(values.end(), row.begin(), row.end());
    ends.push_back(values.size());
  }
  void clear() {
    values.clear();
    ends.clear();
  }
};

}  // namespace netfit
