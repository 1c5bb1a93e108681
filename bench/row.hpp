// What a benchmark program tells bench/run. row.py is the same for Python.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <limits>
#include <string>
#include <string_view>

namespace netfit::bench {

struct Row {
  std::string name;  ///< one word, by which the row is chosen
  std::string work;
  double value = 0;  ///< netfit's figure
  std::string unit = "s";
  std::string baseline;  ///< if named, the row is judged by baseline_value / value, else by value
  double baseline_value = 0;
  double floor = 0;  ///< 0 for none
  double target = 0;
  bool at_most = false;  ///< the floor and the target are upper limits
  bool agree = true;     ///< whether the answers were right
};

inline void print(const Row& row) {
  fmt::print("row\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{:d}\t{:d}\n", row.name, row.work, row.value,
             row.unit, row.baseline, row.baseline_value, row.floor, row.target, row.at_most,
             row.agree);
  std::fflush(stdout);
}

/// Whether the command line names this row, or none.
inline bool chosen(std::string_view name, int argc, char** argv) {
  return argc < 2 || std::find(argv + 1, argv + argc, name) != argv + argc;
}

/// The shortest wall time of `repeats` calls.
inline double best_seconds(int repeats, auto&& work) {
  double best = std::numeric_limits<double>::infinity();
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::min(best, taken.count());
  }
  return best;
}

}  // namespace netfit::bench
