#include <fmt/core.h>

#include "data/networks/number_line.hpp"
#include "data/networks/readers.hpp"

namespace netfit::data {
namespace {

class MatrixMarketReader {
 public:
  explicit MatrixMarketReader(InputFile& file) : lines_(file) {}

  NetworkBuilder read(bool two_sided, Notes& notes) {
    read_banner();
    read_size(two_sided);
    for (std::size_t entry = 0; entry < entries_; ++entry) {
      auto line = next_line();
      if (!line) {
        lines_.refuse(fmt::format(
            "the file is cut short: it has {} of its {} entries; fetch it again", entry, entries_));
      }
      read_entry(*line);
    }
    if (next_line()) {
      lines_.refuse(fmt::format("the file goes on after its {} entries; correct the line of sizes",
                                entries_));
    }
    if (offset_ > 0) {
      notes.push_back(fmt::format("two sides: {} rows and {} columns", rows_, columns_));
    }
    if (zeros_ > 0 && !dense_)
      notes.push_back(fmt::format("zeros, which are no edges: {}", zeros_));
    return std::move(network_);
  }

 private:
  std::optional<NumberLine> next_line() {
    while (const auto text = lines_.next()) {
      const std::string_view line = trimmed(*text);
      if (!line.empty() && !line.starts_with('%')) return NumberLine(lines_, line);
    }
    return {};
  }

  void read_banner() {
    auto text = lines_.next();
    while (text && trimmed(*text).empty()) text = lines_.next();
    const std::string banner = ascii_lower(text.value_or(""));
    NumberLine words(lines_, banner);
    const bool known = words.word().ends_with("%matrixmarket") && words.word() == "matrix";
    const auto storage = words.word(), field = words.word(), symmetry = words.word();
    dense_ = storage == "array";
    if (!known || (!dense_ && storage != "coordinate") || symmetry.empty()) {
      lines_.refuse(
          "Matrix Market starts with a line like '%%MatrixMarket matrix coordinate pattern "
          "general'; add it, or give --format table for a plain edge list");
    }
    values_ = field == "pattern" ? 0 : field == "complex" ? 2 : 1;
    mirrored_ = symmetry != "general";
    below_diagonal_ = symmetry == "skew-symmetric" ? 1 : 0;
  }

  void read_size(bool two_sided) {
    auto line = next_line();
    if (!line) lines_.refuse("the line of sizes is missing; the file is cut short");
    rows_ = line->count("the number of rows", 1, largest_size);
    columns_ = line->count("the number of columns", 1, largest_size);
    if (mirrored_ && rows_ != columns_) lines_.refuse("a symmetric matrix must be square");
    if (!dense_) {
      entries_ = line->count("the number of entries", 0, std::size_t{1} << 53);
    } else {
      entries_ = mirrored_ ? rows_ * (rows_ + 1) / 2 - below_diagonal_ * rows_ : rows_ * columns_;
    }
    offset_ = two_sided || rows_ != columns_ ? static_cast<graph::Node>(rows_) : 0;
    network_.nodes = offset_ + columns_;
    next_ = {below_diagonal_, 0};
  }

  void read_entry(NumberLine& line) {
    graph::Edge cell = next_;
    if (!dense_) {
      cell = {line.node("the row", rows_), line.node("the column", columns_)};
    } else if (++next_.from == rows_) {
      ++next_.to;
      next_.from = mirrored_ ? next_.to + below_diagonal_ : 0;
    }
    // Some collections call a matrix real, and give no values.
    bool linked = values_ == 0 || (line.ended() && !dense_);
    for (int part = 0; part < values_ && !line.ended(); ++part) linked |= line.nonzero();
    if (!linked) {
      ++zeros_;
      return;
    }
    network_.link(cell.from, offset_ + cell.to);
    if (mirrored_ && offset_ > 0 && cell.from != cell.to)
      network_.link(cell.to, offset_ + cell.from);
  }

  LineReader lines_;
  NetworkBuilder network_;
  bool dense_ = false, mirrored_ = false;
  int values_ = 0;
  std::size_t rows_ = 0, columns_ = 0, entries_ = 0, zeros_ = 0;
  graph::Node offset_ = 0;          ///< of the columns' nodes, if they are another side
  graph::Node below_diagonal_ = 0;  ///< where a column of a dense triangle starts
  graph::Edge next_{};              ///< the row and column of the next dense entry
};

}  // namespace

NetworkBuilder read_matrix_market(InputFile& file, bool two_sided, Notes& notes) {
  return MatrixMarketReader(file).read(two_sided, notes);
}

}  // namespace netfit::data
