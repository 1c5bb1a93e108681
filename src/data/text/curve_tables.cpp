#include <algorithm>

#include "core/statistics.hpp"
#include "data/text/text_curves.hpp"

namespace netfit::data {
namespace {

/// Summed plainly, so that a mean of whole numbers prints as 9.32 and not as 9.320000000000002.
double mean_over(std::span<const PieceCurve> pieces, std::size_t size, std::size_t observable) {
  double sum = 0;
  for (const auto& piece : pieces) sum += piece.measured[size].values[observable];
  return sum / static_cast<double>(pieces.size());
}

/// The pieces of one text, or of one shuffle, are not independent of each other.
std::size_t pieces_in_a_sample(const TextCurves& curves) {
  if (curves.names.size() > 1) return curves.pieces.size() / curves.names.size();
  return curves.plan.shuffles > 1 ? curves.plan.pieces : 1;
}

void add_curve_of_each_text(const TextCurves& curves, Table& table) {
  const auto& observables = curves.plan.observables;
  const std::size_t aspl =
      std::ranges::find(observables, graph::Observable::aspl) - observables.begin();
  const std::size_t count = pieces_in_a_sample(curves);
  for (std::size_t text = 0; text < curves.names.size() && aspl < observables.size(); ++text) {
    Numbers means;
    for (std::size_t size = 0; size < curves.plan.sizes.size(); ++size) {
      means.push_back(mean_over(std::span(curves.pieces).subspan(text * count, count), size, aspl));
    }
    table.columns.push_back({"aspl_of_" + curves.names[text], std::move(means)});
  }
}

}  // namespace

Table mean_curve_table(const TextCurves& curves) {
  Table table;
  const std::size_t count = pieces_in_a_sample(curves);
  for (std::size_t size = 0; size < curves.plan.sizes.size(); ++size) {
    table.add_count("n", curves.plan.sizes[size]);
    for (std::size_t i = 0; i < curves.plan.observables.size(); ++i) {
      Tally samples;
      for (std::size_t first = 0; first < curves.pieces.size(); first += count) {
        samples.add(mean_over(std::span(curves.pieces).subspan(first, count), size, i));
      }
      const std::string name(graph::name_of(curves.plan.observables[i]));
      table.add_number(name, mean_over(curves.pieces, size, i));
      table.add_number(name + "_sem", samples.sem());
    }
  }
  if (curves.names.size() > 1) add_curve_of_each_text(curves, table);
  return table;
}

Table piece_table(const TextCurves& curves) {
  Table table;
  for (std::size_t index = 0; index < curves.pieces.size(); ++index) {
    const PieceCurve& piece = curves.pieces[index];
    for (std::size_t size = 0; size < curves.plan.sizes.size(); ++size) {
      table.add_count("piece", static_cast<std::int64_t>(index));
      table.add_count("start", static_cast<std::int64_t>(piece.start));
      table.add_count("n", curves.plan.sizes[size]);
      table.add_count("words", static_cast<std::int64_t>(piece.words[size]));
      for (std::size_t i = 0; i < curves.plan.observables.size(); ++i) {
        table.add_number(graph::name_of(curves.plan.observables[i]),
                         piece.measured[size].values[i]);
      }
      if (curves.plan.shuffles > 0)
        table.add_count("shuffle", static_cast<std::int64_t>(piece.shuffle));
      if (curves.names.size() > 1) table.add_text("file", curves.names[piece.text]);
    }
  }
  return table;
}

Table degree_table(const TextCurves& curves) {
  Table table;
  for (std::size_t size = 0; size < curves.plan.sizes.size(); ++size) {
    const std::int64_t n = curves.plan.sizes[size];
    std::vector<std::uint64_t> nodes(n);
    for (const auto& piece : curves.pieces) {
      const auto& counts = piece.measured[size].degree_counts;
      std::transform(counts.begin(), counts.end(), nodes.begin(), nodes.begin(), std::plus{});
    }
    for (std::int64_t degree = 0; degree < n; ++degree) {
      if (nodes[degree] == 0) continue;
      table.add_count("n", n);
      table.add_count("degree", degree);
      table.add_number("fraction", static_cast<double>(nodes[degree]) /
                                       static_cast<double>(n * std::ssize(curves.pieces)));
    }
  }
  return table;
}

}  // namespace netfit::data
