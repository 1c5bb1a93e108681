#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/rows.hpp"
#include "core/table.hpp"

namespace netfit::models {

/// Bin i holds bounds[i] <= k < bounds[i + 1], and bounds[0] is 0.
using Bounds = std::span<const std::int64_t>;

/// A model computes numbered records, each a row of numbers. Sweeps store them, so the numbers of a
/// released model never change.
using RecordMask = std::uint32_t;
constexpr RecordMask mask_of(unsigned record) { return RecordMask{1} << record; }

/// A named number or histogram, which is read from one of the model's records.
struct Output {
  enum class Use {
    always,    ///< in every summary
    usual,     ///< unless `observe` says otherwise
    optional,  ///< if `observe` lists it
    along,     ///< a count that is shown, without its spread, wherever its record is
    extra,     ///< only where a target or an option asks for it
  };

  std::string name;
  Use use = Use::usual;
  unsigned record = 0;
  std::size_t position = 0;  ///< in the record; beyond its end the number is 0
  /// For a histogram, what it counts by, such as "k". The record of an optional one is pairs of
  /// such a value and its count.
  std::string binned_by;
  /// In place of `position`: appends the number, or the share of each bin.
  std::function<void(Row record, double at, Bounds bounds, Numbers& cells)> read;

  bool is_histogram() const { return !binned_by.empty(); }
  void append_cells(Row numbers, double at, Bounds bounds, Numbers& cells) const {
    if (read) return read(numbers, at, bounds, cells);
    cells.push_back(position < numbers.size() ? numbers[position] : 0);
  }
};
using Outputs = std::vector<const Output*>;

RecordMask records_of(const Outputs& outputs);

/// Reads column `column` of a record that lists `width` numbers for each value that occurs, the
/// value first, as shares of the network's size.
Output listed_histogram(Output output, std::size_t width, std::size_t column);

/// How networks are measured.
struct Measuring {
  /// As `sources`: L may be estimated roughly, as graph::Sampling describes.
  static constexpr std::int64_t rough = 1;
  /// Above 0, L of a large network may be estimated from so many sampled sources.
  std::int64_t sources = 0;
  /// Above 0, a model that writes texts writes one of so many `words`, and gives the mean over so
  /// many evenly spaced pieces of it, as `measure text --pieces` would.
  std::int64_t pieces = 0, words = 0;
};

/// What is measured of each replicate. Its cells are the outputs at the first place, then those at
/// the second, and so on; a histogram has a cell for each bin.
struct Probe {
  /// Rising values of the model's variable. A model without one has a single place.
  Numbers at;
  Outputs outputs;
  Counts bounds;
  Measuring measuring;

  std::size_t places() const { return std::max<std::size_t>(at.size(), 1); }
  double at_place(std::size_t place) const { return at.empty() ? 0 : at[place]; }
  /// The cells of one place.
  std::size_t width() const { return offset(nullptr); }
  /// The output's first cell within a place; width() if the probe lacks it.
  std::size_t offset(const Output* output) const;
  bool has(const Output* output) const { return std::ranges::count(outputs, output) > 0; }
};

}  // namespace netfit::models
